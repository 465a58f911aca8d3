//! What must be true of every scene.

use grasp_monitor::nalgebra::{Isometry3, Unit, Vector3};
use grasp_monitor::{Analysis, Equilibrium, Fit, Scene, analyze};
use rand::seq::SliceRandom;

use crate::cases;
use crate::checked::{analysed, with_friction};
use crate::random::for_seeds;
use crate::verify::{Verdict, ensure};

/// Results that grow as a grasp gets better, as intervals, with forces over `newton`.
fn qualities(analysis: &Analysis, newton: f64) -> Vec<(&'static str, f64, f64)> {
    let verdict = |verdict: Option<bool>| verdict.map(|yes| [f64::from(yes); 2]);
    let value =
        |value: Option<f64>| value.map(|value| [value * (1.0 - 1e-4) - 1e-7, value * (1.0 + 1e-4)]);
    let named = [
        (
            "force closure",
            verdict(analysis.force_closure.as_ref().and_then(|c| c.is_closed())),
        ),
        (
            "form closure",
            verdict(analysis.form_closure.as_ref().and_then(|c| c.is_closed())),
        ),
        (
            "holds",
            verdict(analysis.equilibrium.as_ref().and_then(Equilibrium::holds)),
        ),
        (
            "epsilon",
            analysis.epsilon.map(|b| [b.lower - 1e-7, b.upper]),
        ),
        ("load margin", value(analysis.load_margin)),
        (
            "one over required force",
            value(analysis.required_force.map(|force| newton / force)),
        ),
        (
            "disturbance margin",
            analysis
                .disturbance_margin
                .map(|b| [b.lower / newton * (1.0 - 1e-6) - 1e-6, b.upper / newton]),
        ),
    ];
    named
        .into_iter()
        .filter_map(|(name, bounds)| bounds.map(|[low, high]| (name, low, high)))
        .collect()
}

fn no_better(worse: &[(&str, f64, f64)], better: &[(&str, f64, f64)]) -> Verdict {
    ensure!(worse.len() == better.len(), "different results apply");
    for ((name, low, _), (_, _, high)) in worse.iter().zip(better) {
        ensure!(low <= high, "{name}: {low} is more than {high}");
    }
    Ok(())
}

fn ordered(worse: &Scene, better: &Scene) -> Verdict {
    no_better(
        &qualities(&analysed(worse)?, 1.0),
        &qualities(&analysed(better)?, 1.0),
    )
}

/// `changed` measures force in units of which `newton` make one newton.
fn same(scene: &Scene, changed: &Scene, newton: f64) -> Verdict {
    let before = qualities(&analysed(scene)?, 1.0);
    let after = qualities(&analysed(changed)?, newton);
    no_better(&before, &after).and(no_better(&after, &before))
}

#[test]
fn the_proofs_of_the_reference_cases_stand() {
    for case in cases::all() {
        assert_eq!(analysed(&case.scene).err(), None, "{}", case.name);
    }
}

#[test]
fn every_proof_stands() {
    for_seeds(400, |dice| analysed(&dice.scene()).map(drop));
}

#[test]
fn results_survive_rigid_motion() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        let turn = if scene.planar {
            Vector3::z() * dice.between(-3.0, 3.0)
        } else {
            dice.vector(false)
        };
        let motion = Isometry3::new(dice.vector(scene.planar) * dice.pick(&[0.1, 1e3]), turn);
        let mut moved = scene.clone();
        moved.gravity = motion * scene.gravity;
        for body in &mut moved.bodies {
            body.com = motion * body.com;
            body.load.force = motion * body.load.force;
            body.load.torque = motion * body.load.torque;
        }
        for contact in &mut moved.contacts {
            contact.position = motion * contact.position;
            contact.normal = motion * contact.normal;
            contact.tangent = contact.tangent.map(|tangent| motion * tangent);
        }
        same(&scene, &moved, 1.0)
    });
}

#[test]
fn results_survive_a_change_of_units() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        let metre = dice.pick(&[1e-6, 39.37, 1e3, 1e9]);
        let kilogram = dice.pick(&[1e-12, 2.2, 1e3, 1e12]);
        let newton = metre * kilogram;
        let mut scaled = scene.clone();
        scaled.gravity *= metre;
        for body in &mut scaled.bodies {
            body.com *= metre;
            body.mass *= kilogram;
            body.load.force *= newton;
            body.load.torque *= newton * metre;
        }
        for contact in &mut scaled.contacts {
            contact.position *= metre;
            contact.friction.torsion *= metre;
            contact.max_force = contact.max_force.map(|force| force * newton);
        }
        // Contacts at one point have a length of 1 by definition, in any unit.
        scaled.length = Some(analyze(&scene).unwrap().length * metre);
        same(&scene, &scaled, newton)
    });
}

/// Noise near the mesh's tolerance makes nearly coplanar points, which are what tear it.
#[test]
fn margins_survive_noise_in_the_last_digits() {
    for_seeds(100, |dice| {
        let scene = dice.grasp();
        let mut noisy = scene.clone();
        let noise = dice.pick(&[1e-13, 1e-12, 1e-11, 1e-10]);
        for contact in &mut noisy.contacts {
            contact.position += dice.vector(scene.planar) * (0.04 * noise);
            contact.normal =
                Unit::new_normalize(*contact.normal + dice.vector(scene.planar) * noise);
        }
        let [before, after] = [scene, noisy].map(|scene| {
            let mut qualities = qualities(&analyze(&scene).unwrap(), 1.0);
            qualities.retain(|(name, ..)| ["epsilon", "disturbance margin"].contains(name));
            qualities
        });
        no_better(&before, &after).and(no_better(&after, &before))
    });
}

#[test]
fn results_survive_reordering() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        let mut shuffled = scene.clone();
        let last = scene.bodies.len() - 1;
        shuffled.bodies.reverse();
        shuffled.contacts.shuffle(&mut dice.0);
        for contact in &mut shuffled.contacts {
            contact.body = last - contact.body;
            contact.against = contact.against.map(|body| last - body);
        }
        same(&scene, &shuffled, 1.0)
    });
}

#[test]
fn closure_survives_duplicated_contacts() {
    for_seeds(100, |dice| {
        let mut scene = dice.grasp();
        scene.bodies.clear();
        let analysis = analysed(&scene)?;
        let mut doubled = scene.clone();
        doubled.center = Some(analysis.center);
        doubled.length = Some(analysis.length);
        for contact in &scene.contacts {
            doubled
                .contacts
                .extend(std::iter::repeat_n(contact.clone(), dice.pick(&[0, 1, 30])));
        }
        same(&scene, &doubled, 1.0)
    });
}

#[test]
fn exact_lies_between_inner_and_outer() {
    for_seeds(60, |dice| {
        let scene = dice.scene();
        let [inner, exact, outer] = [Fit::Inner, Fit::Exact, Fit::Outer].map(|fit| {
            let mut scene = scene.clone();
            scene.cone.fit = fit;
            analysed(&scene).map(|analysis| qualities(&analysis, 1.0))
        });
        let exact = exact?;
        no_better(&inner?, &exact).and(no_better(&exact, &outer?))
    });
}

#[test]
fn more_friction_never_hurts() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        ordered(
            &scene,
            &with_friction(&scene, dice.pick(&[1.01, 1.5, 10.0])),
        )
    });
}
