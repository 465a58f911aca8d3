//! The shear that a sensor shows merely because it is pressed.
//!
//! While a hand closes, the object still rests on its support. So the shear of a closing is
//! cross-talk, and a regression through the origin gives its slope.

use nalgebra::{SVector, Vector2, Vector3};

use crate::sensing::{
    CLOSING_TIME, CROSS_TALK_DRIFT, MOST_CROSS_TALK, NOTABLE_CHANGE, Time, WANDER, seconds_between,
};

/// The cosine of 10 degrees: how far a hanging weight turns from gravity in an arm's gentle moves.
pub const ALIGNED: f64 = 0.985;
/// Two samples fix a line. A ramp has twice as many, to show that it is one.
const LEAST_STEPS: usize = 4;

/// Whether a force points the way of another, as a weight does with gravity.
pub fn is_along<const N: usize>(force: &SVector<f64, N>, other: &SVector<f64, N>) -> bool {
    force.dot(other) > ALIGNED * force.norm() * other.norm()
}

/// The resultant, or one taxel.
#[derive(Clone, Copy)]
pub struct Cell {
    pub push: f64,
    /// The shear along x and y, and the torque about the normal over the pad's radius.
    pub shear: Vector3<f64>,
}

#[derive(Default)]
struct Fit {
    /// For each cell, the sums of push squared and of push times shear.
    moments: Vec<(f64, Vector3<f64>)>,
    count: f64,
    pushes: f64,
    shears: Vector3<f64>,
    began: Time,
    /// How often the push has moved, where to, and when it last reached a new peak.
    steps: usize,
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
    }

    fn slope(&self) -> Vector3<f64> {
        let (squares, products) = self.moments[0];
        products / squares
    }

    /// What a sensor's wander alone would give.
    fn slope_error(&self) -> f64 {
        WANDER * self.pushes / self.moments[0].0
    }

    /// If a free intercept changes the slope, a load has come with the squeeze.
    fn is_proportional(&self) -> bool {
        let (squares, products) = self.moments[0];
        let mean = self.pushes / self.count;
        let with_intercept = (products - self.shears * mean) / (squares - self.pushes * mean);
        (self.slope() - with_intercept).norm() <= CROSS_TALK_DRIFT + self.slope_error()
    }

    /// More is the friction of an object that slides into place.
    fn is_plausible(&self) -> bool {
        let slope = self.slope();
        slope.xy().norm().max(slope.z.abs()) <= MOST_CROSS_TALK + CROSS_TALK_DRIFT
    }

    /// A taxel that was pressed by no more than its wander gets a slope near 0.
    fn slopes(&self) -> Vec<Vector3<f64>> {
        let slope =
            |(squares, products): &(f64, Vector3<f64>)| products / (squares + WANDER * WANDER);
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

/// What the fit needs to know besides the forces.
pub struct Closing<F> {
    pub contact_force: f64,
    /// Seconds for which a lost packet can read as no touch.
    pub dropout_time: f64,
    /// Gives the way that the pad would push to bear a weight, in its own axes.
    pub up: F,
}

#[derive(Default)]
pub struct CrossTalk {
    stage: Stage,
    peak: f64,
    pub saw_closing: bool,
    /// For each cell. They are the sensor's, so they stand until another closing replaces them.
    slopes: Vec<Vector3<f64>>,
    /// They come from a ramp, which a later step does not overrule.
    is_from_ramp: bool,
    /// The shear for each newton of push that they left unexplained as the closing ended.
    leftover: f64,
}

impl CrossTalk {
    /// The resultant comes first in `cells`.
    pub fn observe(
        &mut self,
        cells: &[Cell],
        closing: Closing<impl Fn() -> Option<Vector2<f64>>>,
        now: Time,
    ) {
        let push = cells[0].push;
        let is_free = push < closing.contact_force.max(CROSS_TALK_DRIFT * self.peak);
        match &self.stage {
            Stage::Free { .. } if is_free => {}
            _ if is_free => self.stage = Stage::Free { since: now },
            Stage::Free { since } if seconds_between(*since, now) > closing.dropout_time => {
                self.peak = 0.0;
                self.saw_closing = true;
                self.stage = Stage::Closing(Fit {
                    began: now,
                    ..Fit::default()
                });
            }
            Stage::Closing(fit) if seconds_between(fit.rose, now).abs() <= CLOSING_TIME => {}
            _ => self.stage = Stage::Pressed,
        }
        let Stage::Closing(fit) = &mut self.stage else {
            return;
        };
        // A load that comes at a steady squeeze stays out, once the touch has had time to be seen.
        if (push - fit.last).abs() >= CROSS_TALK_DRIFT * self.peak {
            fit.steps += 1;
            fit.last = push;
            if push > self.peak {
                self.peak = push;
                fit.rose = now;
            }
        } else if seconds_between(fit.began, now) > closing.dropout_time {
            return;
        }
        fit.add(cells);

        let is_ramp = fit.steps >= LEAST_STEPS;
        let is_cross_talk = if is_ramp {
            fit.is_proportional()
        } else if self.is_from_ramp {
            return;
        } else {
            // A step shows no slope, so its shear could also be a weight.
            let slope = fit.slope().xy();
            let is_no_weight = |up| slope.norm() < fit.slope_error() || !is_along(&slope, &up);
            (closing.up)().is_some_and(is_no_weight)
        };
        if is_cross_talk && fit.is_plausible() {
            self.slopes = fit.slopes();
            self.is_from_ramp = is_ramp;
        } else if !self.is_from_ramp {
            self.slopes.clear();
        }

        // An overshoot bends a pad against the object's support, and some of that stays.
        let fitted = self.slopes.first().copied().unwrap_or_default();
        let leftover = (cells[0].shear / push - fitted).xy();
        let is_weight = (closing.up)().is_some_and(|up| is_along(&leftover, &up));
        let has_overshot = push < (1.0 - NOTABLE_CHANGE) * self.peak;
        self.leftover = if has_overshot && !is_weight {
            leftover.norm().min(MOST_CROSS_TALK)
        } else {
            0.0
        };
    }

    /// Newtons by which the cross-talk of the resultant may be wrong.
    pub fn error(&self, push: f64) -> f64 {
        let slope = self.slopes.first().map_or(0.0, |slope| slope.xy().norm());
        slope.min(CROSS_TALK_DRIFT).max(self.leftover) * push.max(0.0)
    }

    /// The part of a cell's shear that is cross-talk, if a closing has shown it.
    pub fn of(&self, cell: usize, push: f64) -> Option<Vector3<f64>> {
        Some(self.slopes.get(cell)? * push.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slope along x that is found in a second at 200 Hz, of which the first 0.2 s are free.
    fn slope(
        push: impl Fn(f64) -> f64,
        shear: impl Fn(f64, f64) -> f64,
        up: Option<Vector2<f64>>,
    ) -> Option<f64> {
        let mut cross_talk = CrossTalk::default();
        for step in 0..200 {
            let t = f64::from(step) / 200.0 - 0.2;
            let push = if t < 0.0 { 0.0 } else { push(t) };
            let shear = Vector3::x() * if t < 0.0 { 0.0 } else { shear(t, push) };
            let closing = Closing {
                contact_force: 0.5,
                dropout_time: 0.04,
                up: || up,
            };
            cross_talk.observe(
                &[Cell { push, shear }],
                closing,
                Time::from(step) * 5_000_000,
            );
        }
        cross_talk.of(0, 1.0).map(|slope| slope.x)
    }

    fn ramp(t: f64) -> f64 {
        (50.0 * t).min(10.0)
    }

    #[test]
    fn the_slope_is_found_and_a_later_load_stays_out_of_it() {
        let shear = |t, push| 0.15 * push + if t > 0.21 { 2.0 } else { 0.0 };
        assert!((slope(ramp, shear, None).unwrap() - 0.15).abs() < 1e-3);
    }

    #[test]
    fn a_constant_load_and_a_slide_are_not_taken_for_cross_talk() {
        assert_eq!(slope(ramp, |_, _| 1.0, None), None);
        assert_eq!(slope(ramp, |_, push| 0.4 * push, None), None);
    }

    #[test]
    fn the_shear_of_a_step_is_cross_talk_only_if_it_cannot_be_a_weight() {
        let step = |up| slope(|_| 10.0, |_, _| 1.0, up);
        assert!((step(Some(Vector2::y())).unwrap() - 0.1).abs() < 1e-3);
        assert_eq!([step(Some(Vector2::x())), step(None)], [None; 2]);
    }
}
