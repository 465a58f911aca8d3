//! The analysis of a live grasp, against the offline one and against measured forces.

use grasp_monitor::nalgebra::{Point3, Unit, Vector3, point, vector};
use grasp_monitor::{Body, Cone, Contact, Fit, Friction, LiveAnalyzer, Scene, Wrench, analyze};

use crate::random::{Dice, for_seeds};
use crate::verify::{self, ensure};

pub fn spatial_grasp(dice: &mut Dice) -> Scene {
    std::iter::repeat_with(|| dice.grasp())
        .find(|scene| !scene.planar)
        .unwrap()
}

pub fn load_at_origin(scene: &Scene) -> Wrench {
    let body = &scene.bodies[0];
    body.total_load(&scene.gravity, &scene.motion)
        .moved(&body.com, &Point3::origin())
}

fn with_exact_cones(scene: &Scene) -> Scene {
    let mut exact = scene.clone();
    exact.cone.fit = Fit::Exact;
    exact
}

fn is_near(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-6 + 1e-3 * a.min(b)
}

fn pads(max_force: f64) -> [Contact; 2] {
    [1.0, -1.0].map(|side| {
        let pad = Contact::new(
            point![-0.02 * side, 0.0, 0.0],
            Unit::new_normalize(Vector3::x() * side),
        );
        pad.with_friction(Friction::soft(0.5, 0.004))
            .with_max_force(max_force)
    })
}

fn push(force: Vector3<f64>) -> Wrench {
    Wrench {
        force,
        ..Wrench::default()
    }
}

#[test]
fn live_results_match_the_offline_ones() {
    let analyzer = std::cell::RefCell::new(LiveAnalyzer::default());
    for_seeds(150, |dice| {
        let scene = spatial_grasp(dice);
        let loads = [load_at_origin(&scene)];
        let live = analyzer
            .borrow_mut()
            .grasp(&scene.contacts, &loads, scene.cone);
        ensure!(!live.undecided, "undecided");
        let chosen = analyze(&scene).unwrap();
        let exact = analyze(&with_exact_cones(&scene)).unwrap();
        ensure!(
            Some(live.force_closure) == chosen.force_closure.unwrap().is_closed(),
            "force closure differs"
        );
        ensure!(
            Some(live.form_closure) == chosen.form_closure.unwrap().is_closed(),
            "form closure differs"
        );
        let epsilon = chosen.epsilon.unwrap();
        ensure!(
            live.epsilon <= epsilon.upper + 1e-9 && epsilon.lower <= live.epsilon_upper + 1e-9,
            "epsilon differs"
        );
        ensure!(
            is_near(live.load_margin, exact.load_margin.unwrap()),
            "load margin {} {:?}",
            live.load_margin,
            exact.load_margin
        );
        ensure!(
            is_near(live.required_force, exact.required_force.unwrap()),
            "required force {} {:?}",
            live.required_force,
            exact.required_force
        );
        if let Some(margin) = chosen.disturbance_margin.filter(|_| live.holds) {
            let least = if scene.cone.fit == Fit::Exact {
                0.9
            } else {
                0.99
            } * margin.lower;
            let found = live.disturbance_margin;
            ensure!(
                least <= found && found <= margin.upper * (1.0 + 1e-6),
                "{found} is outside {margin:?}"
            );
        }
        if live.holds {
            verify::holding_forces(&with_exact_cones(&scene), &live.forces)
        } else {
            Ok(())
        }
    });
}

