//! What must be true of every scene.

use grasp_monitor::nalgebra::{DVector, Isometry3, Unit, Vector3};
use grasp_monitor::{
    Analysis, Equilibrium, Fit, Scene, analyze, cone_inequalities, epsilon, grasp_matrix,
    max_acceleration,
};
use rand::seq::SliceRandom;

use crate::random::for_seeds;
use crate::verify::{self, Verdict};
use crate::{cases, ensure};

fn analysed(scene: &Scene) -> Result<Analysis, String> {
    let analysis = analyze(scene).map_err(|fault| fault.to_string())?;
    verify::proofs(scene, &analysis)
        .map_err(|why| format!("{} bodies, {:?}: {why}", scene.bodies.len(), scene.cone))?;
    Ok(analysis)
}

fn holds(scene: &Scene) -> Result<bool, String> {
    Ok(analysed(scene)?
        .equilibrium
        .is_some_and(|equilibrium| equilibrium.holds() == Some(true)))
}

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
    let (before, after) = (
        qualities(&analysed(scene)?, 1.0),
        qualities(&analysed(changed)?, newton),
    );
    no_better(&before, &after).and(no_better(&after, &before))
}

fn with_friction(scene: &Scene, factor: f64) -> Scene {
    let mut scene = scene.clone();
    scene
        .contacts
        .iter_mut()
        .for_each(|contact| contact.friction = contact.friction.scaled(factor));
    scene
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
            (body.load.force, body.load.torque) =
                (motion * body.load.force, motion * body.load.torque);
        }
        for contact in &mut moved.contacts {
            (contact.position, contact.normal) =
                (motion * contact.position, motion * contact.normal);
            contact.tangent = contact.tangent.map(|tangent| motion * tangent);
        }
        same(&scene, &moved, 1.0)
    });
}

