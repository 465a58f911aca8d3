//! The disturbance margin: the depth of the origin in the load plus all that the contacts exert.

use super::budget::{Budget, ONE_PERCENT};
use crate::mechanics::equilibrium::ceilings;
use crate::mechanics::geometry::{ConvexSet, Depth, Polytope, Termination, Vec6};
use crate::mechanics::model::{Local, Model, Section};

/// A polytope is mended for this many times the work that built it, which bounds its size.
const LIFETIME: usize = 2;

/// The smallest wrench that breaks the grasp when added to `load`; it points against the
/// result's direction. `limits` are finite. The search ends once the margin is `enough`.
pub fn disturbance(
    model: &Model,
    limits: &[f64],
    load: Vec6,
    enough: f64,
    warm_start: &mut WarmStart,
    budget: Budget,
) -> Depth {
    let load_size = load.careful_norm();
    let mut best = Depth {
        lower: 0.0,
        upper: f64::INFINITY,
        direction: Vec6::ZERO,
        converged: false,
    };
    for ceiling in ceilings(limits, load_size) {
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
        let found = warm_start.depth(model, &lowered, load * (1.0 / unit), termination);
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
            (best.upper, best.direction) = (upper, found.direction);
        }
        best.converged = best.lower >= enough || best.lower >= 0.99 * best.upper;
        if best.converged || !found.converged {
            break;
        }
    }
    best
}

/// Follows a margin from cycle to cycle. Each vertex of its polytope is a choice of one edge at
/// each contact, so it stays a point of the set however the contacts, limits and load change.
#[derive(Debug, Default)]
pub struct WarmStart {
    polytope: Polytope,
    /// For each vertex, each contact's edge, or zero.
    choices: Vec<Vec<Local>>,
    /// The section that those edges lie in, and whether it was planar.
    cone: Option<(Section, bool)>,
    /// The work that first built the polytope.
    fresh_work: usize,
    /// Its lower bound over its upper one, at that time.
    fresh_tightness: f64,
    /// The work that may yet go into mending this polytope before a new one is due.
    credit: usize,
}

impl WarmStart {
    fn depth(
        &mut self,
        model: &Model,
        limits: &[f64],
        load: Vec6,
        termination: Termination,
    ) -> Depth {
        let set = ConvexSet {
            support: |direction: &Vec6| model.sum_support(limits, direction) + load,
            cost: model.support_cost(),
            planar: model.planar,
            size: model.sum_size(limits) + load.norm(),
            precision: model.precision(),
        };
        let cone = Some((model.section.clone(), model.planar));
        let vertices = self
            .vertices(model, limits, load)
            .filter(|_| self.cone == cone && self.credit > 0);
        let resumed = vertices.and_then(|vertices| {
            // Where a fresh search runs out of work, a little mending that gets about as far will do.
            let is_hard = self.fresh_work > termination.limit;
            let limit = if is_hard {
                termination.limit / 8
            } else {
                self.fresh_work
            };
            let depth = self.polytope.resume(
                &set,
                Termination {
                    limit,
                    ..termination
                },
                &vertices,
            )?;
            self.credit = self.credit.saturating_sub(self.polytope.work());
            let is_as_far = depth.lower >= (self.fresh_tightness - termination.gap) * depth.upper;
            (depth.converged || (is_hard && is_as_far)).then_some(depth)
        });
        let depth = resumed.unwrap_or_else(|| {
            let depth = self.polytope.depth(&set, termination);
            self.choices.clear();
            (self.cone, self.fresh_work) = (cone, self.polytope.work());
            self.fresh_tightness = depth.lower / depth.upper;
            self.credit = LIFETIME * self.fresh_work;
            depth
        });
        // Only a live budget has a next cycle.
        if termination.polish == 0 {
            self.remember(model);
        }
        depth
    }

    /// Where the remembered vertices are now; `None` if there are none for this many contacts.
    fn vertices(&self, model: &Model, limits: &[f64], load: Vec6) -> Option<Vec<Vec6>> {
        let vertex = |choice: &Vec<Local>| {
            let parts = model.contacts.iter().zip(choice).zip(limits);
            parts.fold(load, |sum, ((contact, edge), &limit)| {
                sum + contact.basis.wrench(edge) * limit
            })
        };
        (self.choices.first()?.len() == limits.len())
            .then(|| self.choices.iter().map(vertex).collect())
    }

    /// Notes the edges of the vertices that the last search added.
    fn remember(&mut self, model: &Model) {
        let directions = self.polytope.directions();
        self.choices.truncate(directions.len());
        let choose = |direction: &Vec6| {
            let edges = model
                .contacts
                .iter()
                .map(|contact| model.best_edge(contact.basis.powers(direction)));
            edges
                .map(|(edge, power)| if power > 0.0 { edge } else { [0.0; 4] })
                .collect()
        };
        self.choices
            .extend(directions[self.choices.len()..].iter().map(choose));
    }
}
