//! Turns the impulses of Gazebo's bullet-featherstone engine into forces.
//!
//! Before gz-physics 7.7, 8.4 and 9.2, it sends each point's normal impulse as x, y and z alike.

use nalgebra::Vector3;

use crate::sensing::messages::{GazeboContact, GazeboContacts, GazeboWrench, Triple};
use crate::sensing::{Rejection, Time, seconds_between};

/// Seconds. Stamps with no coarser common measure are a wall clock's: it is a hundredth of
/// Gazebo's default step, and ten ticks of a microsecond clock.
const LEAST_STEP: f64 = 1e-5;

/// Finds the length of a physics step from the stamps of the contacts.
#[derive(Default)]
pub struct PhysicsStep {
    last_stamp: Option<Time>,
    /// The greatest common divisor of their intervals. Lost messages can only make it too long,
    /// which understates the forces.
    divisor: Time,
    has_advised: bool,
}

impl PhysicsStep {
    /// `None` for the first stamp. After a silence of `timeout`, the step may be another.
    fn seconds(&mut self, stamp: Time, timeout: f64) -> Option<f64> {
        let last = self.last_stamp.replace(stamp)?;
        if self.divisor != 0 && !(0.0..=timeout).contains(&seconds_between(last, stamp)) {
            self.divisor = 0;
            return None;
        }
        let mut other = stamp.abs_diff(last) as Time;
        while other != 0 {
            (self.divisor, other) = (other, self.divisor % other);
        }
        Some(seconds_between(0, self.divisor))
    }

    /// Leaves a message of forces as it is.
    pub fn restate(
        &mut self,
        message: &mut GazeboContacts,
        stated: Option<f64>,
        timeout: f64,
    ) -> Result<(), Rejection> {
        let found = self.seconds(message.header.stamp(), timeout);
        if !holds_impulses(&message.contacts) {
            return Ok(());
        }
        let step = stated.or(found).ok_or(Rejection::Unrelated)?;
        if stated.is_none() && step < LEAST_STEP {
            return Err(Rejection::invalid(
                "it sends impulses, and its stamps do not show the physics step; \
                 set step_size to the world's max_step_size",
            ));
        }
        if !std::mem::replace(&mut self.has_advised, true) {
            tracing::warn!(
                "these contacts are bullet-featherstone's, whose friction is the product of the \
                 surfaces' or less; check mu against docs/gazebo.md"
            );
        }
        for contact in &mut message.contacts {
            if contact.normals.len() != contact.wrenches.len() {
                contact.wrenches.clear();
            }
            for (wrench, normal) in contact.wrenches.iter_mut().zip(&contact.normals) {
                let force = Vector3::from(*normal) * wrench.force()[0] / step;
                wrench.body_1_wrench.force = force.into();
            }
        }
        Ok(())
    }
}

/// A push along a diagonal of the world is alike on all axes too. There, a force is the safe guess.
fn holds_impulses(contacts: &[GazeboContact]) -> bool {
    let is_diagonal = |[x, y, z]: &Triple| x == y && y == z;
    let wrenches = contacts.iter().flat_map(|contact| &contact.wrenches);
    let mut forces = wrenches.map(GazeboWrench::force);
    let mut normals = contacts.iter().flat_map(|contact| &contact.normals);
    forces.clone().any(|[x, ..]| *x != 0.0) && forces.all(is_diagonal) && !normals.all(is_diagonal)
}
