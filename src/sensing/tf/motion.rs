//! The hand's velocity and acceleration, by a regression over its recent poses.

use std::collections::VecDeque;

use nalgebra::{Isometry3, Matrix3, UnitQuaternion, Vector2, Vector3};

use crate::mechanics::Motion;
use crate::sensing::{Gate, SIGNIFICANT, Time, after, seconds_between};

/// Seconds of poses in the fit. Encoder noise of 0.05 mm at 100 Hz then gives 0.04 m/s^2.
pub const WINDOW: f64 = 0.1;
/// Three fix a parabola, and one more shows how well it fits.
const LEAST_POSES: usize = 4;
/// A pose within these metres of where the last two point is never taken for a wild one. It is
/// what 5 m/s^2 does between two poses at 30 Hz.
const HARMLESS_MISS: f64 = 0.005;
/// In m/s: a millimetre in the window is motion, even if few poses fit no parabola well.
const PLAIN_SPEED: f64 = 0.01;
/// In radians a second: a sensor 0.1 m from the grasp frame then moves as fast.
const PLAIN_SPIN: f64 = 0.1;
/// The variance of the window (x (1 - x))^2.
const WINDOW_VARIANCE: f64 = 1.0 / 28.0;

/// The hand in the world.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    pub position: Vector3<f64>,
    /// In m/s, with z up.
    pub velocity: Vector3<f64>,
    /// Radians a second at which it turns about a level axis.
    pub tilting: f64,
}

/// A parabola's curvature is the mean acceleration over its poses, weighted by [`Self::window`].
/// So it tells of about their middle, and only a force that is averaged alike can be compared with it.
#[derive(Clone, Copy, Debug)]
pub struct MotionFit {
    pub start: Time,
    pub end: Time,
    /// The mean of that weight, in seconds from `end`, and its variance.
    middle: f64,
    variance: f64,
    /// Seconds between its poses.
    pub spacing: f64,
    /// At the middle, in the grasp frame's axes of that moment.
    pub gravity: Vector3<f64>,
    pub motion: Motion,
    /// The same without what jitter or a jump in the poses could explain.
    pub sure_motion: Motion,
}

impl MotionFit {
    /// For samples this many seconds apart. Interpolation blurs them too, so slow ones get a narrower one.
    pub fn window(&self, interval: f64) -> Window {
        let variance = (self.variance - interval * interval / 6.0).max(self.variance / 100.0);
        let width = (variance / WINDOW_VARIANCE).sqrt();
        let start = after(self.end, self.middle - width / 2.0);
        Window { start, width }
    }
}

/// The weights by which a fit averages the acceleration, over `width` seconds.
pub struct Window {
    pub start: Time,
    width: f64,
}

impl Window {
    /// The weight of a sample at `stamp`, over the interval to its `neighbour` on which the signal
    /// is interpolated linearly.
    pub fn weight(&self, stamp: Time, neighbour: Time) -> f64 {
        let [from, to] =
            [stamp, neighbour].map(|time| seconds_between(self.start, time) / self.width);
        // The window is (x (1 - x))^2 from 0 to 1. These are its integral, and that of x times it.
        let area = |x: f64| x.powi(3) * (1.0 / 3.0 - x / 2.0 + x * x / 5.0);
        let moment = |x: f64| x.powi(4) * (1.0 / 4.0 - 2.0 * x / 5.0 + x * x / 6.0);
        let [first, last] = [from, to].map(|x| x.clamp(0.0, 1.0));
        if first == last {
            return 0.0;
        }
        (to * (area(last) - area(first)) - (moment(last) - moment(first))) / (to - from).abs()
    }
}

#[derive(Default)]
pub struct PoseHistory {
    /// World from grasp, oldest first.
    poses: VecDeque<(Time, Isometry3<f64>)>,
    /// In the grasp frame's newest axes.
    pub motion: Motion,
    velocity: Vector3<f64>,
    pub fit: Option<MotionFit>,
    gate: Gate,
    /// A pose that the gate has left out, and its miss.
    wild: Option<(Time, Isometry3<f64>, f64)>,
}