#[test]
fn earlier_cycles_never_move_a_margin_beyond_its_tolerance() {
    for_seeds(40, |dice| {
        let mut scene = spatial_grasp(dice);
        let mut analyzer = LiveAnalyzer::default();
        let drift = dice.pick(&[0.0, 1e-4, 3e-3, 0.05]);
        let noise = dice.pick(&[1e-3, 0.02, 0.3]);
        scene.bodies[0].mass *= 0.2;
        for cycle in 0..12 {
            for contact in &mut scene.contacts {
                contact.position += dice.vector(false) * (0.04 * drift);
                contact.normal = Unit::new_normalize(*contact.normal + dice.vector(false) * drift);
                let limit = contact.max_force.unwrap_or(20.0).min(100.0);
                contact.max_force = Some(limit * dice.between(-noise, noise).exp());
            }
            scene.bodies[0].load.force += dice.vector(false) * (3.0 * noise);
            if dice.chance(0.1) {
                scene.contacts.rotate_left(1);
                scene.cone.edges = dice.pick(&[scene.cone.edges, 4]);
            }
            let loads = [load_at_origin(&scene), Wrench::default()];
            let warm = analyzer.grasp(&scene.contacts, &loads, scene.cone);
            let fresh = LiveAnalyzer::default().grasp(&scene.contacts, &loads, scene.cone);
            let slack = 1e-7 * (1.0 + fresh.epsilon);
            ensure!(
                warm.force_closure == fresh.force_closure
                    && warm.epsilon <= fresh.epsilon_upper + slack
                    && fresh.epsilon <= warm.epsilon_upper + slack,
                "cycle {cycle}: epsilon {} is not {}",
                warm.epsilon,
                fresh.epsilon
            );
            let has_margin = fresh.disturbance_margin > 1e-6;
            let Some(direction) = fresh.weakest_direction.filter(|_| has_margin) else {
                ensure!(
                    warm.disturbance_margin <= 2e-6,
                    "cycle {cycle}: a margin from nothing"
                );
                continue;
            };
            let margin = warm.disturbance_margin;
            let ceiling = verify::strength(&scene, &loads, &direction, &fresh.center, fresh.length);
            ensure!(
                margin <= ceiling * (1.0 + 1e-9),
                "cycle {cycle}: {margin} is over {ceiling}"
            );
            let floor = 0.99 * fresh.disturbance_margin;
            ensure!(
                warm.work_limited || margin >= floor,
                "cycle {cycle}: {margin} is under {floor}"
            );
        }
        Ok(())
    });
}

#[test]
fn measured_forces_hold_the_load_that_they_add_up_to() {
    for_seeds(1500, |dice| {
        let mut scene = spatial_grasp(dice);
        let mut load = Wrench::default();
        let noise = dice.pick(&[0.0, 1e-12, 1e-6, 1e-3, 0.5]);
        let shear = dice.pick(&[0.0, 1e-9, 0.01, 0.7, 1.0]);
        let offset = dice.vector(false) * dice.pick(&[0.0, 0.1, 10.0]);
        for contact in &mut scene.contacts {
            contact.position += offset;
            let normal = 10.0 * (1.0 + noise * dice.between(-1.0, 1.0));
            let used = dice.vector(false).normalize() * shear;
            let [first, second] = contact.tangents();
            let Friction { mu, torsion } = contact.friction;
            let force = *contact.normal + first * (mu[0] * used.x) + second * (mu[1] * used.y);
            let measured = Wrench {
                force,
                torque: *contact.normal * (torsion * used.z),
            } * normal;
            load = load - measured.moved(&contact.position, &Point3::origin());
            contact.max_force =
                dice.pick(&[Some(normal), Some(normal), Some(normal), Some(normal), None]);
        }
        let live = LiveAnalyzer::default().grasp(&scene.contacts, &[load], Cone::default());
        ensure!(
            !live.undecided && live.holds,
            "undecided {}, margin {}, load {:e}, noise {noise}, shear {shear}",
            live.undecided,
            live.load_margin,
            load.force.norm()
        );
        Ok(())
    });
}

#[test]
fn the_worst_load_counts() {
    let loads = [2.0, 8.0, 0.0].map(|weight| push(vector![0.0, 0.0, -weight]));
    let live = LiveAnalyzer::default().grasp(&pads(10.0), &loads, Cone::default());
    assert_eq!(live.worst_load, Some(1));
    assert!(is_near(live.load_margin, 1.25) && is_near(live.required_force, 8.0));
    // The pads keep their whole squeeze, and share the weight.
    assert!(
        (live.forces[0].force - vector![10.0, 0.0, 4.0]).norm() < 1e-4,
        "{:?}",
        live.forces
    );
    let alone = LiveAnalyzer::default().grasp(&pads(10.0), &loads[1..2], Cone::default());
    assert_eq!(live.disturbance_margin, alone.disturbance_margin);
}

