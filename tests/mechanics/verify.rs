//! Checks proofs straight from the definitions, with none of the solvers' code.

use std::f64::consts::{PI, TAU};

use grasp_monitor::nalgebra::{DMatrix, Point3, Vector3};
use grasp_monitor::{
    Analysis, Closure, Contact, ContactForce, Equilibrium, Fit, Friction, Scene, Twist, Wrench,
};

pub type Verdict = Result<(), String>;

macro_rules! ensure {
    ($condition:expr, $($why:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($why)+));
        }
    };
}
pub(crate) use ensure;

/// The axes of a contact's two frictions and its torque, each times its coefficient.
fn friction_axes(scene: &Scene, contact: &Contact) -> [Vector3<f64>; 3] {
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
fn braking(scene: &Scene, contact: &Contact, motion: &Twist) -> f64 {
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
fn needed(scene: &Scene, contact: &Contact, exerted: &ContactForce, rounding: f64) -> f64 {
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

fn extent(scene: &Scene) -> f64 {
    let points: Vec<_> = scene
        .contacts
        .iter()
        .map(|c| c.position)
        .chain(scene.bodies.iter().map(|b| b.com))
        .collect();
    let extent = points
        .iter()
        .map(|point| (point - points[0]).norm())
        .fold(0.0, f64::max);
    if extent > 0.0 { extent } else { 1.0 }
}

fn loads(scene: &Scene) -> Vec<Wrench> {
    scene
        .bodies
        .iter()
        .map(|body| body.total_load(&scene.gravity, &scene.motion))
        .collect()
}

/// `nets` are the loads, about `points`. A `share` of each cone, and no more, may be in use.
fn balances(
    scene: &Scene,
    forces: &[ContactForce],
    mut nets: Vec<Wrench>,
    points: &[Point3<f64>],
    share: f64,
) -> Verdict {
    ensure!(
        forces.len() == scene.contacts.len(),
        "there are {} forces",
        forces.len()
    );
    let size = |wrench: &Wrench| wrench.force.norm() + wrench.torque.norm() / extent(scene);
    let total_load: f64 = nets.iter().map(size).sum();
    let largest = forces
        .iter()
        .map(|exerted| exerted.force.norm())
        .fold(0.0, f64::max);
    for (contact, exerted) in scene.contacts.iter().zip(forces) {
        let (normal, needed) = (
            exerted.force.dot(&contact.normal),
            needed(scene, contact, exerted, 1e-9 * largest),
        );
        ensure!(
            needed <= share * normal + 1e-12 * largest,
            "{exerted:?} needs a normal force of {needed}"
        );
        let wrench = Wrench {
            force: exerted.force,
            torque: *contact.normal * exerted.torque,
        };
        for (body, sign) in [(contact.body, 1.0)]
            .into_iter()
            .chain(contact.against.map(|body| (body, -1.0)))
        {
            nets[body] = nets[body] + wrench.moved(&contact.position, &points[body]) * sign;
        }
    }
    let worst = nets.iter().map(size).fold(0.0, f64::max);
    ensure!(
        worst <= 2e-6 * total_load + 1e-7 * largest,
        "{worst} N of {total_load} N is unbalanced"
    );
    Ok(())
}

pub fn holding_forces(scene: &Scene, forces: &[ContactForce]) -> Verdict {
    for (contact, exerted) in scene.contacts.iter().zip(forces) {
        let limit = contact.max_force.unwrap_or(f64::INFINITY);
        ensure!(
            exerted.force.dot(&contact.normal) <= limit * (1.0 + 1e-9),
            "{exerted:?} is over {limit}"
        );
    }
    let centers: Vec<_> = scene.bodies.iter().map(|body| body.com).collect();
    balances(scene, forces, loads(scene), &centers, 1.0 + 1e-9)
}

/// The loads' power on the motions, and what each contact can take of it for each newton.
fn powers(scene: &Scene, motions: &[Twist]) -> (f64, Vec<f64>) {
    let driving = loads(scene)
        .iter()
        .zip(motions)
        .map(|(load, motion)| motion.power(load))
        .sum();
    let brake = |contact: &Contact| {
        let at = |body: usize| motions[body].moved(&scene.bodies[body].com, &contact.position);
        let (own, other) = (
            at(contact.body),
            contact.against.map(at).unwrap_or_default(),
        );
        let relative = Twist {
            linear: own.linear - other.linear,
            angular: own.angular - other.angular,
        };
        braking(scene, contact, &relative).max(0.0)
    };
    (driving, scene.contacts.iter().map(brake).collect())
}

fn equilibrium(scene: &Scene, analysis: &Analysis) -> Verdict {
    let total_load: f64 = loads(scene)
        .iter()
        .map(|load| load.force.norm() + load.torque.norm() / extent(scene))
        .sum();
    match &analysis.equilibrium {
        Some(Equilibrium::Holds { forces, .. }) => holding_forces(scene, forces)?,
        Some(Equilibrium::Moves { motions, .. }) => {
            let (driving, brakes) = powers(scene, motions);
            let braking = 1e5 * total_load * brakes.iter().sum::<f64>();
            ensure!(
                driving > braking,
                "a squeeze takes {braking} of the power {driving}"
            );
        }
        Some(Equilibrium::Overloaded {
            motions, at_limit, ..
        }) => {
            let (driving, brakes) = powers(scene, motions);
            let most = |contact: &Contact| {
                contact
                    .max_force
                    .unwrap_or(f64::INFINITY)
                    .min(10.0 * total_load)
            };
            let braking: f64 = scene
                .contacts
                .iter()
                .zip(brakes)
                .map(|(contact, brake)| most(contact) * brake)
                .sum();
            ensure!(
                driving > braking,
                "the limits allow {braking} of the power {driving}"
            );
            ensure!(!at_limit.is_empty(), "no contact is at its limit");
        }
        other => ensure_absent(scene.bodies.is_empty(), other)?,
    }
    Ok(())
}

fn ensure_absent<T: std::fmt::Debug>(expected: bool, result: &Option<T>) -> Verdict {
    ensure!(expected && result.is_none(), "the result is {result:?}");
    Ok(())
}

fn closure(scene: &Scene, proof: &Option<Closure>, center: &Point3<f64>) -> Verdict {
    let extent = extent(scene);
    match proof {
        Some(Closure::Closed { squeeze, .. }) => {
            let normals = scene
                .contacts
                .iter()
                .zip(squeeze)
                .map(|(c, exerted)| exerted.force.dot(&c.normal));
            ensure!(
                normals.fold(1.0, f64::min) > 1e-9,
                "a contact does not push"
            );
            balances(
                scene,
                squeeze,
                vec![Wrench::default()],
                &[*center],
                1.0 - 1e-9,
            )?;
            let mut columns: Vec<f64> = Vec::new();
            for contact in &scene.contacts {
                let [first, second, torsion] = friction_axes(scene, contact);
                for force in [*contact.normal, first, second] {
                    columns.extend(
                        force
                            .iter()
                            .chain(&((contact.position - center).cross(&force) / extent)),
                    );
                }
                columns.extend([0.0; 3].iter().chain(&(torsion / extent)));
            }
            let rank = DMatrix::from_vec(6, columns.len() / 6, columns).rank(1e-10);
            ensure!(
                rank == if scene.planar { 3 } else { 6 },
                "the rank is {rank}"
            );
        }
        Some(Closure::Open { escape, .. }) => {
            let speed = escape.linear.norm() + escape.angular.norm() * extent;
            ensure!(speed > 0.0, "the escape is {escape:?}");
            for contact in &scene.contacts {
                let brake = braking(scene, contact, &escape.moved(center, &contact.position));
                ensure!(
                    brake <= 1e-6 * speed,
                    "a contact resists the escape by {brake}"
                );
            }
        }
        other => ensure_absent(scene.bodies.len() > 1, other)?,
    }
    Ok(())
}

/// Every verdict is decided, and every proof stands.
pub fn proofs(scene: &Scene, analysis: &Analysis) -> Verdict {
    ensure!(
        analysis.undecided.is_empty(),
        "{:?} is undecided",
        analysis.undecided
    );
    closure(scene, &analysis.force_closure, &analysis.center)
        .map_err(|why| format!("force closure: {why}"))?;
    let mut frictionless = scene.clone();
    frictionless
        .contacts
        .iter_mut()
        .for_each(|contact| contact.friction = Friction::default());
    closure(&frictionless, &analysis.form_closure, &analysis.center)
        .map_err(|why| format!("form closure: {why}"))?;
    equilibrium(scene, analysis).map_err(|why| format!("holds: {why}"))
}
