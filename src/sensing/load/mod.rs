//! What acts on the object from outside: the hand's motion, the wrist's load and the object's mass.

mod axes;
mod envelope;
mod imu;
mod object;
mod wrist;

use nalgebra::{Point3, Vector3};

pub use axes::Axes;
pub use envelope::Envelope;
pub use imu::Imu;
pub use object::{Object, ToldObject};
pub use wrist::{HandState, PROMPT_TIME, Prompt, Wrist, WristLoad};

use crate::mechanics::{Body, Motion, Wrench};
use crate::sensing::Travel;

/// Everything known about the load at one moment, in the grasp frame.
#[derive(Clone, Debug, Default)]
pub struct Loads {
    pub object: Object,
    /// Set if the object has a mass or the caller asked for it.
    pub support: Option<Support>,
    /// The unit vector of gravity, where TF or an IMU gives it.
    pub down: Option<Vector3<f64>>,
    /// Gravity and the hand's motion, where they are known, whether or not a mass needs them.
    pub carrier: Option<Support>,
    /// Where TF shows the hand, if it can move.
    pub travel: Option<Travel>,
    pub wrist: Option<WristLoad>,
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
