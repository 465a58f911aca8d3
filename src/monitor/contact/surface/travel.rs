//! A centre of pressure that travels over its pad by more than the load can tilt it.

use std::collections::VecDeque;

use nalgebra::Vector2;

use crate::sensing::SIGNIFICANT;

/// Checks that are remembered, which is 0.3 s. Slower creep is left to the other signs.
const MEMORY: usize = 30;
/// Metres that shear moves the centre of a stuck pad for each unit of its ratio: a pad's thickness.
const TILT_ARM: f64 = 0.01;
/// Metres that it moves as the patch reshapes, for each e-fold change of the squeeze.
const RESHAPING_ARM: f64 = 0.003;
/// Metres of unexplained travel. Without shear, a tilt cannot be told and must be allowed for.
const LEAST_TRAVEL: f64 = 0.000_75;
const LEAST_TRAVEL_WITHOUT_SHEAR: f64 = 0.001_5;
/// The cosine within which the travel must oppose the friction.
const ALIGNED: f64 = 0.7;

/// In the pad's axes.
#[derive(Clone, Copy)]
pub struct Spot {
    pub center: Vector2<f64>,
    /// The standard deviation of the centre.
    pub noise: f64,
    pub push: f64,
    /// The shear on the object over the push, where it is measured.
    pub ratio: Option<Vector2<f64>>,
}

#[derive(Default)]
pub struct Travel {
    history: VecDeque<Spot>,
}

impl Travel {
    /// Gives the way that the object has slid, if it has.
    pub fn push(&mut self, now: Spot) -> Option<Vector2<f64>> {
        self.history.truncate(MEMORY);
        self.history.push_front(now);
        let mut steps = self.history.iter().step_by(3);
        steps.find_map(|before| slid(before, &now))
    }
}

fn slid(before: &Spot, now: &Spot) -> Option<Vector2<f64>> {
    let step = now.center - before.center;
    let reshaped = RESHAPING_ARM * (now.push / before.push).ln().abs();
    let unexplained = step.norm() - reshaped - SIGNIFICANT * now.noise.hypot(before.noise);
    let slides = match now.ratio.zip(before.ratio) {
        Some((ratio, earlier)) => {
            unexplained > LEAST_TRAVEL + TILT_ARM * (ratio - earlier).norm()
                && -step.dot(&ratio) > ALIGNED * step.norm() * ratio.norm()
        }
        None => unexplained > LEAST_TRAVEL_WITHOUT_SHEAR,
    };
    slides.then_some(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn travels(step: f64, ratios: [f64; 2]) -> bool {
        let spot = |y: f64, ratio: f64| Spot {
            center: Vector2::y() * y,
            noise: 2e-5,
            push: 10.0,
            ratio: Some(Vector2::y() * ratio),
        };
        slid(&spot(0.0, ratios[0]), &spot(step, ratios[1])).is_some()
    }

    #[test]
    fn travel_against_a_steady_friction_is_a_slide_and_a_tilt_is_not() {
        assert!(travels(-0.0015, [0.4, 0.4]));
        assert!(!travels(-0.0015, [0.1, 0.4]));
        assert!(!travels(0.0015, [0.4, 0.4]));
    }
}
