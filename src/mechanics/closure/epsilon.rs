//! Closure and epsilon of one body: the depth of the origin in the hull of the edges.

use super::budget::{Budget, ONE_PERCENT};
use super::search::MarginSearch;
use super::tracker::{Demand, Tracker};
use crate::mechanics::equilibrium::squeeze;
use crate::mechanics::geometry::{Depth, Polytope, Termination};
use crate::mechanics::model::{Model, Scene, WrenchSet};
use crate::mechanics::solver::Undecided;

/// The gap for pyramids, a hundredth of the 1e-6 that is promised.
const EXACT_GAP: f64 = 1e-8;

fn termination(model: &Model, budget: Budget) -> Termination {
    let gap = if model.is_round() {
        ONE_PERCENT
    } else {
        EXACT_GAP
    };
    budget.termination(gap, f64::INFINITY)
}

/// The Ferrari-Canny radius in the model's frame.
pub fn epsilon(model: &Model, polytope: &mut Polytope) -> Depth {
    MarginSearch::run(
        &WrenchSet::hull(model),
        polytope,
        termination(model, Budget::THOROUGH),
    )
}

/// The same on one cycle of many.
pub fn live_epsilon(model: &Model, tracker: &mut Tracker, demand: Demand, budget: Budget) -> Depth {
    tracker.depth(WrenchSet::hull(model), termination(model, budget), demand)
}

/// Just enough of epsilon to tell whether it is positive.
pub fn closure_depth(model: &Model, polytope: &mut Polytope, budget: Budget) -> Depth {
    let termination = Termination {
        polish: 0,
        ..budget.termination(1.0, 0.0)
    };
    MarginSearch::run(&WrenchSet::hull(model), polytope, termination)
}

/// The verdict on closure, given the model's epsilon.
pub fn is_closed(model: &Model, epsilon: &Depth) -> Result<bool, Undecided> {
    if epsilon.lower > 0.0 || epsilon.upper == 0.0 {
        return Ok(epsilon.lower > 0.0);
    }
    // The search ran out of work, but it had found full rank, so a squeeze is proof.
    squeeze(model, &vec![1.0; model.contacts.len()])
        .map(|_| true)
        .ok_or(Undecided)
}

/// Epsilon in the contacts' own frame, which decides closure whatever centre and length the
/// scene chose, and epsilon in the scene's frame.
pub fn depths(
    scene: &Scene,
    model: &Model,
    polytope: &mut Polytope,
    budget: Budget,
    epsilon: impl FnOnce(&Model, &mut Polytope) -> Depth,
) -> (Depth, Depth) {
    if scene.center.is_none() && scene.length.is_none() {
        let depth = epsilon(model, polytope);
        return (depth, depth);
    }
    let natural = closure_depth(model, polytope, budget);
    if natural.upper == 0.0 {
        return (natural, natural);
    }
    (natural, epsilon(&Model::in_margin_frame(scene), polytope))
}
