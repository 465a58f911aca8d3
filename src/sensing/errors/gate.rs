//! Keeps one wild sample out of a signal.

use super::SIGNIFICANT;
use crate::sensing::{Time, after, seconds_between};

/// The weight of each step in the usual one, so that a signal is known to vibrate after one swing.
const STEP_WEIGHT: f64 = 0.25;
/// Seconds between the messages of the slowest topic that counts as a stream: 10 Hz.
pub const SLOWEST_STREAM: f64 = 0.1;

/// A sample that jumps by far more than the signal lately has is left out, and the next one
/// counts unless it jumps far more again. So a real jump arrives late, and a wild one never.
#[derive(Default)]
pub struct Gate {
    usual_step: f64,
    /// The step of the last sample if that was left out, or else 0.
    withheld_step: f64,
}

impl Gate {
    /// `step` is the distance from the last sample that was admitted, and one under `harmless` passes.
    pub fn admits(&mut self, step: f64, harmless: f64) -> bool {
        let limit = harmless + SIGNIFICANT * self.usual_step;
        let is_wild = step > limit + SIGNIFICANT * self.withheld_step;
        self.withheld_step = if is_wild { step } else { 0.0 };
        // A sample that is left out widens the gate a little, or a vibration could stay outside it.
        let counted = if is_wild { limit } else { step };
        self.usual_step += (counted - self.usual_step) * STEP_WEIGHT;
        !is_wild
    }
}

/// A value that its publisher may send once, or over and over.
#[derive(Default)]
pub struct Setting {
    value: Option<f64>,
    /// The newest message's value and time.
    newest: Option<(f64, Time)>,
    /// When the next message of a stream is overdue.
    due: Time,
    /// The next message may show that the newest was a wild one.
    is_lone: bool,
}

impl Setting {
    /// In a stream, a change by more than `harmless` counts only once the next message has come or is overdue.
    pub fn set(&mut self, value: f64, harmless: f64, now: Time) {
        let gap = self
            .newest
            .map_or(f64::INFINITY, |(_, then)| seconds_between(then, now).abs());
        let is_new = |other: f64| (value - other).abs() > harmless;
        self.value = self.get(now);
        self.is_lone = self
            .newest
            .is_some_and(|(last, _)| Some(last) == self.value)
            && self.value.is_some_and(is_new);
        self.newest = Some((value, now));
        self.due = if gap < SLOWEST_STREAM {
            after(now, 2.0 * gap)
        } else {
            Time::MIN
        };
    }

    pub fn is_in_doubt(&self, now: Time) -> bool {
        self.is_lone && self.is_awaited(Time::MAX, now)
    }

    /// It is a stream, which has yet to say what it was at `time`.
    pub fn is_awaited(&self, time: Time, now: Time) -> bool {
        self.newest
            .is_some_and(|(_, then)| then < time && (then..self.due).contains(&now))
    }

    /// The newest value, even if it is in doubt.
    pub fn newest(&self) -> Option<f64> {
        self.newest.map(|(value, _)| value)
    }

    pub fn get(&self, now: Time) -> Option<f64> {
        let newest = self.newest.filter(|_| !self.is_in_doubt(now));
        newest.map(|(value, _)| value).or(self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted<const N: usize>(samples: [f64; N]) -> [f64; N] {
        let (mut gate, mut last) = (Gate::default(), 0.0);
        samples.map(|sample| {
            if gate.admits(f64::abs(sample - last), 0.1) {
                last = sample;
            }
            last
        })
    }

    #[test]
    fn a_setting_counts_at_once_unless_it_jumps_in_a_stream() {
        let mut setting = Setting::default();
        let mut sent = |value, seconds| {
            setting.set(value, 0.1, after(0, seconds));
            [0.0, 0.1].map(|later| setting.get(after(0, seconds + later)).unwrap())
        };
        assert_eq!([sent(1.0, 0.0), sent(5.0, 1.0)], [[1.0; 2], [5.0; 2]]);
        assert_eq!([sent(9.0, 1.01), sent(5.0, 1.02)], [[5.0, 9.0], [5.0; 2]]);
    }

    #[test]
    fn a_spike_never_passes_and_a_step_or_a_vibration_soon_does() {
        assert_eq!(admitted([9.0, 0.0, 9.0, 0.0]), [0.0; 4]);
        assert_eq!(admitted([9.0, 9.0, 9.0]), [0.0, 9.0, 9.0]);
        assert_eq!(admitted([1.0, 90.0, 3.0]), [0.0, 0.0, 3.0]);
        let swings: [f64; 16] = std::array::from_fn(|index| [4.0, -4.0][index % 2]);
        assert_eq!(admitted(swings)[8..], swings[8..]);
    }
}
