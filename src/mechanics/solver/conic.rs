//! Believes Clarabel only as far as its forces and twists check out, and otherwise tries again
//! with other scaling.

use super::Load;
use super::capacity::{Capacity, Undecided, floor};
use super::program::{Conditioning, Iterate, solve};
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Model, gauge};

/// One for each try. The second try only rescales the bodies; the third takes Clarabel's default.
const REGULARIZATIONS: [f64; 4] = [1e-10, 1e-10, 1e-8, 1e-13];
/// The share by which the size that the forces prove may miss the bound that the twists prove.
const GAP: f64 = 2e-5;
/// Past this work, in rough nanoseconds, no further try starts.
const MAX_WORK: f64 = 3e10;

/// `limits` are at most 1.
pub fn capacity(model: &Model, limits: &[f64], load: &Load) -> Result<Capacity, Undecided> {
    let mut body_scales = vec![1.0; model.frames.len()];
    let mut work = 0.0;
    let mut bound: Option<(f64, Vec<Vec6>)> = None;
    for regularization in REGULARIZATIONS {
        let conditioning = Conditioning {
            body_scales,
            regularization,
        };
        let mut iterate = solve(model, limits, load, &conditioning)?;
        work += iterate.work;
        let proven = upper_bound(model, limits, load, &iterate.twists);
        let earlier = bound.take().filter(|(upper, _)| *upper < proven);
        let (upper, twists) = earlier.unwrap_or_else(|| (proven, iterate.twists.clone()));
        if upper <= floor(model, &[1.0]) {
            return Ok(Capacity {
                size: 0.0,
                forces: Vec::new(),
                twists,
                work,
            });
        }
        make_admissible(model, limits, &mut iterate);
        let (balanced, carried) = check_balance(model, load, &iterate);
        if balanced && (iterate.size / upper - 1.0).abs() <= GAP {
            return Ok(Capacity {
                size: iterate.size,
                forces: iterate.forces,
                twists,
                work,
            });
        }
        if work > MAX_WORK {
            break;
        }
        // A light body's balance is lost beside a heavy one's until each has its own scale.
        let heaviest = carried.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        body_scales = carried
            .iter()
            .map(|force| (force / heaviest).max(1e-12))
            .collect();
        bound = Some((upper, twists));
    }
    Err(Undecided)
}

/// No larger load is balanced: the contacts could not match its power along `twists`.
fn upper_bound(model: &Model, limits: &[f64], load: &Load, twists: &[Vec6]) -> f64 {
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

fn make_admissible(model: &Model, limits: &[f64], iterate: &mut Iterate) {
    for ((contact, &limit), force) in model.contacts.iter().zip(limits).zip(&mut iterate.forces) {
        let [normal, x, y, z] = *force;
        let normal = normal.max(0.0).min(limit);
        let needed = gauge(
            model.section.faces(contact.basis.used()).as_deref(),
            [x, y, z],
        );
        let shrink = if needed > normal {
            normal / needed
        } else {
            1.0
        };
        *force = [normal, x * shrink, y * shrink, z * shrink];
    }
}

/// Whether every body is balanced, and how much force each carries.
fn check_balance(model: &Model, load: &Load, iterate: &Iterate) -> (bool, Vec<f64>) {
    let mut nets: Vec<Vec6> = load
        .directions
        .iter()
        .map(|load| *load * iterate.size)
        .collect();
    let own_loads: Vec<f64> = nets.iter().map(Vec6::norm).collect();
    let mut carried = own_loads.clone();
    for (contact, force) in model.contacts.iter().zip(&iterate.forces) {
        for (body, basis) in contact.sides() {
            let wrench = basis.wrench(force);
            nets[body] += wrench;
            carried[body] += wrench.norm();
        }
    }
    let balanced = (0..nets.len()).all(|body| {
        let own = if load.directions[body] == Vec6::ZERO {
            1e-2 * iterate.size
        } else {
            own_loads[body]
        };
        let allowed = (1e-6 + load.tolerance) * own + 1e-8 * carried[body];
        nets[body].norm() <= allowed.min(1e-4 * iterate.size)
    });
    (balanced, carried)
}
