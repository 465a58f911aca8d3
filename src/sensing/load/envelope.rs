//! A peak envelope: the heaviest moment of a load that vibrates, which a low-pass filter would
//! hide.

use crate::mechanics::Wrench;
use crate::sensing::{NOTABLE_CHANGE, Time, seconds_between, smoothing};

/// Seconds. A peak is kept for one to two of these, and a swing must turn within one: so this
/// covers 2.5 Hz and up. The filtered load follows what is slower.
const WINDOW: f64 = 0.2;
/// A step turns once and a single jolt twice.
const TURNS_OF_A_VIBRATION: u32 = 3;
/// A knock that throws an object out turns a wrist's load fewer times than this.
const TURNS_OF_A_KNOCK: u32 = 6;

#[derive(Default)]
pub struct Envelope {
    updated: Option<Time>,
    mean: Wrench,
    /// The last departure from the mean that was more than noise.
    swing: Wrench,
    turns: u32,
    turned: Time,
    /// The size and the load of the peak in this window, and in the one before.
    peaks: [(f64, Wrench); 2],
    window_start: Time,
}

impl Envelope {
    /// `length` makes torque comparable with force, and `floor` is the most that noise can swing.
    pub fn push(&mut self, load: Wrench, length: f64, floor: f64, now: Time) {
        let dot = |a: &Wrench, b: &Wrench| {
            a.force.dot(&b.force) + a.torque.dot(&b.torque) / (length * length)
        };
        let size = |wrench: &Wrench| dot(wrench, wrench).sqrt();
        let since = |time: Time| seconds_between(time, now).abs();
        let interval = self.updated.replace(now).map_or(f64::INFINITY, since);
        self.mean = self.mean + (load - self.mean) * smoothing(interval, WINDOW / 2.0);

        if since(self.turned) > WINDOW {
            self.turns = 0;
        }
        let swing = load - self.mean;
        if size(&swing) > floor + NOTABLE_CHANGE * size(&self.mean) {
            if dot(&swing, &self.swing) < 0.0 {
                self.turns = self.turns.saturating_add(1);
                self.turned = now;
            }
            self.swing = swing;
        }

        if since(self.window_start) > WINDOW {
            self.peaks = [(0.0, load), self.peaks[0]];
            self.window_start = now;
        }
        if size(&load) > self.peaks[0].0 {
            self.peaks[0] = (size(&load), load);
        }
    }

    /// It has vibrated for longer than a knock rings.
    pub fn is_sustained(&self) -> bool {
        self.turns >= TURNS_OF_A_KNOCK
    }

    /// The largest recent load, while it vibrates.
    pub fn peak(&self) -> Option<Wrench> {
        let [newer, older] = self.peaks;
        let (_, load) = if newer.0 >= older.0 { newer } else { older };
        (self.turns >= TURNS_OF_A_VIBRATION).then_some(load)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;

    fn peak_of(force: impl Fn(f64) -> f64) -> Option<f64> {
        let mut envelope = Envelope::default();
        for step in 0..2000 {
            let load = Wrench {
                force: Vector3::z() * force(f64::from(step) * 1e-3),
                ..Wrench::default()
            };
            envelope.push(load, 0.02, 0.1, Time::from(step) * 1_000_000);
        }
        envelope.peak().map(|load| load.force.z)
    }

    #[test]
    fn gives_the_peak_of_a_vibration_at_any_frequency() {
        for hertz in [3.0, 11.0, 47.0, 163.0, 470.0] {
            let peak = peak_of(|t| 4.0 + 2.0 * (std::f64::consts::TAU * hertz * t).sin());
            assert!((peak.unwrap() - 6.0).abs() < 0.05, "{hertz} Hz: {peak:?}");
        }
    }

    #[test]
    fn a_step_a_jolt_and_noise_are_no_vibration() {
        assert_eq!(peak_of(|t| if t < 1.9 { 8.0 } else { 2.0 }), None);
        assert_eq!(
            peak_of(|t| if (t - 1.9).abs() < 0.01 { 9.0 } else { 2.0 }),
            None
        );
        assert_eq!(peak_of(|t| 0.05 * (900.0 * t).sin()), None);
    }
}
