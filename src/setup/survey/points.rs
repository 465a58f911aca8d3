//! Reduces contact points to what friction is measured from: their pressure and their shear.

use nalgebra::Vector3;

use crate::mechanics::Wrench;
use crate::sensing::messages::{ClassicContacts, ContactArray, GazeboContacts, Triple};

/// The sum of the points' shear along x, and of their pressure along z.
fn pressure_and_shear<'a>(points: impl Iterator<Item = (&'a Triple, &'a Triple)>) -> Wrench {
    let mut total = Wrench::default();
    for (normal, force) in points {
        let normal = Vector3::from(*normal).normalize();
        let force = Vector3::from(*force);
        if force.dot(&normal).is_finite() {
            total.force.x += force.cross(&normal).norm();
            total.force.z += force.dot(&normal).abs();
        }
    }
    total
}

pub fn of_array(array: &ContactArray) -> Wrench {
    let measured = array.contacts.iter().filter(|contact| contact.has_wrench);
    pressure_and_shear(measured.map(|contact| (&contact.normal, &contact.wrench.force)))
}

/// For each collision of each contact.
pub fn of_gazebo(message: &GazeboContacts) -> Vec<(String, Wrench)> {
    let mut collisions = Vec::new();
    for contact in &message.contacts {
        let forces = contact.wrenches.iter().map(|wrench| wrench.force());
        let total = pressure_and_shear(contact.normals.iter().zip(forces));
        for collision in [&contact.collision1, &contact.collision2] {
            collisions.push((collision.name.clone(), total));
        }
    }
    collisions
}

/// The same. The forces are along a link's axes and the normals along the world's, so the whole
/// force counts as pressure. Only the first collision's is known.
pub fn of_classic(message: &ClassicContacts) -> Vec<(String, Wrench)> {
    let mut collisions = Vec::new();
    for state in &message.states {
        let force = &state.total_wrench.force;
        let total = pressure_and_shear([(force, force)].into_iter());
        collisions.push((state.collision1_name.clone(), total));
        collisions.push((state.collision2_name.clone(), Wrench::default()));
    }
    collisions
}
