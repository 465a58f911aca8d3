//! The load capacity of one body: where the load's ray leaves the set of wrenches that the
//! contacts can exert.

use super::Load;
use super::capacity::{Capacity, floor};
use super::wolfe::cast;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Model, WrenchSet};

/// `limits` are at most 1. `None` if the cast stalls.
pub fn capacity(model: &Model, limits: &[f64], load: &Load) -> Option<Capacity> {
    let set = WrenchSet::sum(model, limits, Vec6::ZERO);
    let support = |direction: &Vec6| set.support(direction);
    let hit = cast(
        support,
        -load.directions[0],
        set.size(),
        load.tolerance,
        floor(model, limits),
    )?;
    let mut forces = vec![[0.0; 4]; if hit.distance > 0.0 { limits.len() } else { 0 }];
    let mut edges = Vec::with_capacity(limits.len());
    for (direction, weight) in &hit.mix {
        edges.clear();
        set.push_edges(direction, &mut edges);
        for ((force, edge), limit) in forces.iter_mut().zip(&edges).zip(limits) {
            *force = std::array::from_fn(|part| force[part] + edge[part] * weight * limit);
        }
    }
    Some(Capacity {
        size: hit.distance,
        forces,
        twists: vec![hit.normal],
        work: 0.0,
    })
}
