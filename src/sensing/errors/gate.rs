//! Keeps one wild sample out of a signal.

use super::SIGNIFICANT;

/// The weight of each step in the usual one, so that a signal is known to vibrate after one swing.
const STEP_WEIGHT: f64 = 0.25;

/// A sample that jumps by far more than the signal lately has is left out, and the next one
/// counts whatever it is. So a real jump arrives one sample late, and a wild one never.
#[derive(Default)]
pub struct Gate {
    usual_step: f64,
    is_waiting: bool,
}

impl Gate {
    /// `step` is the distance from the last sample that was admitted, and one under `harmless` passes.
    pub fn admits(&mut self, step: f64, harmless: f64) -> bool {
        let is_jump = step > harmless + SIGNIFICANT * self.usual_step;
        self.is_waiting = is_jump && !self.is_waiting;
        if !self.is_waiting {
            self.usual_step += (step - self.usual_step) * STEP_WEIGHT;
        }
        !self.is_waiting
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
    fn a_spike_never_passes_and_a_step_or_a_vibration_loses_one_sample() {
        assert_eq!(admitted([9.0, 0.0, 9.0, 0.0]), [0.0; 4]);
        assert_eq!(admitted([9.0, 9.0, 9.0]), [0.0, 9.0, 9.0]);
        assert_eq!(admitted([4.0, -4.0, 4.0, -4.0]), [0.0, -4.0, 4.0, -4.0]);
    }
}
