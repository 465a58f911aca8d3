//! What acts on the object from outside: the hand's motion, the wrist's load and the object's mass.

use nalgebra::{Isometry3, Point3, Vector3};

use crate::mechanics::{Body, Friction, Motion, Wrench};
use crate::sensing::decode::messages::{Imu, ObjectInfo, vector};
use crate::sensing::offset::Offset;
use crate::sensing::sources::points::coefficient;
use crate::sensing::tf::frames::{Frames, transformed};
use crate::sensing::{Rejection, Time, WristSettings, seconds_between, smoothing};

/// Motion averages out over this long, and leaves gravity.
const GRAVITY_AVERAGING_TIME: f64 = 1.0;

/// Everything known about the load at one moment, in the grasp frame.
#[derive(Clone, Debug, Default)]
pub struct Loads {
    pub object: Object,
    /// Set if the object has a mass or the caller asked for it.
    pub support: Option<Support>,
    /// On the object, about the origin.
    pub wrist: Option<Wrench>,
    /// The wrist shows more than its own uncertainty.
    pub wrist_loaded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Object {
    pub mass: Option<f64>,
    pub com: Option<Point3<f64>>,
    pub mu: Option<f64>,
    pub torsion: Option<f64>,
}

/// The grasp frame as something that carries bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    pub gravity: Vector3<f64>,
    pub motion: Motion,
}

impl Support {
    /// The weight and inertia of a point mass, about the origin.
    pub fn load(&self, mass: f64, com: &Point3<f64>) -> Wrench {
        Body::new(mass, *com)
            .total_load(&self.gravity, &self.motion)
            .moved(com, &Point3::origin())
    }

    pub fn at_rest(&self) -> Self {
        Self {
            gravity: self.gravity,
            motion: Motion::default(),
        }
    }
}

impl Object {
    /// Only what the message states.
    pub(crate) fn from_message(message: &ObjectInfo, frames: Frames) -> Result<Self, Rejection> {
        let com = message.has_com.then(|| {
            let origin = frames.origin(Some(&message.header), None)?;
            Ok(origin.grasp_from_message * Point3::from(vector("com", &message.com)?))
        });
        Ok(Self {
            // A zero is more often a field left unset than a weightless object.
            mass: coefficient("the mass", message.mass)?.filter(|mass| *mass > 0.0),
            com: com.transpose()?,
            mu: coefficient("mu", message.mu)?,
            torsion: coefficient("torsion", message.torsion)?,
        })
    }

    /// A pad's friction against this object.
    pub fn friction(&self, configured: Friction) -> Friction {
        let scaled = match self.mu {
            Some(mu) if configured.mu[0] > 0.0 => configured.scaled(mu / configured.mu[0]),
            Some(mu) => Friction {
                mu: [mu; 2],
                ..configured
            },
            None => configured,
        };
        Friction {
            torsion: self.torsion.unwrap_or(scaled.torsion),
            ..scaled
        }
    }
}

/// An IMU's readings, filtered and in the grasp frame's axes.
#[derive(Default)]
pub struct Inertial {
    updated: Option<Time>,
    /// Acceleration less gravity, at the IMU.
    specific_force: Vector3<f64>,
    slow_specific_force: Vector3<f64>,
    /// The specific force along the true up where TF gives it, or else its size.
    slow_lift: f64,
    position: Vector3<f64>,
    motion: Motion,
}

impl Inertial {
    pub fn read(
        &mut self,
        message: &Imu,
        grasp_from_imu: &Isometry3<f64>,
        frames: Frames,
    ) -> Result<(), Rejection> {
        if message.linear_acceleration_covariance[0] == -1.0 {
            return Err(Rejection::invalid("it gives no linear acceleration"));
        }
        let specific_force =
            grasp_from_imu * vector("the acceleration", &message.linear_acceleration)?;
        let rate = match message.angular_velocity_covariance[0] {
            -1.0 => Vector3::zeros(),
            _ => grasp_from_imu * vector("the angular velocity", &message.angular_velocity)?,
        };
        let interval = self
            .updated
            .replace(frames.now)
            .map_or(f64::INFINITY, |last| seconds_between(last, frames.now));
        let filter_time = frames.settings.filter_time;
        let (fast, slow) = (
            smoothing(interval, filter_time),
            smoothing(interval, GRAVITY_AVERAGING_TIME),
        );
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
                "it reads {:.1} m/s^2 upwards, where an IMU at rest reads {:.1}; check its sign, frame and units, and that it includes gravity",
                self.slow_lift, frames.settings.gravity
            )));
        }
        Ok(())
    }

    /// An IMU cannot tell gravity from acceleration, and the load needs only their difference.
    /// The split serves the advice alone, so a slow average will do where TF has no world.
    fn support(&self, frames: Frames) -> Support {
        let averaged = || {
            self.slow_specific_force
                .try_normalize(0.0)
                .unwrap_or_default()
                * -frames.settings.gravity
        };
        let gravity = frames.gravity_in_grasp().unwrap_or_else(|_| averaged());
        let mut motion = self.motion;
        let (spin, arm) = (motion.angular_velocity, self.position);
        motion.linear_acceleration = self.specific_force + gravity
            - motion.angular_acceleration.cross(&arm)
            - spin.cross(&spin.cross(&arm));
        Support { gravity, motion }
    }

    /// From this IMU if one is configured, and otherwise at rest under TF's gravity.
    pub fn support_or_rest(&self, frames: Frames) -> Result<Support, Rejection> {
        match frames.settings.imu {
            Some(_) => Ok(self.support(frames)),
            None => Ok(Support {
                gravity: frames.gravity_in_grasp()?,
                motion: Motion::default(),
            }),
        }
    }
}

/// A wrist sensor's reading, less the hand.
#[derive(Default)]
pub struct Wrist {
    pub offset: Offset,
    updated: Option<Time>,
    /// About the grasp frame's origin.
    pub load: Wrench,
}

impl Wrist {
    /// `hand` is the hand's own weight and inertia, about the grasp frame's origin.
    pub fn read(
        &mut self,
        reading: Wrench,
        hand: Wrench,
        grasp_from_sensor: &Isometry3<f64>,
        wrist: &WristSettings,
        frames: Frames,
    ) {
        // The offset belongs to the sensor, so it is kept in the sensor's frame.
        let beyond_hand =
            reading * -wrist.force_on.sign() - transformed(&grasp_from_sensor.inverse(), &hand);
        let load = transformed(
            grasp_from_sensor,
            &self.offset.corrected(beyond_hand, frames.now),
        );
        let interval = self
            .updated
            .replace(frames.now)
            .map_or(f64::INFINITY, |last| {
                seconds_between(last, frames.now).abs()
            });
        self.load =
            self.load + (load - self.load) * smoothing(interval, frames.settings.filter_time);
    }

    pub fn is_loaded(&self, wrist: &WristSettings) -> bool {
        self.load.force.norm() > wrist.min_load
    }

    /// What is amiss, given that the hand is empty.
    pub fn check_empty(
        &self,
        hand: &Wrench,
        wrist: &WristSettings,
    ) -> Result<Option<String>, Rejection> {
        let force = self.load.force;
        if !self.is_loaded(wrist) {
            Ok(None)
        } else if (force + hand.force * 2.0).norm() < hand.force.norm() / 4.0 {
            Err(Rejection::WrongSign(
                "the open hand's weight points up; check wrist.force_on, or call ~/tare".into(),
            ))
        } else {
            Ok(Some(format!(
                "it shows {:.1} N with the hand open; check wrist.hand_mass, or call ~/tare",
                force.norm()
            )))
        }
    }
}
