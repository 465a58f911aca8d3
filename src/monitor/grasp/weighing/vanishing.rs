//! A weight that vanishes at once in mid-air, which is all that shows a drop from locked jaws.

use crate::sensing::{Time, seconds_between, smoothing};

/// The time constant in seconds of the weight in hand.
const WEIGHING_TIME: f64 = 0.2;
/// Shares of that weight above which it is carried, and under which it has gone.
const CARRIED: f64 = 0.8;
const GONE: f64 = 0.25;
/// Seconds between those two. A filtered step takes 0.04, and a person's hand 0.1 or more.
const AT_ONCE: f64 = 0.07;
/// Seconds for the wrist to ring down, and for a table to push back.
const CONFIRMATION: f64 = 0.15;
/// A hand that goes down faster than this, in m/s, may be putting its object on a table.
const DESCENDING: f64 = 0.005;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Weight {
    #[default]
    Present,
    /// It went a moment ago, and may yet turn out to have been put down.
    InDoubt {
        since: Time,
        was_descending: bool,
    },
    Vanished,
}

#[derive(Default)]
pub struct Vanishing {
    pub state: Weight,
    weight: f64,
    /// When it was last carried, and whether the hand was then going down.
    carried: Option<(Time, bool)>,
    updated: Option<Time>,
}

impl Vanishing {
    /// `hanging` is the load along gravity and `size` its whole size, in newtons.
    pub fn update(&mut self, hanging: f64, size: f64, descent: f64, min_load: f64, now: Time) {
        let age = |time: Time| seconds_between(time, now);
        let interval = self.updated.replace(now).map_or(0.0, age);
        let is_descending = descent > DESCENDING;
        let is_gone = size < (GONE * self.weight).max(min_load.min(self.weight / 2.0));
        match self.state {
            Weight::Present => {
                let sudden = self
                    .carried
                    .filter(|(at, _)| age(*at) <= AT_ONCE && is_gone);
                if let Some((_, was_descending)) = sudden {
                    self.state = Weight::InDoubt {
                        since: now,
                        was_descending,
                    };
                    return;
                }
                self.weight +=
                    (hanging.max(0.0) - self.weight) * smoothing(interval, WEIGHING_TIME);
                if self.weight > min_load && hanging >= CARRIED * self.weight {
                    self.carried = Some((now, is_descending));
                }
            }
            Weight::InDoubt {
                since,
                was_descending,
            } if age(since) >= CONFIRMATION => {
                let has_landed = was_descending && !is_descending;
                *self = Self::default();
                if is_gone && !has_landed {
                    self.state = Weight::Vanished;
                }
            }
            Weight::InDoubt { .. } | Weight::Vanished => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 4 N hang for a second, and then go to `end` in `seconds`.
    fn vanishes(end: f64, seconds: f64, descent: [f64; 2]) -> bool {
        let mut vanishing = Vanishing::default();
        for step in 0..200 {
            let t = f64::from(step) / 100.0 - 1.0;
            let hanging = 4.0 + (end - 4.0) * (t / seconds).clamp(0.0, 1.0);
            let descent = descent[usize::from(t > 0.05)];
            vanishing.update(
                hanging,
                hanging.abs(),
                descent,
                0.5,
                Time::from(step) * 10_000_000,
            );
        }
        vanishing.state == Weight::Vanished
    }

    #[test]
    fn a_drop_vanishes_from_a_still_hand_and_from_one_that_goes_on_down() {
        assert!(vanishes(0.0, 0.03, [0.0; 2]) && vanishes(0.0, 0.03, [0.1; 2]));
    }

    #[test]
    fn a_handover_a_press_and_a_landing_do_not() {
        assert!(!vanishes(0.0, 0.25, [0.0; 2]));
        assert!(!vanishes(-4.0, 0.06, [0.0; 2]));
        assert!(!vanishes(0.0, 0.03, [0.05, 0.0]));
    }
}