impl PoseHistory {
    /// A pose without a stamp is a static one. `gravity` is its size.
    pub fn push(&mut self, stamp: Option<Time>, pose: Isometry3<f64>, gravity: f64) {
        let last = |poses: &VecDeque<(Time, _)>| poses.back().map(|(stamp, _)| *stamp);
        if stamp == last(&self.poses) || stamp.is_some_and(|stamp| !self.admits(stamp, &pose)) {
            return;
        }
        let gap = last(&self.poses)
            .zip(stamp)
            .map(|(last, new)| seconds_between(last, new));
        // Poses much further apart than the window say nothing of an arm's acceleration.
        if gap.is_none_or(|gap| !(0.0..2.0 * WINDOW).contains(&gap)) {
            *self = Self::default();
        }
        let Some(stamp) = stamp else { return };
        self.poses.push_back((stamp, pose));
        while self.poses.len() > LEAST_POSES && seconds_between(self.poses[0].0, stamp) > WINDOW {
            self.poses.pop_front();
        }
        if self.poses.len() >= LEAST_POSES {
            self.refit(stamp, &pose, gravity);
        }
    }

    fn admits(&mut self, stamp: Time, pose: &Isometry3<f64>) -> bool {
        let mut newest = self
            .poses
            .iter()
            .rev()
            .map(|(stamp, pose)| (*stamp, pose.translation.vector));
        let Some(((then, last), (earlier, before))) = newest.next().zip(newest.next()) else {
            return true;
        };
        let ahead = seconds_between(then, stamp) / seconds_between(earlier, then);
        let miss = (pose.translation.vector - last - (last - before) * ahead).norm();
        if self.wild.is_some_and(|(wild, ..)| wild == stamp) {
            return false;
        }
        // A move that starts between slow poses misses by ever more.
        if !self.gate.admits(miss, HARMLESS_MISS) && self.wild.is_none() {
            self.wild = Some((stamp, *pose, miss));
            return false;
        }
        // If this pose has jumped too, the one that was left out was real, and is put back.
        let borne_out = self
            .wild
            .take()
            .filter(|wild| wild.0 < stamp && miss > wild.2 / 2.0);
        self.poses
            .extend(borne_out.map(|(stamp, pose, _)| (stamp, pose)));
        true
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vector3::zeros()
            || self.motion.angular_velocity != Vector3::zeros()
            || self.is_under_way()
    }

    /// An arm under impedance control creeps towards its goal for ever, which this leaves out.
    pub fn is_under_way(&self) -> bool {
        let speed = self.travel().map_or(0.0, |travel| travel.velocity.norm());
        speed.max(self.velocity.norm()) > PLAIN_SPEED
            || self.motion.angular_velocity.norm() > PLAIN_SPIN
            || self.motion.linear_acceleration.norm() > PLAIN_SPEED / WINDOW
    }

    pub fn travel(&self) -> Option<Travel> {
        let ((start, first), (end, pose)) = self.poses.front().zip(self.poses.back())?;
        // The fit's speed is unsure as a hand eases to a stop, which is just when it lands.
        let step = pose.translation.vector - first.translation.vector;
        let seconds = seconds_between(*start, *end).max(WINDOW);
        Some(Travel {
            position: pose.translation.vector,
            velocity: step / seconds,
            tilting: (pose.rotation / first.rotation).scaled_axis().xy().norm() / seconds,
        })
    }

