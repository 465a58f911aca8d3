//! The shear that a sensor shows merely because it is pressed.
//!
//! While a hand closes, the object still rests on its support. So shear that grows in proportion
//! to the squeeze then is cross-talk, and a regression through the origin gives its slope.

use nalgebra::Vector3;

use crate::sensing::{Time, seconds_between};

/// The most shear that a pad shows for each newton of push, in public recordings of real pillars.
pub const MOST_CROSS_TALK: f64 = 0.2;
/// A fit may be a quarter off. More is friction, of an object that slides into place.
const MOST_SLOPE: f64 = 1.25 * MOST_CROSS_TALK;
/// Metres. A pad's half-width, which makes its torque comparable with its shear.
pub const TORQUE_ARM: f64 = 0.005;
/// A sample joins the fit once the push has moved by this share of its peak, so that a load
/// which comes at a steady squeeze stays out.
const LEAST_STEP: f64 = 0.03;
/// A ramp has this many such samples, over this share of the peak. A step shows no slope.
const LEAST_SAMPLES: f64 = 4.0;
const LEAST_SPAN: f64 = 0.3;
/// If a free intercept changes the slope by more than this, a load has come with the squeeze.
const AGREEMENT: f64 = 0.04;
/// Newtons of intercept that are allowed besides: three times a pad's slow noise.
const INTERCEPT: f64 = 0.15;
/// Seconds without a new peak that end a closing. An overshoot is gone in about as long.
const CLOSING_PAUSE: f64 = 0.15;
/// Seconds that a pad must have been free, so that a lost packet starts no closing.
const LEAST_FREE_TIME: f64 = 0.06;
/// A pad's memory of its last grip stays under this share of that grip's peak.
const MEMORY_SHARE: f64 = 0.1;
/// Square newtons that pull the slope of a barely pressed taxel towards 0.
const SHRINKAGE: f64 = 0.01;

/// The resultant, or one taxel.
#[derive(Clone, Copy)]
pub struct Cell {
    pub push: f64,
    /// The shear along x and y, and the torque about the normal over [`TORQUE_ARM`].
    pub shear: Vector3<f64>,
}

#[derive(Default)]
struct Fit {
    /// For each cell, the sums of push squared and of push times shear.
    moments: Vec<(f64, Vector3<f64>)>,
    count: f64,
    pushes: f64,
    shears: Vector3<f64>,
    least: f64,
    last: f64,
    rose: Time,
}

impl Fit {
    fn add(&mut self, cells: &[Cell]) {
        self.moments.resize(cells.len(), Default::default());
        for (cell, (squares, products)) in cells.iter().zip(&mut self.moments) {
            *squares += cell.push * cell.push;
            *products += cell.shear * cell.push;
        }
        self.count += 1.0;
        self.pushes += cells[0].push;
        self.shears += cells[0].shear;
        self.least = self.least.min(cells[0].push);
        self.last = cells[0].push;
    }

    fn is_proportional(&self) -> bool {
        let (squares, products) = self.moments[0];
        let through_origin = products / squares;
        let with_intercept = (products - self.shears * (self.pushes / self.count))
            / (squares - self.pushes * self.pushes / self.count);
        (through_origin - with_intercept).norm() <= AGREEMENT + INTERCEPT * self.pushes / squares
            && through_origin.xy().norm().max(through_origin.z.abs()) <= MOST_SLOPE
    }

    fn slopes(&self) -> Vec<Vector3<f64>> {
        let slope = |(squares, products): &(f64, Vector3<f64>)| products / (squares + SHRINKAGE);
        self.moments.iter().map(slope).collect()
    }
}

#[derive(Default)]
enum Stage {
    #[default]
    Pressed,
    Free {
        since: Time,
    },
    Closing(Fit),
}

#[derive(Default)]
pub struct CrossTalk {
    stage: Stage,
    peak: f64,
    /// For each cell. They are the sensor's, so they stand until another closing replaces them.
    slopes: Vec<Vector3<f64>>,
}

impl CrossTalk {
    /// The resultant comes first in `cells`.
    pub fn observe(&mut self, cells: &[Cell], contact_force: f64, now: Time) {
        let push = cells[0].push;
        let is_free = push < contact_force.max(MEMORY_SHARE * self.peak);
        match &mut self.stage {
            Stage::Free { .. } if is_free => {}
            _ if is_free => self.stage = Stage::Free { since: now },
            Stage::Free { since } if seconds_between(*since, now) >= LEAST_FREE_TIME => {
                self.peak = push;
                let mut fit = Fit {
                    least: push,
                    rose: now,
                    ..Fit::default()
                };
                fit.add(cells);
                self.stage = Stage::Closing(fit);
            }
            Stage::Closing(fit) if seconds_between(fit.rose, now).abs() <= CLOSING_PAUSE => {
                if (push - fit.last).abs() < LEAST_STEP * self.peak {
                    return;
                }
                fit.add(cells);
                if push > self.peak {
                    self.peak = push;
                    fit.rose = now;
                }
                let span = contact_force.max(LEAST_SPAN * self.peak);
                let is_ramp = fit.count >= LEAST_SAMPLES && self.peak - fit.least >= span;
                if is_ramp && fit.is_proportional() {
                    self.slopes = fit.slopes();
                }
            }
            _ => self.stage = Stage::Pressed,
        }
    }

    /// The part of a cell's shear that is cross-talk, if a closing has shown it.
    pub fn of(&self, cell: usize, push: f64) -> Option<Vector3<f64>> {
        Some(self.slopes.get(cell)? * push.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slope found in a second at 200 Hz, of which the first 0.2 s are free.
    fn slope(push: impl Fn(f64) -> f64, shear: impl Fn(f64, f64) -> f64) -> Option<f64> {
        let mut cross_talk = CrossTalk::default();
        for step in 0..200 {
            let t = f64::from(step) / 200.0 - 0.2;
            let push = if t < 0.0 { 0.0 } else { push(t) };
            let shear = Vector3::x() * if t < 0.0 { 0.0 } else { shear(t, push) };
            cross_talk.observe(&[Cell { push, shear }], 0.5, Time::from(step) * 5_000_000);
        }
        cross_talk.of(0, 1.0).map(|slope| slope.x)
    }

    fn ramp(t: f64) -> f64 {
        (50.0 * t).min(10.0)
    }

    #[test]
    fn the_slope_is_found_and_a_later_load_stays_out_of_it() {
        let found = slope(ramp, |t, push| {
            0.15 * push + if t > 0.21 { 2.0 } else { 0.0 }
        });
        assert!((found.unwrap() - 0.15).abs() < 1e-3);
    }

    #[test]
    fn a_step_a_constant_load_and_a_slide_are_not_taken_for_cross_talk() {
        assert_eq!(slope(|_| 10.0, |_, _| 1.0), None);
        assert_eq!(slope(ramp, |_, _| 1.0), None);
        assert_eq!(slope(ramp, |_, push| 0.4 * push), None);
    }
}
