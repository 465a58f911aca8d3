//! What a friction cone admits, written again from its definition.

use std::f64::consts::{PI, TAU};

use grasp_monitor::nalgebra::Vector3;
use grasp_monitor::{Contact, ContactForce, Fit, Friction, Scene, Twist};

/// The axes of a contact's two frictions and its torque, each times its coefficient.
pub fn friction_axes(scene: &Scene, contact: &Contact) -> [Vector3<f64>; 3] {
    let Friction { mu, torsion } = contact.friction;
    if scene.planar {
        return [
            Vector3::z().cross(&contact.normal) * mu[0],
            Vector3::zeros(),
            Vector3::zeros(),
        ];
    }
    let secant = 1.0 / (PI / scene.cone.edges as f64).cos();
    let widening = match scene.cone.fit {
        Fit::Outer if torsion > 0.0 => (1.0 + secant * secant).sqrt(),
        Fit::Outer => secant,
        _ => 1.0,
    };
    let [first, second] = contact.tangents();
    [first * mu[0], second * mu[1], *contact.normal * torsion].map(|axis| axis * widening)
}

fn is_round(scene: &Scene) -> bool {
    scene.planar || scene.cone.fit == Fit::Exact
}

fn ring(scene: &Scene, phase: f64) -> impl Iterator<Item = (f64, f64)> {
    (0..scene.cone.edges)
        .map(move |edge| (TAU * (edge as f64 + phase) / scene.cone.edges as f64).sin_cos())
}

/// The most power that one newton of normal force can take from a motion at the contact.
pub fn braking(scene: &Scene, contact: &Contact, motion: &Twist) -> f64 {
    let [first, second, torsion] = friction_axes(scene, contact);
    let pull = -Vector3::new(
        first.dot(&motion.linear),
        second.dot(&motion.linear),
        torsion.dot(&motion.angular),
    );
    let on_pyramid = ring(scene, 0.0)
        .map(|(sin, cos)| pull.x * cos + pull.y * sin)
        .fold(pull.z.abs(), f64::max);
    -contact.normal.dot(&motion.linear)
        + if is_round(scene) {
            pull.norm()
        } else {
            on_pyramid
        }
}

/// The normal force that the friction in `exerted` needs.
pub fn needed(scene: &Scene, contact: &Contact, exerted: &ContactForce, rounding: f64) -> f64 {
    let axes = friction_axes(scene, contact);
    let vectors = [
        exerted.force,
        exerted.force,
        *contact.normal * exerted.torque,
    ];
    let [x, y, z] = [0, 1, 2].map(|i| {
        if axes[i] == Vector3::zeros() {
            0.0
        } else {
            axes[i].dot(&vectors[i]) / axes[i].norm_squared()
        }
    });
    let stray = exerted.force
        - contact.normal.scale(exerted.force.dot(&contact.normal))
        - axes[0] * x
        - axes[1] * y;
    if stray.norm() > rounding || (axes[2] == Vector3::zeros() && exerted.torque != 0.0) {
        return f64::INFINITY;
    }
    if is_round(scene) {
        return Vector3::new(x, y, z).norm();
    }
    let reach = |along: fn((f64, f64)) -> f64, sign: f64| {
        ring(scene, 0.0)
            .map(|edge| sign * along(edge))
            .fold(0.0, f64::max)
    };
    z.abs()
        + match axes.map(|axis| axis == Vector3::zeros()) {
            [false, true, _] => x.abs() / reach(|(_, cos)| cos, x.signum()),
            [true, false, _] => y.abs() / reach(|(sin, _)| sin, y.signum()),
            _ => {
                ring(scene, 0.5)
                    .map(|(sin, cos)| x * cos + y * sin)
                    .fold(0.0, f64::max)
                    / (PI / scene.cone.edges as f64).cos()
            }
        }
}