    fn refit(&mut self, end: Time, newest: &Isometry3<f64>, gravity: f64) {
        let (shifts, turns): (Vec<_>, Vec<_>) = self
            .poses
            .iter()
            .map(|(stamp, pose)| {
                let t = seconds_between(end, *stamp);
                let step = newest.inv_mul(pose);
                (
                    (t, step.translation.vector),
                    (t, step.rotation.scaled_axis()),
                )
            })
            .unzip();
        let basis = shifts.iter().map(|(t, _)| parabola(*t));
        let normal: Matrix3<f64> = basis.map(|terms| terms * terms.transpose()).sum();
        let Some(covariance) = normal.try_inverse() else {
            return;
        };
        let [velocity, acceleration] = derivatives(&shifts, &covariance);
        let [spin, spin_up] = derivatives(&turns, &covariance);
        self.velocity = velocity.sure;
        self.motion.linear_acceleration = acceleration.sure;
        self.motion.angular_velocity = spin.sure;
        self.motion.angular_acceleration = spin_up.sure;

        let start = self.poses[0].0;
        // The second derivatives of these powers are t and t^2, so their fits are the window's moments.
        let powers = |t: f64| Vector2::new(t.powi(3) / 6.0, t.powi(4) / 12.0);
        let curvature = |t: f64| covariance.column(2).dot(&parabola(t));
        let moments: Vector2<f64> = shifts.iter().map(|(t, _)| powers(*t) * curvature(*t)).sum();
        let middle = moments.x;
        let turn = (spin.fitted + spin_up.fitted * (middle / 2.0)) * middle;
        let middle_from_newest = UnitQuaternion::new(-turn);
        let at_middle = |part: fn(&Derivative) -> Vector3<f64>| Motion {
            linear_acceleration: middle_from_newest * part(&acceleration),
            angular_velocity: middle_from_newest * (part(&spin) + part(&spin_up) * middle),
            angular_acceleration: middle_from_newest * part(&spin_up),
        };
        let down = middle_from_newest * newest.inverse_transform_vector(&-Vector3::z());
        self.fit = Some(MotionFit {
            start,
            end,
            middle,
            variance: moments.y - middle * middle,
            spacing: seconds_between(start, end) / (self.poses.len() - 1) as f64,
            gravity: down * gravity,
            motion: at_middle(|derivative| derivative.fitted),
            sure_motion: at_middle(|derivative| derivative.sure),
        });
    }
}

#[derive(Clone, Copy)]
struct Derivative {
    fitted: Vector3<f64>,
    /// Zero if jitter or a jump could explain it.
    sure: Vector3<f64>,
}

fn parabola(t: f64) -> Vector3<f64> {
    Vector3::new(1.0, t, t * t / 2.0)
}

/// The first and second derivative at time 0 of the least-squares parabola. `covariance` is the
/// inverse of its normal matrix.
fn derivatives(points: &[(f64, Vector3<f64>)], covariance: &Matrix3<f64>) -> [Derivative; 2] {
    let products = points
        .iter()
        .map(|(t, value)| parabola(*t) * value.transpose());
    let moments: Matrix3<f64> = products.sum();
    let coefficients = covariance * moments;
    let residual = |(t, value): &(f64, Vector3<f64>)| value - coefficients.tr_mul(&parabola(*t));
    let squares: f64 = points.iter().map(|p| residual(p).norm_squared()).sum();
    let variance = squares / (points.len() - 3) as f64;
    [1, 2].map(|order| {
        let fitted: Vector3<f64> = coefficients.row(order).transpose();
        let error = (variance * covariance[(order, order)]).sqrt();
        let is_sure = fitted.norm() > SIGNIFICANT * error;
        Derivative {
            fitted,
            sure: if is_sure { fitted } else { Vector3::zeros() },
        }
    })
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
                9.81,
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
    fn a_force_under_the_fit_s_window_matches_its_acceleration_however_slow_the_poses() {
        let (pace, time) = (20.0_f64, |seconds| after(0, seconds));
        let stamps: [&[f64]; 2] = [&[0.0, 0.05, 0.1, 0.15], &[0.0, 0.03, 0.06, 0.15]];
        for stamps in stamps {
            let mut history = PoseHistory::default();
            for t in stamps {
                let pose = Isometry3::translation(0.001 * (pace * t).sin(), 0.0, 0.0);
                history.push(Some(time(*t)), pose, 9.81);
            }
            let fit = history.fit.unwrap();
            let (mut sum, mut weights) = (0.0, 0.0);
            for t in (-50..200).map(|step| f64::from(step) / 1000.0) {
                let sides =
                    [t - 0.001, t + 0.001].map(|end| fit.window(0.001).weight(time(t), time(end)));
                sum -= (sides[0] + sides[1]) * 0.001 * pace * pace * (pace * t).sin();
                weights += sides[0] + sides[1];
            }
            let ratio = sum / weights / fit.motion.linear_acceleration.x;
            assert!((ratio - 1.0).abs() < 0.02, "{ratio} for {stamps:?}");
        }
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
