//! Sources of contact points: our own `ContactArray`, and Gazebo's.

use nalgebra::Isometry3;

use super::context::{Context, widen_to_patch};
use super::patches::{Patch, Patches};
use super::points::{self, ContactPoint};
use crate::mechanics::ContactForce;
use crate::sensing::decode::cdr::decode;
use crate::sensing::fingertip::Press;
use crate::sensing::messages::{ContactArray, GazeboContacts};
use crate::sensing::{GazeboFinger, Placement, Rejection, Sample, Touch};

pub fn read_array(
    bytes: &[u8],
    merge_distance: f64,
    patches: &mut Patches,
    context: &Context,
) -> Result<Sample, Rejection> {
    let mut message: ContactArray = decode(bytes)?;
    if message.contacts.is_empty() && message.header.frame_id.is_empty() {
        message.header.frame_id = context.frames.settings.grasp_frame.clone();
    }
    let origin = context.origin(Some(&message.header))?;
    let grasp_from_source = origin.grasp_from_message;
    let points = points::from_array(&message, &grasp_from_source)?;
    let touches = touches(points, merge_distance, patches, &grasp_from_source, context)?;
    Ok(origin.sample(touches))
}

pub fn read_gazebo(
    bytes: &[u8],
    finger: &GazeboFinger,
    patches: &mut Patches,
    context: &Context,
) -> Result<Sample, Rejection> {
    let mut message: GazeboContacts = if finger.is_classic {
        finger.restate(decode(bytes)?, context)?
    } else {
        decode(bytes)?
    };
    if message.header.frame_id.is_empty() {
        message.header.frame_id = context.frames.settings.world_frame.clone();
    }
    let origin = context.frames.origin(Some(&message.header), None)?;
    let grasp_from_finger = context.origin(Some(&message.header))?.grasp_from_message;
    let points = finger.points(&message, &origin.grasp_from_message, &grasp_from_finger)?;
    let distance = finger.merge_distance;
    let touches = touches(points, distance, patches, &grasp_from_finger, context)?;
    Ok(origin.sample(touches))
}

fn touches(
    points: Vec<ContactPoint>,
    merge_distance: f64,
    patches: &mut Patches,
    grasp_from_source: &Isometry3<f64>,
    context: &Context,
) -> Result<Vec<Touch>, Rejection> {
    let patches = patches.merge(points, merge_distance, &context.settings.name)?;
    let touch = |patch| touch(patch, grasp_from_source, context);
    Ok(patches.iter().map(touch).collect())
}

/// A patch is in the grasp frame already; only the configured tangent is in the source's.
fn touch(patch: &Patch, grasp_from_source: &Isometry3<f64>, context: &Context) -> Touch {
    let point = &patch.point;
    let wrench = point.wrench.unwrap_or_default();
    let press = Press {
        placement: Placement {
            position: point.position,
            normal: point.normal,
        },
        exerted: ContactForce {
            force: wrench.force,
            torque: wrench.torque.dot(&point.normal),
        },
        radius: 0.0,
    };
    let mut touch = context.touch(&press, &Isometry3::identity());
    let contact = &mut touch.contact;
    contact.name.clone_from(&point.name);
    contact.tangent = contact.tangent.map(|tangent| grasp_from_source * tangent);
    if let Some(mu) = point.mu {
        contact.friction.mu = [mu; 2];
        touch.friction_range = None;
    }
    contact.friction.torsion = point.torsion.unwrap_or(contact.friction.torsion);
    widen_to_patch(contact, patch.radius);
    if point.wrench.is_none() {
        context.assume_force(&mut touch);
    }
    touch
}
