//! The load capacity of one body: where the load's ray leaves the set of wrenches that the
//! contacts can exert.

use super::Load;
use super::capacity::{Capacity, floor};
use super::wolfe::cast;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Model, ScaledContact};

/// `limits` are at most 1. `None` if the cast stalls.
pub fn capacity(model: &Model, limits: &[f64], load: &Load) -> Option<Capacity> {
    let support = |direction: &Vec6| model.sum_support(limits, direction);
    let (ray, size) = (-load.directions[0], model.sum_size(limits));
    let hit = cast(support, ray, size, load.tolerance, floor(model, limits))?;
    let force = |(contact, limit): (&ScaledContact, &f64)| {
        let mut force = [0.0; 4];
        for (direction, weight) in &hit.mix {
            let (edge, power) = model.best_edge(contact.basis.powers(direction));
            if power > 0.0 {
                force = std::array::from_fn(|part| force[part] + edge[part] * weight * limit);
            }
        }
        force
    };
    let forces = if hit.distance > 0.0 {
        model.contacts.iter().zip(limits).map(force).collect()
    } else {
        Vec::new()
    };
    Some(Capacity {
        size: hit.distance,
        forces,
        twists: vec![hit.normal],
        work: 0.0,
    })
}
