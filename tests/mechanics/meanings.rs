//! Each number and matrix means what its definition says.

use grasp_monitor::nalgebra::{DVector, Unit, Vector3};
use grasp_monitor::{
    Equilibrium, Fit, Scene, cone_inequalities, epsilon, grasp_matrix, max_acceleration,
};

use crate::checked::{analysed, holds, with_friction};
use crate::random::for_seeds;
use crate::verify::ensure;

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
                    body.mass *= factor;
                    body.load = body.load * factor;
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
        let analysis = analysed(&scene)?;
        let grasp = grasp_matrix(&scene).unwrap();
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
