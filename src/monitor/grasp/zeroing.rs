//! When the hand is known to be empty, so that what a force sensor reads at rest is its offset.

use std::collections::VecDeque;

use crate::sensing::{Resting, Time, seconds_between};

/// The share of the stroke that a touching finger would feel: 2 mm of a 40 mm jaw, which is more
/// than an object gives at a steady force.
const TRAVEL: f64 = 0.05;
/// Seconds of rest that a closing hand never shows, even at a fifth of a newton a second.
const LONG_REST: f64 = 0.6;

/// What the rest of the monitor knows of the hand, as one sensor is concerned.
#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// A grasp is held, or about to be.
    pub grips: bool,
    pub carries_load: bool,
    pub is_wide_open: bool,
    pub is_told_to_close: bool,
    /// The sensor is a palm or a hook, which carries things whatever the jaws do.
    pub is_passive: bool,
    /// The other sensors feel too little for a grasp.
    pub is_alone: bool,
}

#[derive(Default)]
pub struct Zeroing {
    closures: VecDeque<(Time, f64)>,
}

impl Zeroing {
    pub fn on_joint(&mut self, closure: f64, now: Time) {
        let is_old = |(time, _): &(Time, f64)| seconds_between(*time, now) > 2.0 * LONG_REST;
        while self.closures.front().is_some_and(is_old) {
            self.closures.pop_front();
        }
        if self.closures.back().is_none_or(|(time, _)| *time < now) {
            self.closures.push_back((now, closure));
        }
    }

    /// Whether the jaws have opened, and whether they have closed, while a reading rested.
    fn travel(&self, rest: &Resting) -> (bool, bool) {
        let present = self.closures.back().map_or(0.0, |(_, closure)| *closure);
        let during = self.closures.iter().filter(|(time, _)| *time >= rest.since);
        let mut steps = during.map(|(_, closure)| present - closure);
        (
            steps.clone().any(|step| step <= -TRAVEL),
            steps.any(|step| step >= TRAVEL),
        )
    }

    pub fn is_empty(&self, rest: &Resting, hand: Hand, now: Time) -> bool {
        let (opened, closed) = self.travel(rest);
        // A soft object gives under a steady squeeze, so closing proves nothing during a grasp.
        let has_moved_freely =
            (opened && !hand.carries_load && !hand.is_told_to_close) || (closed && !hand.grips);
        let is_shown_by_jaws = !hand.is_passive && (hand.is_wide_open || has_moved_freely);

        let has_rested_long = seconds_between(rest.since, now) >= LONG_REST;
        let is_first_of_one = !rest.is_zeroed && hand.is_alone && has_rested_long;
        let is_no_closing = !rest.is_zeroed || !rest.is_new_level || has_rested_long;
        let feels_nothing = !rest.shows_load && is_no_closing && !rest.is_implausible;
        let is_shown_by_forces = !hand.grips && (feels_nothing || is_first_of_one);

        // A thumb may be pressing on an open hand.
        let is_plausible = !(rest.is_zeroed && rest.is_implausible);
        is_plausible && (is_shown_by_jaws || is_shown_by_forces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sensing::after;

    const TOUCH: Resting = Resting {
        since: 0,
        is_zeroed: true,
        is_new_level: true,
        shows_load: true,
        is_implausible: false,
    };

    fn is_empty(closures: [f64; 2], grips: bool, carries_load: bool) -> bool {
        let mut zeroing = Zeroing::default();
        zeroing.on_joint(closures[0], 1);
        zeroing.on_joint(closures[1], 2);
        let hand = Hand {
            grips,
            carries_load,
            ..Hand::default()
        };
        zeroing.is_empty(&TOUCH, hand, 2)
    }

    #[test]
    fn a_force_that_the_jaws_travel_does_not_change_is_an_offset() {
        assert!(is_empty([0.2, 0.3], false, false));
        assert!(is_empty([0.5, 0.4], true, false));
        assert!(!is_empty([0.3, 0.3], false, false));
    }

    #[test]
    fn a_grip_is_no_offset_though_its_object_gives() {
        assert!(!is_empty([0.5, 0.6], true, false));
        assert!(!is_empty([0.5, 0.4], true, true));
    }

    #[test]
    fn a_new_level_under_a_touch_is_learnt_only_after_a_long_rest() {
        let rest = Resting {
            shows_load: false,
            ..TOUCH
        };
        let is_empty =
            |seconds| Zeroing::default().is_empty(&rest, Hand::default(), after(0, seconds));
        assert_eq!([0.2, 1.0].map(is_empty), [false, true]);
    }
}
