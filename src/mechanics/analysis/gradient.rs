//! The gradient of the signed epsilon for the contacts' positions and normals.
//!
//! Epsilon is `u . w`, where `w` is the point of the hull's boundary that is nearest the origin and
//! `u` the outward normal there. By the envelope theorem, neither `u` nor the edges' shares of `w`
//! need be differentiated: only the edges themselves.

use nalgebra::Vector3;

use super::signed::least_reach;
use crate::mechanics::Bounds;
use crate::mechanics::closure;
use crate::mechanics::geometry::{Polytope, Span, Vec6};
use crate::mechanics::model::{
    Contact, ContactForce, Invalid, Local, Model, Scene, Twist, Wrench, WrenchSet,
};
use crate::mechanics::solver::Nearest;

/// Distances that differ by less than this are a tie. It is the accuracy promised for epsilon.
const TIE: f64 = 1e-6;

pub struct EpsilonGradient {
    pub epsilon: Bounds,
    /// For each contact's position.
    pub positions: Vec<Vector3<f64>>,
    /// For each contact's unit normal, and so across it.
    pub normals: Vec<Vector3<f64>>,
    /// Epsilon may have a kink here, and then this is one of its subgradients, in Clarke's sense.
    pub is_tied: bool,
}

/// For a spatial grasp with pyramids. A contact's `tangent` stays fixed as its normal turns, and a
/// default centre and length follow the positions. `None` if no solver could tell.
pub fn epsilon_gradient(scene: &Scene) -> Result<Option<EpsilonGradient>, Invalid> {
    scene.validate_grasp()?;
    let model = Model::in_margin_frame(scene);
    if model.section.is_ball() {
        let cause = "the gradient needs a pyramid in space: an inner or an outer cone";
        return Err(Invalid::new("cone.fit", cause));
    }
    let (epsilon, direction) = least_reach(scene);
    let forces = nearest_mix(&model, epsilon.lower, direction).filter(|_| epsilon.converged);
    Ok(forces.map(|forces| {
        let forces = model.contact_forces(&forces);
        let frame = &model.frames[0];
        let twist = frame.twist(&direction);
        let normals = scene.contacts.iter().zip(&forces).map(|(contact, force)| {
            normal_gradient(
                contact,
                force,
                &twist.moved(&frame.center, &contact.position),
            )
        });
        EpsilonGradient {
            epsilon,
            positions: position_gradients(scene, &model, &forces, &twist),
            normals: normals.collect(),
            is_tied: has_rival_facet(&model, epsilon.lower, direction)
                || has_rival_mix(&model, epsilon.lower, direction),
        }
    }))
}

/// What each contact gives to the boundary's point `reach * direction`.
fn nearest_mix(model: &Model, reach: f64, direction: Vec6) -> Option<Vec<Local>> {
    let mut forces = vec![[0.0; 4]; model.contacts.len()];
    if forces.is_empty() {
        return Some(forces);
    }
    let hull = WrenchSet::hull(model);
    // That point is the hull's nearest to any that lies straight out from it.
    let outside = direction * (reach + hull.size());
    let nearest = Nearest::find(|way| hull.support(way), outside, hull.convex().zero())?;
    let mut edges = Vec::new();
    for (way, weight) in nearest.mix() {
        edges.clear();
        hull.push_edges(&way, &mut edges);
        for (force, edge) in forces.iter_mut().zip(&edges) {
            *force = std::array::from_fn(|part| force[part] + weight * edge[part]);
        }
    }
    Some(forces)
}

fn wrench_at(contact: &Contact, exerted: &ContactForce) -> Wrench {
    Wrench {
        force: exerted.force,
        torque: contact.normal.into_inner() * exerted.torque,
    }
}

/// Of the power of `forces` on the centre's `twist`, whose angular part is over the length.
fn position_gradients(
    scene: &Scene,
    model: &Model,
    forces: &[ContactForce],
    twist: &Twist,
) -> Vec<Vector3<f64>> {
    let frame = &model.frames[0];
    let net = (scene.contacts.iter().zip(forces))
        .map(|(contact, force)| wrench_at(contact, force).moved(&contact.position, &frame.center))
        .fold(Wrench::default(), |sum, wrench| sum + wrench);
    let through_center = match scene.center {
        Some(_) => Vector3::zeros(),
        None => twist.angular.cross(&net.force) / forces.len() as f64,
    };
    let per_length = match scene.length {
        Some(_) => 0.0,
        None => -twist.angular.dot(&net.torque) / frame.length,
    };
    let total = |(exerted, lengthening): (&ContactForce, Vector3<f64>)| {
        exerted.force.cross(&twist.angular) + through_center + lengthening * per_length
    };
    let lengthenings = frame.length_gradient(&scene.contacts);
    forces.iter().zip(lengthenings).map(total).collect()
}

/// Of the power of a force that turns with the contact's axes, on the `twist` at the contact.
fn normal_gradient(contact: &Contact, exerted: &ContactForce, twist: &Twist) -> Vector3<f64> {
    let normal = contact.normal.into_inner();
    let wrench = wrench_at(contact, exerted);
    let per_turn = wrench.force.cross(&twist.linear) + wrench.torque.cross(&twist.angular);
    // Tilting along t2 also spins the axes about the normal, to keep t1 in the tangent's plane.
    let [first, second] = contact.tangents();
    let usable = contact.tangent.filter(|way| contact.across(way).is_some());
    let tangent = usable.unwrap_or_else(|| contact.default_tangent());
    let spin = second * (-tangent.dot(&normal) / tangent.dot(&first));
    per_turn.cross(&normal) + spin * per_turn.dot(&normal)
}

/// Whether another direction is as weak. Outside the hull there is only one.
fn has_rival_facet(model: &Model, reach: f64, direction: Vec6) -> bool {
    if reach <= 0.0 {
        return reach == 0.0;
    }
    // Moving the hull along a facet's normal takes that facet further away than any other.
    let mut moved = model.clone();
    for contact in &mut moved.contacts {
        contact.basis.0[0] += direction * TIE;
    }
    let depth = Polytope::borrow(|polytope| closure::epsilon(&moved, polytope));
    (depth.direction - direction).norm() > TIE
}

/// Whether the contacts could share the nearest point in another way: whether the faces that they
/// have in its plane are affinely dependent.
fn has_rival_mix(model: &Model, reach: f64, direction: Vec6) -> bool {
    // Lifted off the origin, points of the plane are affinely dependent if they are linearly so.
    let lift = |edge: Vec6| edge + direction * (1.0 - edge.dot(&direction));
    let least_height = model.precision();
    let mut all_faces = Span::default();
    model.contacts.iter().any(|contact| {
        let mut face = Span::default();
        let corners = model.section.corners();
        corners
            .map(|[x, y, z]| contact.basis.wrench(&[1.0, x, y, z]))
            .filter(|edge| edge.dot(&direction) >= reach - least_height)
            .map(lift)
            .any(|edge| face.push(edge, least_height) && !all_faces.push(edge, least_height))
    })
}
