//! The hand's motion, from an IMU that is fixed to it.

use nalgebra::Vector3;

use super::Support;
use crate::mechanics::{Motion, Wrench};
use crate::sensing::messages::{self, vector};
use crate::sensing::tf::frames::{Frames, Origin};
use crate::sensing::{Envelope, Gate, NOTABLE_CHANGE, Pace, Rejection, smoothing};

/// Seconds: about one move of an arm, over which its acceleration averages out and leaves gravity.
const GRAVITY_AVERAGING_TIME: f64 = 1.0;

/// An IMU's readings, filtered and in the grasp frame's axes.
#[derive(Default)]
pub struct Imu {
    pace: Pace,
    gate: Gate,
    admitted: Option<[Vector3<f64>; 2]>,
    /// Acceleration less gravity, at the IMU.
    specific_force: Vector3<f64>,
    slow_specific_force: Vector3<f64>,
    /// The specific force along the true up where TF gives it, or else its size.
    slow_lift: f64,
    position: Vector3<f64>,
    motion: Motion,
    envelope: Envelope,
}

impl Imu {
    pub fn read(
        &mut self,
        message: &messages::Imu,
        origin: &Origin,
        timeout: f64,
        frames: Frames,
    ) -> Result<(), Rejection> {
        if message.linear_acceleration_covariance[0] == -1.0 {
            return Err(Rejection::invalid("it gives no linear acceleration"));
        }
        let grasp_from_imu = &origin.grasp_from_message;
        let specific_force =
            grasp_from_imu * vector("the acceleration", &message.linear_acceleration)?;
        let rate = match message.angular_velocity_covariance[0] {
            -1.0 => Vector3::zeros(),
            _ => grasp_from_imu * vector("the angular velocity", &message.angular_velocity)?,
        };
        let [last_force, last_rate] = self.admitted.unwrap_or([specific_force, rate]);
        let step = (specific_force - last_force).norm() + (rate - last_rate).norm();
        if !self.gate.admits(step, NOTABLE_CHANGE * frames.settings.gravity) {
            return Ok(());
        }
        self.admitted = Some([specific_force, rate]);
        let interval = self.pace.interval(origin.stamp, timeout, frames.now);
        let filter_time = frames.settings.filter_time;
        let fast = smoothing(interval, filter_time);
        let slow = smoothing(interval, GRAVITY_AVERAGING_TIME);
        let shaking = Wrench {
            force: specific_force,
            ..Wrench::default()
        };
        self.envelope.push(shaking, 1.0, 0.0, frames.now);
        self.position = grasp_from_imu.translation.vector;
        self.specific_force += (specific_force - self.specific_force) * fast;
        self.slow_specific_force += (specific_force - self.slow_specific_force) * slow;
        if interval > 0.0 {
            let motion = &mut self.motion;
            let change = (rate - motion.angular_velocity) * fast;
            motion.angular_velocity += change;
            motion.angular_acceleration += (change / interval - motion.angular_acceleration) * fast;
        }

        let up = frames
            .gravity_in_grasp()
            .ok()
            .and_then(|gravity| (-gravity).try_normalize(0.0));
        let lift = up.map_or(specific_force.norm(), |up| specific_force.dot(&up));
        self.slow_lift += (lift - self.slow_lift) * slow;
        if self.slow_lift < frames.settings.gravity / 2.0 {
            return Err(Rejection::WrongSign(format!(
                "it reads {:.1} m/s^2 upwards, where an IMU at rest reads {:.1}; check its sign, \
                 frame and units, and that it includes gravity",
                self.slow_lift, frames.settings.gravity
            )));
        }
        Ok(())
    }

    /// An IMU cannot tell gravity from acceleration, and the load needs only their difference.
    /// The split serves the advice alone, so a slow average will do where TF has no world.
    pub fn support(&self, frames: Frames) -> Support {
        let averaged = || {
            self.slow_specific_force
                .try_normalize(0.0)
                .unwrap_or_default()
                * -frames.settings.gravity
        };
        let gravity = frames.gravity_in_grasp().unwrap_or_else(|_| averaged());
        let mut motion = self.motion;
        let spin = motion.angular_velocity;
        let arm = self.position;
        motion.linear_acceleration = self.specific_force + gravity
            - motion.angular_acceleration.cross(&arm)
            - spin.cross(&spin.cross(&arm));
        Support { gravity, motion }
    }

    /// What the peaks of a vibration add to the filtered acceleration.
    pub fn vibration(&self) -> Vector3<f64> {
        let peak = self.envelope.peak();
        peak.map_or(Vector3::zeros(), |peak| peak.force - self.specific_force)
    }
}
