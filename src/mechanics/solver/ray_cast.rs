//! The load capacity of one body: where the load's ray leaves the set of wrenches that the
//! contacts can exert.

use super::Load;
use super::capacity::{Capacity, floor};
use super::newton::{Estimate, refine};
use super::wolfe::cast;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Model, WrenchSet};

/// The share of the load that Wolfe's method leaves unbalanced before Newton's is tried, and
/// tried again.
const ROUGH_TOLERANCES: [f64; 2] = [5e-2, 1e-4];
/// Smaller capacities come from cones that squeeze along their very edges, where a small
/// imbalance no longer shows a small error.
const LEAST_REFINED: f64 = 1e-3;
/// Newton's steps slow with each contact and Wolfe's hardly do. They break even at about 25.
const MAX_REFINED_CONTACTS: usize = 16;

/// `limits` are at most 1. `None` if the cast stalls.
pub fn capacity(model: &Model, limits: &[f64], load: &Load) -> Option<Capacity> {
    let is_worth_it = model.is_round() && limits.len() <= MAX_REFINED_CONTACTS;
    cast_and_refine(model, limits, load, is_worth_it)
}

pub fn cast_and_refine(
    model: &Model,
    limits: &[f64],
    load: &Load,
    uses_newton: bool,
) -> Option<Capacity> {
    let set = WrenchSet::sum(model, limits, Vec6::ZERO);
    let ray = -load.directions[0];
    let estimate = |tolerance| {
        let hit = cast(
            |direction| set.support(direction),
            ray,
            set.size(),
            tolerance,
            floor(model, limits),
        )?;
        let mut shares = vec![[0.0; 4]; if hit.distance > 0.0 { limits.len() } else { 0 }];
        let mut edges = Vec::with_capacity(limits.len() + 3);
        for (direction, weight) in &hit.mix {
            edges.clear();
            set.push_edges(direction, &mut edges);
            for (share, edge) in shares.iter_mut().zip(&edges) {
                *share = std::array::from_fn(|part| share[part] + edge[part] * weight);
            }
        }
        Some(Estimate {
            size: hit.distance,
            shares,
            twist: hit.normal,
        })
    };
    let rough = ROUGH_TOLERANCES.into_iter().filter(|_| uses_newton);
    let is_large = |estimate: &Estimate| estimate.size > LEAST_REFINED;
    let refined = rough
        .map_while(|tolerance| estimate(tolerance).filter(is_large))
        .find_map(|start| refine(model, limits, ray, load.tolerance, start).filter(is_large));
    let found = refined.or_else(|| estimate(load.tolerance))?;
    let forces = found.shares.iter().zip(limits);
    Some(Capacity {
        size: found.size,
        forces: forces
            .map(|(share, limit)| share.map(|part| part * limit))
            .collect(),
        twists: vec![found.twist.unit()],
        work: 0.0,
    })
}
