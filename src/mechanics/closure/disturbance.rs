//! The disturbance margin: the depth of the origin in the load plus all that the contacts exert.

use super::budget::{Budget, ONE_PERCENT, PROMISED_SHARE};
use super::tracker::{Demand, Tracker};
use crate::mechanics::equilibrium::ceilings;
use crate::mechanics::geometry::{Depth, Vec6};
use crate::mechanics::model::{Model, WrenchSet};

/// The smallest wrench that breaks the grasp when added to `load`; it points against the
/// result's direction. `limits` are finite. The search ends once the margin is `enough`.
/// `trackers` get one for each ceiling on the limits.
pub fn disturbance(
    model: &Model,
    limits: &[f64],
    load: Vec6,
    enough: f64,
    demand: Demand,
    trackers: &mut Vec<Tracker>,
    budget: Budget,
) -> Depth {
    let load_size = load.careful_norm();
    let mut best = Depth::default();
    let first = modest_ceiling(limits, load_size).filter(|_| demand != Demand::Value);
    for (level, ceiling) in first
        .into_iter()
        .chain(ceilings(limits, load_size))
        .enumerate()
    {
        // Working near 1 keeps squares in range, whatever the unit of force.
        let unit = limits
            .iter()
            .fold(load_size, |most, limit| limit.min(ceiling).max(most));
        let unit = unit.max(f64::MIN_POSITIVE);
        let lowered: Vec<f64> = limits
            .iter()
            .map(|limit| limit.min(ceiling) / unit)
            .collect();
        let termination = budget.termination(ONE_PERCENT, enough / unit);
        let demand = match demand {
            Demand::Over(threshold) => Demand::Over(threshold / unit),
            other => other,
        };
        if trackers.len() == level {
            trackers.push(Tracker::default());
        }
        let set = WrenchSet::sum(model, &lowered, load * (1.0 / unit));
        let found = trackers[level].depth(set, termination, demand);
        let contacts = model
            .contacts
            .iter()
            .zip(limits)
            .filter(|(_, limit)| **limit > ceiling);
        let held_back = contacts.map(|(contact, limit)| {
            let resistance = model.resistance(contact, &[found.direction]);
            if resistance > model.precision() {
                resistance * (limit - ceiling)
            } else {
                0.0
            }
        });
        let upper = found.upper * unit + held_back.sum::<f64>();
        best.lower = best.lower.max(found.lower * unit);
        if upper < best.upper && upper >= best.lower {
            best.upper = upper;
            best.direction = found.direction;
        }
        best.converged = best.lower >= enough || best.lower >= PROMISED_SHARE * best.upper;
        let is_held_back =
            demand != Demand::Value && upper * (1.0 - ONE_PERCENT) > found.upper * unit;
        if best.converged || !(found.converged || is_held_back) {
            break;
        }
    }
    best
}

/// A ceiling at about what one side of the grasp pushes with, if some limit is far over it. A palm
/// seldom needs more, and each newton of its limit makes the bounds more sensitive to its motion.
fn modest_ceiling(limits: &[f64], load_size: f64) -> Option<f64> {
    let mut sorted = limits.to_vec();
    sorted.sort_by(f64::total_cmp);
    let median = *sorted.get(limits.len().checked_sub(1)? / 2)?;
    let ceiling = 2.0 * (median + load_size) + 0.25 * median * limits.len() as f64;
    (ceiling > 0.0 && 2.0 * ceiling < *sorted.last()?).then_some(ceiling)
}
