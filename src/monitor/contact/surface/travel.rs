//! A centre of pressure that travels over its pad by more than the load can tilt it.

use std::collections::VecDeque;

use nalgebra::{Vector2, Vector3};

use super::pattern::REFERENCE_TIME;
use crate::sensing::{PAD_RADIUS, SIGNIFICANT};

/// Seconds over which slower travel is looked for: a creep of 0.2 mm/s then shows.
const CREEP_TIME: f64 = 4.0;
/// Metres that shear moves the centre of a stuck pad for each unit of its ratio. That is the depth
/// of the sensor under the surface, assumed to be no more than this.
const TILT_ARM: f64 = 0.01;
/// Metres of unexplained travel: half as much again as the 0.5 mm that the simulated pads give.
const LEAST_TRAVEL: f64 = 0.000_75;

/// The way that the object has moved over a pad, in the grasp frame.
#[derive(Clone, Copy)]
pub struct Travelled {
    pub step: Vector3<f64>,
    /// It shows only over seconds.
    pub is_creep: bool,
}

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
    /// Oldest first, each with the seconds at which it came.
    history: VecDeque<(f64, Spot)>,
    time: f64,
}

impl Travel {
    /// Gives the way that the object has moved, if it has, and whether that is only a creep.
    pub fn push(&mut self, now: Spot, interval: f64) -> Option<(Vector2<f64>, bool)> {
        self.time += interval;
        self.history.push_back((self.time, now));
        while self.time - self.history[0].0 > CREEP_TIME {
            self.history.pop_front();
        }
        let newest_first = self.history.iter().rev();
        let mut recent = newest_first.take_while(|(time, _)| self.time - time <= REFERENCE_TIME);
        let slide = recent.find_map(|(_, before)| slid(before, &now));
        // A creep is still going on if its second half has moved as well.
        let creep = || {
            let halfway = &self.history[self.history.len() / 2].1;
            let step = slid(&self.history[0].1, &now)?;
            let goes_on = 3.0 * (now.center - halfway.center).dot(&step) > step.norm_squared();
            let began =
                3.0 * (halfway.center - self.history[0].1.center).dot(&step) > step.norm_squared();
            (goes_on && began).then_some((step, true))
        };
        slide.map(|step| (step, false)).or_else(creep)
    }
}

fn slid(before: &Spot, now: &Spot) -> Option<Vector2<f64>> {
    let step = now.center - before.center;
    // The patch grows and shrinks with the squeeze.
    let reshaped = PAD_RADIUS / 2.0 * (now.push / before.push).ln().abs();
    let unexplained = step.norm() - reshaped - SIGNIFICANT * now.noise.hypot(before.noise);
    let slides = match now.ratio.zip(before.ratio) {
        Some((ratio, earlier)) => {
            let opposes_friction = -step.dot(&ratio) > step.perp(&ratio).abs();
            unexplained > LEAST_TRAVEL + TILT_ARM * (ratio - earlier).norm() && opposes_friction
        }
        // Without shear, a tilt cannot be told and must be allowed for.
        None => unexplained > 2.0 * LEAST_TRAVEL,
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