#[test]
fn results_survive_a_change_of_units() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        let (metre, kilogram) = (
            dice.pick(&[1e-6, 39.37, 1e3, 1e9]),
            dice.pick(&[1e-12, 2.2, 1e3, 1e12]),
        );
        let newton = metre * kilogram;
        let mut scaled = scene.clone();
        scaled.gravity *= metre;
        for body in &mut scaled.bodies {
            (body.com, body.mass) = (body.com * metre, body.mass * kilogram);
            (body.load.force, body.load.torque) = (
                body.load.force * newton,
                body.load.torque * (newton * metre),
            );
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

#[test]
fn results_survive_reordering() {
    for_seeds(100, |dice| {
        let scene = dice.scene();
        let (mut shuffled, last) = (scene.clone(), scene.bodies.len() - 1);
        shuffled.bodies.reverse();
        shuffled.contacts.shuffle(&mut dice.0);
        for contact in &mut shuffled.contacts {
            (contact.body, contact.against) =
                (last - contact.body, contact.against.map(|body| last - body));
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
        (doubled.center, doubled.length) = (Some(analysis.center), Some(analysis.length));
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

#[test]
fn each_number_is_where_the_verdict_turns() {
    for_seeds(60, |dice| {
        let scene = dice.scene();
        let analysis = analysed(&scene)?;
        let turns = |name: &str, value: f64, change: &dyn Fn(&mut Scene, f64)| {
            let is_ordinary = (0.02..1e3).contains(&value);
            for (factor, expected) in [(0.98, true), (1.02, false)]
                .into_iter()
                .filter(|_| is_ordinary)
            {
                let mut changed = scene.clone();
                change(&mut changed, value * factor);
                ensure!(holds(&changed)? == expected, "{name} is not {value}");
            }
            Ok(())
        };
        turns(
            "load margin",
            analysis.load_margin.unwrap(),
            &|scene, factor| {
                scene.bodies.iter_mut().for_each(|body| {
                    (body.mass, body.load) = (body.mass * factor, body.load * factor)
                });
            },
        )?;
        turns(
            "one over required force",
            1.0 / analysis.required_force.unwrap(),
            &|scene, inverse| {
                scene
                    .contacts
                    .iter_mut()
                    .for_each(|contact| contact.max_force = Some(1.0 / inverse));
            },
        )?;
        let friction = analysis.friction_factor.unwrap();
        ensure!(friction.converged, "the friction factor is {friction:?}");
        turns(
            "one over friction factor",
            1.0 / friction.upper,
            &|scene, inverse| *scene = with_friction(scene, 1.0 / inverse),
        )?;
        if let (Some(margin), Some(direction)) =
            (analysis.disturbance_margin, analysis.weakest_direction)
        {
            turns("disturbance margin", margin.upper, &|scene, size| {
                let body = &mut scene.bodies[0];
                body.load = body.load + direction.moved(&analysis.center, &body.com) * size;
            })?;
        }
        let direction = Unit::new_normalize(dice.vector(scene.planar));
        let limit = max_acceleration(&scene, direction).unwrap();
        ensure!(
            limit.is_some() == holds(&scene)?,
            "the acceleration limit is {limit:?}"
        );
        turns(
            "acceleration",
            limit.map_or(0.0, |limit| limit.lower),
            &|scene, size| {
                scene.motion.linear_acceleration = direction.scale(size);
            },
        )
    });
}

#[test]
fn no_disturbance_below_the_margin_breaks_the_grasp() {
    for_seeds(100, |dice| {
        let mut scene = dice.grasp();
        let analysis = analysed(&scene)?;
        let Some(margin) = analysis
            .disturbance_margin
            .filter(|margin| margin.lower > 1e-3)
        else {
            return Ok(());
        };
        ensure!(
            margin.converged && margin.lower >= 0.99 * margin.upper,
            "the margin is {margin:?}"
        );
        let mut push = analysis.weakest_direction.unwrap();
        push.force += dice.vector(scene.planar) * 0.2;
        push.torque.z += dice.between(-0.2, 0.2) * analysis.length;
        let size = push
            .force
            .norm()
            .hypot(push.torque.norm() / analysis.length);
        let body = &mut scene.bodies[0];
        body.load =
            body.load + push.moved(&analysis.center, &body.com) * (0.999 * margin.lower / size);
        ensure!(holds(&scene)?, "less than {margin:?} breaks it");
        Ok(())
    });
}

#[test]
fn the_matrices_describe_the_same_cones() {
    for_seeds(200, |dice| {
        let mut scene = dice.grasp();
        scene.cone.fit = dice.pick(&[Fit::Inner, Fit::Outer]);
        let (analysis, grasp) = (analysed(&scene)?, grasp_matrix(&scene).unwrap());
        ensure!(
            epsilon(&scene).ok() == analysis.epsilon,
            "epsilon alone differs"
        );
        ensure!(
            analysis.epsilon.unwrap().lower == 0.0 || grasp.rank == grasp.matrix.nrows(),
            "closure without rank"
        );
        let cones = cone_inequalities(&scene).unwrap();
        let components = |index: usize, force: Vector3<f64>, torque: Vector3<f64>| {
            let parts = cones[index].components.iter().zip(&cones[index].axes);
            DVector::from_vec(
                parts
                    .map(|(&name, axis)| axis.dot(if name == "m" { &torque } else { &force }))
                    .collect(),
            )
        };
        for (index, contact) in scene.contacts.iter().enumerate().filter(|_| !scene.planar) {
            let slacks = contact
                .cone_edges(scene.cone)
                .into_iter()
                .map(|e| &cones[index].a * components(index, e.force, e.torque));
            let tightest = slacks.reduce(|a, b| a.sup(&b)).unwrap();
            ensure!(
                cones[index].a.ncols() == 1 || tightest.amax() < 1e-9,
                "a face touches no edge: {tightest}"
            );
        }
        if let Some(Equilibrium::Holds { forces, .. }) = &analysis.equilibrium {
            let each = forces
                .iter()
                .enumerate()
                .map(|(i, f)| components(i, f.force, *scene.contacts[i].normal * f.torque));
            let unknowns = DVector::from_vec(each.flat_map(|f| f.as_slice().to_vec()).collect());
            let body = &scene.bodies[0];
            let load = body
                .total_load(&scene.gravity, &scene.motion)
                .moved(&body.com, &analysis.center);
            let load = DVector::from_iterator(6, load.force.iter().chain(&load.torque).copied());
            let load = if scene.planar {
                load.select_rows(&[0, 1, 5])
            } else {
                load
            };
            ensure!(
                (&grasp.matrix * unknowns + &load).norm() < 1e-5 * load.norm(),
                "G f does not balance the load"
            );
        }
        Ok(())
    });
}
