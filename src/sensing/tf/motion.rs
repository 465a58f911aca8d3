//! The hand's velocity and acceleration, by a regression over its recent poses.

use std::collections::VecDeque;

use nalgebra::{Isometry3, Matrix3, Vector3};

use crate::mechanics::Motion;
use crate::sensing::{SIGNIFICANT, Time, seconds_between};

/// Seconds of poses in the fit. Encoder noise of 0.05 mm at 100 Hz then gives 0.04 m/s^2.
const WINDOW: f64 = 0.1;
/// Three fix a parabola, and the others show how well it fits.
const LEAST_POSES: usize = 5;
/// Poses further apart than these seconds say nothing of an arm's acceleration.
const LONGEST_GAP: f64 = 0.15;

#[derive(Default)]
pub struct PoseHistory {
    /// World from grasp, oldest first.
    poses: VecDeque<(Time, Isometry3<f64>)>,
    /// In the grasp frame's axes.
    pub motion: Motion,
    pub velocity: Vector3<f64>,
}

impl PoseHistory {
    /// A pose without a stamp is a static one.
    pub fn push(&mut self, stamp: Option<Time>, pose: Isometry3<f64>) {
        let last = self.poses.back().map(|(stamp, _)| *stamp);
        if stamp == last {
            return;
        }
        let gap = last
            .zip(stamp)
            .map(|(last, new)| seconds_between(last, new));
        if gap.is_none_or(|gap| !(0.0..=LONGEST_GAP).contains(&gap)) {
            *self = Self::default();
        }
        let Some(stamp) = stamp else { return };
        self.poses.push_back((stamp, pose));
        while self.poses.len() > LEAST_POSES && seconds_between(self.poses[0].0, stamp) > WINDOW {
            self.poses.pop_front();
        }
        if self.poses.len() >= LEAST_POSES {
            self.fit(stamp, &pose);
        }
    }

    fn fit(&mut self, now: Time, newest: &Isometry3<f64>) {
        let (shifts, turns): (Vec<_>, Vec<_>) = self
            .poses
            .iter()
            .map(|(stamp, pose)| {
                let t = seconds_between(now, *stamp);
                let step = newest.inv_mul(pose);
                (
                    (t, step.translation.vector),
                    (t, step.rotation.scaled_axis()),
                )
            })
            .unzip();
        let [velocity, acceleration] = derivatives(&shifts).unwrap_or_default();
        let [spin, spin_up] = derivatives(&turns).unwrap_or_default();
        self.velocity = velocity;
        self.motion.linear_acceleration = acceleration;
        self.motion.angular_velocity = spin;
        self.motion.angular_acceleration = spin_up;
    }
}

/// The first and second derivative at time 0 of the least-squares parabola. One that jitter or a
/// jump could explain is zero.
fn derivatives(points: &[(f64, Vector3<f64>)]) -> Option<[Vector3<f64>; 2]> {
    let basis = |t: f64| Vector3::new(1.0, t, t * t / 2.0);
    let mut normal = Matrix3::zeros();
    let mut moments = Matrix3::zeros();
    for (t, value) in points {
        normal += basis(*t) * basis(*t).transpose();
        moments += basis(*t) * value.transpose();
    }
    let covariance = normal.try_inverse()?;
    let coefficients = covariance * moments;
    let residual = |(t, value): &(f64, Vector3<f64>)| value - coefficients.tr_mul(&basis(*t));
    let squares: f64 = points.iter().map(|p| residual(p).norm_squared()).sum();
    let variance = squares / (points.len() - 3) as f64;
    Some([1, 2].map(|order| {
        let derivative: Vector3<f64> = coefficients.row(order).transpose();
        let error = (variance * covariance[(order, order)]).sqrt();
        if derivative.norm() > SIGNIFICANT * error {
            derivative
        } else {
            Vector3::zeros()
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn followed(pose: impl Fn(f64) -> Isometry3<f64>) -> Vec<Motion> {
        let mut history = PoseHistory::default();
        let step = |step: i32| {
            history.push(
                Some(Time::from(step) * 10_000_000),
                pose(f64::from(step) / 100.0),
            );
            history.motion
        };
        (0..50).map(step).collect()
    }

    #[test]
    fn gives_acceleration_and_spin_in_the_hands_own_axes() {
        let turned = Vector3::z() * std::f64::consts::FRAC_PI_2;
        let motion = followed(|t| Isometry3::new(Vector3::x() * t * t, turned))[49];
        assert!((motion.linear_acceleration + Vector3::y() * 2.0).norm() < 1e-6);
        let motion = followed(|t| Isometry3::rotation(Vector3::y() * 3.0 * t))[49];
        assert!((motion.angular_velocity - Vector3::y() * 3.0).norm() < 1e-6);
    }

    #[test]
    fn a_jump_in_the_pose_is_no_acceleration() {
        let motions =
            followed(|t| Isometry3::translation(if t > 0.3 { 0.1 } else { 0.0 }, 0.0, 0.0));
        assert!(
            motions
                .iter()
                .all(|motion| motion.linear_acceleration.norm() < 1e-6)
        );
    }
}
