//! Force sensors that lack some axes.

use nalgebra::Vector3;

use crate::mechanics::Wrench;
use crate::sensing::{Rejection, messages};

/// The axes that a sensor has. ros2_control sends NaN for the others, from the first message on.
/// A NaN on an axis that has given a number is a fault.
#[derive(Default)]
pub struct Axes {
    force: [bool; 3],
    torque: [bool; 3],
}

impl Axes {
    /// The wrench, with 0 on the axes that the sensor lacks.
    pub fn read(&mut self, message: &messages::Wrench) -> Result<Wrench, Rejection> {
        let mut filled = message.clone();
        let values = filled.force.iter_mut().chain(&mut filled.torque);
        for (value, exists) in values.zip(self.force.iter_mut().chain(&mut self.torque)) {
            *exists |= !value.is_nan();
            if !*exists {
                *value = 0.0;
            }
        }
        filled.checked()
    }

    pub fn has_all_forces(&self) -> bool {
        self.force == [true; 3]
    }

    pub fn has_all_torques(&self) -> bool {
        self.torque == [true; 3]
    }

    pub fn measures_along(&self, direction: &Vector3<f64>) -> bool {
        (0..3).all(|axis| self.force[axis] || direction[axis] == 0.0)
    }
}
