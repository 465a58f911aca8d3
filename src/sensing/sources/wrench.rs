//! Fingertips that publish a `WrenchStamped`, or a `Vector3Stamped` of the force alone.

use super::Context;
use crate::sensing::decode::cdr::decode;
use crate::sensing::fingertip::{ForceSensor, Forces};
use crate::sensing::load::Axes;
use crate::sensing::messages::{self, Vector3Stamped, WrenchStamped};
use crate::sensing::{Fingertip, Rejection, Sample, Sensed};

/// A `Vector3Stamped`, as the message of a sensor that lacks the torque's axes.
pub fn decode_force(bytes: &[u8]) -> Result<WrenchStamped, Rejection> {
    let Vector3Stamped { header, vector } = decode(bytes)?;
    let wrench = messages::Wrench {
        force: vector,
        torque: [f64::NAN; 3],
    };
    Ok(WrenchStamped { header, wrench })
}

pub fn read(
    message: &WrenchStamped,
    tip: &Fingertip,
    axes: &mut Axes,
    sensor: &mut ForceSensor,
    context: &Context,
) -> Result<Sample, Rejection> {
    let wrench = axes.read(&message.wrench)? * tip.force_on.sign();
    if !axes.measures_along(&tip.placement.normal) {
        return Err(Rejection::invalid("the force along its normal is NaN"));
    }
    let has_shear = axes.has_all_forces();
    let forces = if has_shear && axes.has_all_torques() {
        Forces::Wrench(wrench)
    } else {
        Forces::Force(wrench.force)
    };
    context.fingertip_sample(Some(&message.header), &forces, tip, sensor, |touch| {
        if !has_shear {
            touch.sensed = Sensed::Normal;
        }
    })
}
