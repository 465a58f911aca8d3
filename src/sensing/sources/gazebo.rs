//! One finger's contact sensor in Gazebo.

use super::context::Context;
use super::impulses::PhysicsStep;
use super::simulators::PointSource;
use crate::sensing::decode::cdr::decode;
use crate::sensing::messages::GazeboContacts;
use crate::sensing::{GazeboFinger, Rejection, Sample};

impl GazeboFinger {
    pub(super) fn read(
        &self,
        bytes: &[u8],
        step: &mut PhysicsStep,
        source: &mut PointSource,
        context: &Context,
    ) -> Result<Sample, Rejection> {
        let mut message: GazeboContacts = if self.is_classic {
            self.restate(decode(bytes)?, context)?
        } else {
            let mut message = decode(bytes)?;
            step.restate(&mut message, self.step_size, context.settings.timeout)?;
            message
        };
        if message.header.frame_id.is_empty() {
            message.header.frame_id = context.frames.settings.world_frame.clone();
        }
        let origin = context.frames.origin(Some(&message.header), None)?;
        let grasp_from_finger = context.origin(Some(&message.header))?.grasp_from_message;
        let points = self.points(&message, &origin.grasp_from_message, &grasp_from_finger)?;
        let distance = self.merge_distance.unwrap_or(f64::INFINITY);
        source.sample(points, distance, origin, &grasp_from_finger, context)
    }
}
