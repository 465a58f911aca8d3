//! Epsilon continued below zero: the least, over all unit directions, of how far the hull of the
//! edges reaches. That is the origin's depth in the hull, or minus its distance from it.

use crate::mechanics::Bounds;
use crate::mechanics::closure::{self, Budget, closure_depth, depths};
use crate::mechanics::geometry::{Polytope, Vec6};
use crate::mechanics::model::{Invalid, Model, Scene, WrenchSet};
use crate::mechanics::solver::Nearest;

/// [`super::epsilon`] where there is closure, and otherwise minus the distance from the origin to
/// the hull. Minus infinity without contacts.
pub fn signed_epsilon(scene: &Scene) -> Result<Bounds, Invalid> {
    scene.validate_grasp()?;
    Ok(least_reach(scene).0)
}

/// The signed epsilon of a valid grasp, and the unit direction that gives it in the margins' frame.
pub(super) fn least_reach(scene: &Scene) -> (Bounds, Vec6) {
    let bounds = |lower, upper, converged| Bounds {
        lower,
        upper,
        converged,
    };
    if scene.contacts.is_empty() {
        return (bounds(-f64::INFINITY, -f64::INFINITY, true), Vec6::ZERO);
    }
    let natural = Model::of_scene(scene, scene.cone);
    let (_, depth) = Polytope::borrow(|polytope| {
        depths(
            scene,
            &natural,
            polytope,
            Budget::THOROUGH,
            closure::epsilon,
        )
    });
    if depth.lower > 0.0 {
        let found = bounds(depth.lower, depth.upper, depth.converged);
        return (found, depth.direction);
    }
    let model = Model::in_margin_frame(scene);
    let hull = WrenchSet::hull(&model);
    let zero = hull.convex().zero();
    let Some(nearest) = Nearest::find(|way| hull.support(way), Vec6::ZERO, zero) else {
        return (bounds(-hull.size(), depth.upper, false), Vec6::ZERO);
    };
    let distance = nearest.miss().norm();
    if distance > zero {
        return (bounds(-distance, -distance, true), nearest.miss().unit());
    }
    // The origin is on the boundary, as it is all over a flat hull.
    let boundary = Polytope::borrow(|polytope| closure_depth(&model, polytope, Budget::THOROUGH));
    (
        bounds(0.0, depth.upper, depth.converged),
        boundary.direction,
    )
}
