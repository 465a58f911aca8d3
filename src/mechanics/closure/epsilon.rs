//! Closure and epsilon of one body: the depth of the origin in the hull of the edges.

use super::budget::{Budget, ONE_PERCENT};
use crate::mechanics::equilibrium::squeeze;
use crate::mechanics::geometry::{ConvexSet, Depth, Polytope, Termination, Vec6};
use crate::mechanics::model::{Model, Scene};
use crate::mechanics::solver::Undecided;

fn hull_depth(model: &Model, polytope: &mut Polytope, termination: Termination) -> Depth {
    let set = ConvexSet {
        support: |direction: &Vec6| model.hull_support(direction),
        cost: model.support_cost(),
        planar: model.planar,
        size: model
            .contacts
            .iter()
            .map(|contact| contact.basis.size())
            .fold(0.0, f64::max),
        precision: model.precision(),
    };
    polytope.depth(&set, termination)
}

/// The Ferrari-Canny radius in the model's frame.
pub fn epsilon(model: &Model, polytope: &mut Polytope, budget: Budget) -> Depth {
    let gap = if model.is_round() { ONE_PERCENT } else { 1e-8 };
    hull_depth(model, polytope, budget.termination(gap, f64::INFINITY))
}

/// Just enough of epsilon to tell whether it is positive.
pub fn closure_depth(model: &Model, polytope: &mut Polytope, budget: Budget) -> Depth {
    hull_depth(
        model,
        polytope,
        Termination {
            polish: 0,
            ..budget.termination(1.0, 0.0)
        },
    )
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
) -> (Depth, Depth) {
    if scene.center.is_none() && scene.length.is_none() {
        let depth = epsilon(model, polytope, budget);
        return (depth, depth);
    }
    let natural = closure_depth(model, polytope, budget);
    if natural.upper == 0.0 {
        return (natural, natural);
    }
    (
        natural,
        epsilon(&Model::in_margin_frame(scene), polytope, budget),
    )
}
