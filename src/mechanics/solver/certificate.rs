//! Checks what a solver found: forces prove that a load is balanced, and twists that no larger is.

use super::Load;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Local, Model};

/// The share by which the size that the forces prove may miss the bound that the twists prove.
pub const GAP: f64 = 2e-5;

/// No larger load is balanced: the contacts could not match its power along `twists`.
pub fn upper_bound(model: &Model, limits: &[f64], load: &Load, twists: &[Vec6]) -> f64 {
    let contacts = model.contacts.iter().zip(limits);
    let supply: f64 = contacts
        .map(|(contact, limit)| limit * model.resistance(contact, twists).max(0.0))
        .sum();
    let demand = load.demand(twists);
    if demand > 0.0 && demand.is_finite() {
        supply / demand
    } else {
        f64::INFINITY
    }
}

/// Whether admissible `forces` balance every body under a load of this `size`,
/// and how much force each carries.
pub fn check_balance(model: &Model, load: &Load, size: f64, forces: &[Local]) -> (bool, Vec<f64>) {
    let mut nets: Vec<Vec6> = load.directions.iter().map(|load| *load * size).collect();
    let own_loads: Vec<f64> = nets.iter().map(Vec6::norm).collect();
    let mut carried = own_loads.clone();
    for (contact, force) in model.contacts.iter().zip(forces) {
        for (body, basis) in contact.sides() {
            let wrench = basis.wrench(force);
            nets[body] += wrench;
            carried[body] += wrench.norm();
        }
    }
    let balanced = (0..nets.len()).all(|body| {
        let own = if load.directions[body] == Vec6::ZERO {
            1e-2 * size
        } else {
            own_loads[body]
        };
        let allowed = (1e-6 + load.tolerance) * own + 1e-8 * carried[body];
        nets[body].norm() <= allowed.min(1e-4 * size)
    });
    (balanced, carried)
}
