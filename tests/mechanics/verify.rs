//! Checks proofs straight from the definitions, with none of the solvers' code.

use grasp_monitor::nalgebra::{DMatrix, Point3};
use grasp_monitor::{
    Analysis, Closure, Contact, ContactForce, Equilibrium, Friction, Scene, Twist, Wrench,
};

use crate::cones::{braking, friction_axes, needed};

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
        let normal = exerted.force.dot(&contact.normal);
        let needed = needed(scene, contact, exerted, 1e-9 * largest);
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
        let own = at(contact.body);
        let other = contact.against.map(at).unwrap_or_default();
        let relative = Twist {
            linear: own.linear - other.linear,
            angular: own.angular - other.angular,
        };
        braking(scene, contact, &relative).max(0.0)
    };
    (driving, scene.contacts.iter().map(brake).collect())
}

/// How large a push along `direction`, about `center`, is sure to break a grasp whose contacts
/// are all limited. The `loads` are alternatives, about the origin.
pub fn strength(
    scene: &Scene,
    loads: &[Wrench],
    direction: &Wrench,
    center: &Point3<f64>,
    length: f64,
) -> f64 {
    let motion = Twist {
        linear: direction.force,
        angular: direction.torque / (length * length),
    };
    let brake = |c: &Contact| {
        c.max_force.unwrap() * braking(scene, c, &motion.moved(center, &c.position)).max(0.0)
    };
    let driving = loads
        .iter()
        .map(|load| motion.moved(center, &Point3::origin()).power(load));
    let spare =
        scene.contacts.iter().map(brake).sum::<f64>() - driving.fold(f64::NEG_INFINITY, f64::max);
    spare / motion.power(direction)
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