#[test]
fn without_a_load_only_the_shape_is_judged() {
    let live = LiveAnalyzer::default().grasp(&pads(10.0), &[], Cone::default());
    assert!(live.force_closure && !live.holds && !live.undecided);
    assert!(
        live.load_margin.is_nan()
            && live.required_force.is_nan()
            && live.disturbance_margin.is_nan()
    );
}

#[test]
fn unlimited_contacts_give_a_margin_that_is_never_too_high() {
    let mut pads = pads(10.0);
    let weight = [push(vector![0.0, 0.0, -2.0])];
    pads[0].max_force = Some(1e4);
    let strong = LiveAnalyzer::default()
        .grasp(&pads, &weight, Cone::default())
        .disturbance_margin;
    pads[0].max_force = None;
    let mixed = LiveAnalyzer::default()
        .grasp(&pads, &weight, Cone::default())
        .disturbance_margin;
    assert!(
        strong > 0.0 && (mixed / strong - 1.0).abs() < 0.011,
        "{mixed} and {strong}"
    );
    pads[1].max_force = None;
    assert_eq!(
        LiveAnalyzer::default()
            .grasp(&pads, &weight, Cone::default())
            .disturbance_margin,
        f64::INFINITY
    );
}

#[test]
fn input_that_is_not_finite_is_undecided() {
    let mut analyzer = LiveAnalyzer::default();
    assert!(
        analyzer
            .grasp(&pads(f64::NAN), &[], Cone::default())
            .undecided
    );
    assert!(
        analyzer
            .grasp(
                &pads(1.0),
                &[push(Vector3::repeat(f64::INFINITY))],
                Cone::default()
            )
            .undecided
    );
    let nothing = analyzer.grasp(&[], &[push(Vector3::z())], Cone::default());
    assert!(!nothing.undecided && !nothing.holds && !nothing.force_closure);
}

#[test]
fn a_moving_assembly_tracks_the_offline_friction_factor() {
    for_seeds(12, |dice| {
        let mut scene = with_exact_cones(&dice.scene());
        let mut analyzer = LiveAnalyzer::default();
        for acceleration in [0.0, 0.01, 1.5] {
            scene.motion.linear_acceleration.x = acceleration;
            let live = analyzer.assembly(&scene);
            let offline = analyze(&scene).unwrap();
            ensure!(
                !live.undecided && is_near(live.load_margin, offline.load_margin.unwrap()),
                "the margin differs"
            );
            let factor = offline.friction_factor.unwrap();
            let is_close = factor.lower <= live.friction_factor
                && live.friction_factor <= 1.011 * factor.upper + 1e-4;
            ensure!(is_close, "{} is not {factor:?}", live.friction_factor);
        }
        Ok(())
    });
}

#[test]
fn the_friction_factor_follows_a_stack_that_speeds_up_and_slows_down() {
    let mut scene = Scene::spatial(Vec::new());
    for level in 0..21 {
        let floor = 0.01 * level as f64;
        scene
            .bodies
            .push(Body::new(1.0, point![0.0, 0.0, floor + 0.005]));
        for corner in 0..12 {
            let (sin, cos) = (f64::from(corner) * std::f64::consts::TAU / 12.0).sin_cos();
            let mut contact = Contact::new(point![cos, sin, floor], Vector3::z_axis())
                .with_friction(Friction::point(0.5));
            contact.body = level;
            contact.against = level.checked_sub(1);
            scene.contacts.push(contact);
        }
    }
    let mut analyzer = LiveAnalyzer::default();
    for acceleration in [1.0, 1.02, 3.0, 6.0, 0.5] {
        scene.motion.linear_acceleration.x = acceleration;
        let live = analyzer.assembly(&scene);
        let slides_at = acceleration / (0.5 * 9.81);
        assert_eq!((live.holds, live.undecided), (slides_at < 1.0, false));
        let excess = live.friction_factor / slides_at;
        assert!((1.0..1.011).contains(&excess), "{excess} at {acceleration}");
    }
}
