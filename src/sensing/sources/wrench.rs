//! Fingertips that publish a `WrenchStamped`, or a `Vector3Stamped` of the force alone.

use nalgebra::Vector3;

use super::Context;
use crate::mechanics::Wrench;
use crate::sensing::decode::cdr::decode;
use crate::sensing::fingertip::{ForceSensor, Forces};
use crate::sensing::messages::{self, Header, Vector3Stamped, WrenchStamped};
use crate::sensing::{Fingertip, Rejection, Sample, Sensed};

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

    fn measures_along(&self, direction: &Vector3<f64>) -> bool {
        (0..3).all(|axis| self.force[axis] || direction[axis] == 0.0)
    }
}

pub fn read_wrench(
    bytes: &[u8],
    tip: &Fingertip,
    axes: &mut Axes,
    sensor: &mut ForceSensor,
    context: &Context,
) -> Result<Sample, Rejection> {
    let message: WrenchStamped = decode(bytes)?;
    read(&message.header, &message.wrench, tip, axes, sensor, context)
}

pub fn read_force(
    bytes: &[u8],
    tip: &Fingertip,
    axes: &mut Axes,
    sensor: &mut ForceSensor,
    context: &Context,
) -> Result<Sample, Rejection> {
    let message: Vector3Stamped = decode(bytes)?;
    let wrench = messages::Wrench {
        force: message.vector,
        torque: [f64::NAN; 3],
    };
    read(&message.header, &wrench, tip, axes, sensor, context)
}

fn read(
    header: &Header,
    wrench: &messages::Wrench,
    tip: &Fingertip,
    axes: &mut Axes,
    sensor: &mut ForceSensor,
    context: &Context,
) -> Result<Sample, Rejection> {
    let wrench = axes.read(wrench)? * tip.force_on.sign();
    if !axes.measures_along(&tip.placement.normal) {
        return Err(Rejection::invalid("the force along its normal is NaN"));
    }
    let has_shear = axes.has_all_forces();
    let forces = if has_shear && axes.has_all_torques() {
        Forces::Wrench(wrench)
    } else {
        Forces::Force(wrench.force)
    };
    context.fingertip_sample(Some(header), &forces, (tip, sensor), |touch| {
        if !has_shear {
            touch.sensed = Sensed::Normal;
        }
    })
}
