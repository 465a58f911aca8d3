//! Restates Gazebo Classic's contacts as Gazebo's.

use std::collections::HashSet;

use nalgebra::Vector3;

use super::context::Context;
use crate::sensing::messages::{
    ClassicContact, ClassicContacts, GazeboContact, GazeboContacts, GazeboEntity, GazeboWrench,
    Header, Wrench,
};
use crate::sensing::{GazeboFinger, Rejection};

impl GazeboFinger {
    /// Points and normals are the world's, whatever the header says. Forces are along the axes of
    /// the first collision's link, so they are known only where that is the finger.
    pub(super) fn restate(
        &self,
        message: ClassicContacts,
        context: &Context,
    ) -> Result<GazeboContacts, Rejection> {
        let header = Header {
            frame_id: context.frames.settings.world_frame.clone(),
            ..message.header
        };
        let grasp_from_world = context
            .frames
            .origin(Some(&header), None)?
            .grasp_from_message;
        let world_from_finger =
            grasp_from_world.inv_mul(&context.origin(Some(&header))?.grasp_from_message);
        let restate = |state: ClassicContact| {
            let in_world = |wrench: &Wrench| GazeboWrench {
                body_1_wrench: Wrench {
                    force: (world_from_finger * Vector3::from(wrench.force)).into(),
                    torque: [0.0; 3],
                },
                ..GazeboWrench::default()
            };
            let is_finger_first = state.collision1_name.contains(&self.collision);
            let entity = |name| GazeboEntity {
                name,
                ..GazeboEntity::default()
            };
            GazeboContact {
                wrenches: state
                    .wrenches
                    .iter()
                    .filter(|_| is_finger_first)
                    .map(in_world)
                    .collect(),
                collision1: entity(state.collision1_name),
                collision2: entity(state.collision2_name),
                positions: state.positions,
                normals: state.normals,
                depths: state.depths,
            }
        };
        // A message holds every step of the physics since the last one.
        let mut pairs = HashSet::new();
        let is_newest = |state: &ClassicContact| {
            let mut pair = [state.collision1_name.clone(), state.collision2_name.clone()];
            pair.sort();
            pairs.insert(pair)
        };
        let states = message.states.into_iter().rev().filter(is_newest);
        Ok(GazeboContacts {
            header,
            contacts: states.map(restate).collect(),
        })
    }
}
