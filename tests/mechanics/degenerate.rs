//! Scenes with known answers on which solvers tend to fail.

use grasp_monitor::nalgebra::Vector3;
use grasp_monitor::{Analysis, Equilibrium, Scene, analyze, max_acceleration, parse_scene};

use crate::checked;

fn analysed(scene: &Scene) -> Analysis {
    checked::analysed(scene).unwrap()
}

fn holds(scene: &Scene) -> bool {
    checked::holds(scene).unwrap()
}

fn assert_near(got: f64, want: f64) {
    assert!((got / want - 1.0).abs() < 1e-5, "{got} is not {want}");
}

/// A kilogram between two pads, each with these keys.
fn jaws(left: &str, right: &str) -> Scene {
    parse_scene(&format!(
        "bodies: [{{mass: 1, com: [0, 0, 0]}}]
contacts:
- {{position: [-0.02, 0, 0], normal: [1, 0, 0], tangent: [0, 0, 1], {left}}}
- {{position: [0.02, 0, 0], normal: [-1, 0, 0], tangent: [0, 0, 1], {right}}}"
    ))
    .unwrap()
}

/// A crumb on a face of a tonne that slopes by `slope`, with friction 0.5.
fn crumb_on_a_block(mass: f64, slope: f64) -> Scene {
    parse_scene(&format!(
        "bodies: [{{name: block, mass: 1000, com: [0, 0.5]}}, {{name: crumb, mass: {mass:e}, com: [0, 1]}}]
contacts:
- {{position: [-1, 0], normal: [0, 1], mu: 0.5, body: block}}
- {{position: [1, 0], normal: [0, 1], mu: 0.5, body: block}}
- {{position: [-0.01, 1], normal: [{slope}, 1], mu: 0.5, body: crumb, against: block}}
- {{position: [0.01, 1], normal: [{slope}, 1], mu: 0.5, body: crumb, against: block}}"
    ))
    .unwrap()
}

fn box_on_a_tray(height: f64) -> Scene {
    parse_scene(&format!(
        "bodies: [{{mass: 1, com: [0, {height}]}}]
contacts: [{{position: [-0.1, 0], normal: [0, 1], mu: 0.5}}, {{position: [0.1, 0], normal: [0, 1], mu: 0.5}}]"
    ))
    .unwrap()
}

#[test]
fn a_light_body_counts_beside_a_heavy_one() {
    for mass in [1.0, 1e-3, 1e-6, 1e-9] {
        assert!(holds(&crumb_on_a_block(mass, 0.49)), "{mass} kg stays");
        assert!(!holds(&crumb_on_a_block(mass, 0.51)), "{mass} kg slides");
    }
}

#[test]
fn a_huge_limit_does_not_hide_a_small_one() {
    let pad = |limit: &str| format!("mu: 0.5, torsion: 0.004, max_force: {limit}");
    let modest = analysed(&jaws(&pad("20"), &pad("2000")));
    for limit in ["1e6", "1e12", "1e30"] {
        let analysis = analysed(&jaws(&pad("20"), &pad(limit)));
        assert_near(analysis.load_margin.unwrap(), 20.0 / 9.81);
        assert_near(
            analysis.disturbance_margin.unwrap().lower,
            modest.disturbance_margin.unwrap().lower,
        );
    }
}

#[test]
fn extreme_friction_is_not_rounded_away() {
    for mu in [1e-6, 1e-3, 1e3, 1e6] {
        let pad = format!("mu: {mu:e}, torsion: 0.004");
        let analysis = analysed(&jaws(&pad, &pad));
        assert_eq!(
            analysis.force_closure.unwrap().is_closed(),
            Some(true),
            "mu {mu}"
        );
        assert_near(analysis.required_force.unwrap(), 9.81 / (2.0 * mu));
    }
}

#[test]
fn hard_fingers_hold_only_a_load_through_their_line() {
    let mut scene = jaws("mu: 0.5, max_force: 20", "mu: 0.5, max_force: 20");
    let analysis = analysed(&scene);
    assert_near(analysis.load_margin.unwrap(), 20.0 / 9.81);
    assert_eq!(analysis.disturbance_margin.unwrap().upper, 0.0);
    scene.bodies[0].com.y = 1e-8;
    assert!(!holds(&scene));
}

