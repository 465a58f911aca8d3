//! A sensor that has died behind a driver that goes on sending its last reading with new stamps.
//!
//! A noisy sensor never reads the same for long. A coarse one at rest may, and so may a simulated
//! one, so stillness counts only against a sensor that was noisy just before, or from the start.

use std::collections::VecDeque;

use nalgebra::Vector3;

use crate::sensing::{ROUNDING, Time, seconds_between};

/// Changes that are remembered.
const MEMORY: usize = 32;
/// White noise turns at two of three samples, and a random walk at every other one.
const LEAST_TURNS: usize = MEMORY * 3 / 10;
/// A coarse sensor that flickers between neighbouring counts shows fewer values.
const LEAST_VALUES: usize = 6;
/// Drivers repeat samples at random. Stillness must last this many times their longest such pause.
const PAUSES: f64 = 8.0;

#[derive(Default)]
pub struct Stillness {
    /// The last different readings, newest first, each with when it first came.
    changes: VecDeque<(Vector3<f64>, Time)>,
    /// Whether its very first changes were noise. A force that changes fast hides the noise later.
    began_noisy: Option<bool>,
    /// The seconds that this stillness may last, once it has begun.
    allowed: Option<f64>,
}

impl Stillness {
    /// Gives since when the sensor has been frozen, if it is.
    pub fn frozen_since(&mut self, reading: Vector3<f64>, timeout: f64, now: Time) -> Option<Time> {
        let Some(&(_, since)) = self.changes.front().filter(|(last, _)| *last == reading) else {
            self.changes.truncate(MEMORY - 1);
            self.changes.push_front((reading, now));
            self.allowed = None;
            if self.began_noisy.is_none() && self.changes.len() == MEMORY {
                self.began_noisy = Some(self.is_noisy() && self.longest_pause() <= timeout);
            }
            return None;
        };
        let still = seconds_between(since, now);
        // Many drivers send exact zeros while nothing touches.
        if still <= timeout || reading == Vector3::zeros() {
            return None;
        }
        let allowed = self.allowed.unwrap_or_else(|| self.allowed_stillness());
        self.allowed = Some(allowed);
        (still > allowed).then_some(since)
    }

    fn allowed_stillness(&self) -> f64 {
        if self.changes.len() == MEMORY && self.is_noisy() {
            PAUSES * self.longest_pause()
        } else {
            f64::INFINITY
        }
    }

    fn longest_pause(&self) -> f64 {
        let pairs = self.changes.iter().zip(self.changes.iter().skip(1));
        let pauses = pairs.map(|((_, newer), (_, older))| seconds_between(*older, *newer));
        pauses.fold(0.0, f64::max)
    }

    fn is_noisy(&self) -> bool {
        let in_use = |axis: &usize| self.values(*axis).any(|value| value != 0.0);
        let axes = (0..3).filter(in_use).count();
        // One axis may also be a simulated vibration that has stopped.
        (0..3).filter(|axis| self.is_noisy_on(*axis)).count() >= axes.min(2)
    }

    fn values(&self, axis: usize) -> impl Iterator<Item = f64> {
        self.changes.iter().map(move |(reading, _)| reading[axis])
    }

    fn is_noisy_on(&self, axis: usize) -> bool {
        let mut values: Vec<_> = self.values(axis).collect();
        let least = ROUNDING * self.changes[0].0.norm();
        let steps = values.windows(2).map(|pair| pair[0] - pair[1]);
        let steps: Vec<_> = steps.filter(|step| step.abs() > least).collect();
        let turns = steps
            .windows(2)
            .filter(|pair| pair[0] * pair[1] < 0.0)
            .count();
        // Steps that have died away to rounding hide nothing.
        let may_be_hidden = self.began_noisy == Some(true) && steps.len() >= MEMORY / 2;
        values.sort_by(f64::total_cmp);
        values.dedup();
        (turns >= LEAST_TURNS || may_be_hidden) && values.len() >= LEAST_VALUES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a second of `value(step)` on every axis, and then a second of its last, is frozen.
    fn is_frozen(value: impl Fn(f64) -> f64) -> bool {
        let mut stillness = Stillness::default();
        (0..200).any(|step| {
            let reading = Vector3::repeat(5.0 + value(f64::from(step.min(100))));
            stillness
                .frozen_since(reading, 0.1, Time::from(step) * 10_000_000)
                .is_some()
        })
    }

    #[test]
    fn only_a_sensor_that_was_noisy_is_dead_when_it_goes_still() {
        let noise = |step: f64| (step * step).sin();
        assert!(is_frozen(|step| 0.02 * noise(step)));
        assert!(!is_frozen(|step| 0.1 * noise(step).round()));
        assert!(!is_frozen(|step| 0.1 * step));
    }

    #[test]
    fn a_ramp_does_not_hide_that_a_sensor_is_noisy() {
        let ramp = |step: f64| 0.2 * (step - 50.0).max(0.0);
        assert!(is_frozen(|step| ramp(step) + 0.02 * (step * step).sin()));
        assert!(!is_frozen(ramp));
    }
}
