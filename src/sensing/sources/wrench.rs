//! Fingertips that publish a `WrenchStamped`, or a `Vector3Stamped` of the force alone.

use super::Context;
use crate::sensing::decode::cdr::decode;
use crate::sensing::fingertip::{ForceSensor, Forces};
use crate::sensing::load::Axes;
use crate::sensing::messages::{self, Header, Vector3Stamped, WrenchStamped};
use crate::sensing::{Fingertip, Rejection, Sample, Sensed};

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
