//! Contact forces that are well inside their cones.

use nalgebra::{Matrix6, Vector6};

use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Local, Model, gauge, scaled};
use crate::mechanics::solver::{Load, load_capacity};

/// Forces on one body that cancel, are strictly inside the cones of the contacts with a positive
/// limit, and reach one of those limits. `None` if there are none.
///
/// It pushes along every normal, and has the contacts balance that push.
pub fn squeeze(model: &Model, limits: &[f64]) -> Option<Vec<Local>> {
    let push = model.contacts.iter().zip(limits);
    let push = push.fold(Vec6::ZERO, |sum, (contact, &limit)| {
        sum + contact.basis.0[0] * limit
    });
    let load = Load::new(model, vec![push], 1e-13 * model.sum_size(limits));
    let mut forces = vec![[0.0; 4]; limits.len()];
    if load.size > 0.0 {
        let reply = load_capacity(model, limits, &load)
            .ok()
            .filter(|reply| reply.size > 0.0)?;
        forces = scaled(&reply.forces, load.size / reply.size);
    }
    let mut excess = 0.0_f64;
    for (force, &limit) in forces
        .iter_mut()
        .zip(limits)
        .filter(|(_, limit)| **limit > 0.0)
    {
        force[0] += limit;
        excess = excess.max(force[0] / limit);
    }
    (excess > 0.0).then(|| scaled(&forces, 1.0 / excess))
}

/// Adds as much squeeze as the limits leave room for.
pub fn tighten(model: &Model, limits: &[f64], forces: &mut [Local]) {
    let highest = limits
        .iter()
        .copied()
        .filter(|limit| limit.is_finite())
        .fold(0.0, f64::max);
    let finite: Vec<f64> = limits.iter().map(|limit| limit.min(highest)).collect();
    let Some(squeeze) = squeeze(model, &finite) else {
        return;
    };
    let rooms = forces.iter().zip(&squeeze).zip(limits);
    let rooms = rooms.map(|((force, squeeze), limit)| (limit - force[0]) / squeeze[0]);
    let amount = rooms.fold(f64::INFINITY, f64::min).max(0.0);
    if amount.is_finite() {
        for (force, squeeze) in forces.iter_mut().zip(squeeze) {
            *force = std::array::from_fn(|part| force[part] + amount * squeeze[part]);
        }
    }
}

/// Removes friction on one body that only works against other friction, as far as that leaves
/// the contact nearest to slip no nearer. The normal forces and the net wrench stay.
pub fn relax(model: &Model, forces: &mut [Local]) {
    let Some(least) = least_friction(model, forces) else {
        return;
    };
    let faces: Vec<_> = model
        .contacts
        .iter()
        .map(|contact| model.section.faces(contact.basis.used()))
        .collect();
    let blend = |share: f64, from: &Local, to: &Local| -> Local {
        std::array::from_fn(|part| from[part] + share * (to[part] - from[part]))
    };
    let worst_use = |share: f64| {
        let uses = forces
            .iter()
            .zip(&least)
            .zip(&faces)
            .map(|((from, to), faces)| {
                let [normal, x, y, z] = blend(share, from, to);
                gauge(faces.as_deref(), [x, y, z]) / normal
            });
        uses.fold(0.0, f64::max)
    };
    let before = worst_use(0.0).min(1.0);
    if let Some(share) = [1.0, 0.5, 0.25]
        .into_iter()
        .find(|&share| worst_use(share) <= before)
    {
        for (force, least) in forces.iter_mut().zip(&least) {
            *force = blend(share, force, least);
        }
    }
}

/// The friction of the same net wrench whose squares, each over its normal force, sum to least.
fn least_friction(model: &Model, forces: &[Local]) -> Option<Vec<Local>> {
    let net = |forces: &[Local]| {
        let wrenches = model
            .contacts
            .iter()
            .zip(forces)
            .map(|(contact, force)| contact.basis.wrench(force));
        wrenches.fold(Vec6::ZERO, |sum, wrench| sum + wrench)
    };
    let mut stiffness = Matrix6::zeros();
    for (contact, force) in model.contacts.iter().zip(forces) {
        for axis in contact.basis.0[1..]
            .iter()
            .map(|axis| Vector6::from(axis.0))
        {
            stiffness.syger(force[0], &axis, &axis, 1.0);
        }
    }
    // The ridge stands in for the directions that no friction reaches; a second pass undoes it.
    let factors = (stiffness + Matrix6::identity() * (1e-10 * stiffness.trace())).cholesky()?;
    let target = net(forces);
    let mut least: Vec<Local> = forces
        .iter()
        .map(|force| [force[0], 0.0, 0.0, 0.0])
        .collect();
    for _ in 0..2 {
        let creep = Vec6(
            factors
                .solve(&Vector6::from((target - net(&least)).0))
                .into(),
        );
        for (contact, force) in model.contacts.iter().zip(&mut least) {
            let powers = contact.basis.powers(&creep);
            (1..4).for_each(|part| force[part] += force[0] * powers[part]);
        }
    }
    let total: f64 = forces.iter().map(|force| force[0]).sum();
    ((net(&least) - target).norm() <= 1e-12 * total).then_some(least)
}