#[test]
fn a_load_exactly_at_a_limit_is_held() {
    let pad = "mu: 0.5, max_force: 9.81";
    let scene = jaws(pad, pad);
    assert_near(analysed(&scene).load_margin.unwrap(), 1.0);
    assert!(holds(&scene));
    let mut tray = box_on_a_tray(0.05);
    tray.motion.linear_acceleration.x = 0.5 * 9.81;
    assert!(holds(&tray));
    tray.motion.linear_acceleration.x *= 1.000001;
    assert!(!holds(&tray));
}

#[test]
fn an_overload_names_the_weak_contact() {
    let analysis = analysed(&jaws("mu: 0.5, max_force: 50", "mu: 0.5, max_force: 5"));
    let Some(Equilibrium::Overloaded { at_limit, .. }) = analysis.equilibrium else {
        panic!("{:?}", analysis.equilibrium);
    };
    assert_eq!(at_limit, [1]);
}

#[test]
fn a_cancelled_weight_needs_no_contact() {
    let scene = parse_scene(
        "{bodies: [{mass: 0.7, com: [1, 2], load: {force: [0, 6.867]}}], contacts: []}",
    )
    .unwrap();
    let analysis = analyze(&scene).unwrap();
    assert_eq!(
        (analysis.load_margin, analysis.required_force),
        (Some(f64::INFINITY), Some(0.0))
    );
    assert!(!holds(
        &parse_scene("{bodies: [{mass: 0.7, com: [1, 2]}], contacts: []}").unwrap()
    ));
}

#[test]
fn a_tray_slides_or_tips_at_the_textbook_acceleration() {
    let limit = |height, direction| {
        max_acceleration(&box_on_a_tray(height), direction)
            .unwrap()
            .unwrap()
            .lower
    };
    assert_near(limit(0.05, Vector3::x_axis()), 0.5 * 9.81);
    assert_near(limit(0.4, -Vector3::x_axis()), 9.81 * 0.1 / 0.4);
    assert_near(limit(0.4, -Vector3::y_axis()), 9.81);
    assert_eq!(limit(0.4, Vector3::y_axis()), f64::INFINITY);
}

#[test]
fn a_turntable_needs_the_friction_of_the_centripetal_force() {
    let scene = parse_scene(
        "cone: {fit: exact}
motion: {angular_velocity: [0, 0, 3], angular_acceleration: [0, 0, 12]}
bodies: [{mass: 2, com: [0.2, 0, 0]}]
contacts: [{position: [0.2, 0, 0], normal: [0, 0, 1], mu: 1}]",
    );
    assert_near(
        analysed(&scene.unwrap()).friction_factor.unwrap().upper,
        0.2 * 9.0_f64.hypot(12.0) / 9.81,
    );
}

#[test]
fn closure_does_not_depend_on_the_chosen_centre_or_length() {
    for length in [1e-12, 1e12] {
        let mut scene = jaws("mu: 0.5, torsion: 0.004", "mu: 0.5, torsion: 0.004");
        scene.length = Some(length);
        assert_eq!(
            analysed(&scene).force_closure.unwrap().is_closed(),
            Some(true)
        );
    }
}

#[test]
fn cones_that_only_touch_each_others_edges_do_not_squeeze() {
    // Ever more force comes ever closer to holding the weight, and never does.
    for limit in ["unlimited", "10"] {
        let scene = parse_scene(&format!(
            "cone: {{fit: exact}}
bodies: [{{mass: 0.5, com: [0, 0, 0.02]}}]
contacts:
- {{position: [0.04, 0, 0], normal: [-1, 0, 0], mu: 1, torsion: 0.01}}
- {{position: [0, 0.04, 0], normal: [0, -1, 0], mu: 1, torsion: 0.01, max_force: {limit}}}
- {{position: [-0.04, 0, 0], normal: [1, 0, 0], mu: 1, max_force: 0}}"
        ));
        assert!(!holds(&scene.unwrap()));
    }
}
