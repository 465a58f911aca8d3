//! A wrist sensor on an arm that moves as real ones do.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Vector3};

use crate::rig::{GRAVITY, Rig, assert_near, stamped, yaml};
use grasp_monitor::internals::monitor::State::*;

const HAND: &str = "{grasp_frame: palm, squeeze.force: 60, \
    gripper: {joint: jaw, open: 0, closed: 0.04, closes_fully: true}, \
    wrist: {topic: /wrist, hand_mass: 1.0, hand_com: [0, 0, 0.08]}, sources: {\
    left: {type: pad, frame: left, mu: 0.4, torsion: 0.0016}, \
    right: {type: pad, frame: right, mu: 0.4, torsion: 0.0016}}}";
const SENSOR: Point3<f64> = Point3::new(0.0, 0.0, 0.15);
const HAND_COM: Point3<f64> = Point3::new(0.0, 0.0, 0.08);
/// Seconds into each run.
const CLOSING: f64 = 2.0;
const LIFT: f64 = 3.0;

/// Goes from 0 to 1 in the second after `start`.
fn ease(time: f64, start: f64) -> f64 {
    let share = (time - start).clamp(0.0, 1.0);
    share - (TAU * share).sin() / TAU
}

/// The hand closes on an object and lifts it, and follows `detour` besides. Its wrist reads `delay`
/// seconds late, and `error` too much.
fn pick(
    mass: f64,
    delay: f64,
    detour: impl Fn(f64) -> Vector3<f64>,
    error: impl Fn(f64) -> Vector3<f64>,
) -> Rig {
    let mut rig = Rig::new(yaml(HAND), "").with_pads("");
    rig.fix("palm", "wrist", SENSOR.into());
    let place = |time| detour(time) + Vector3::z() * 0.1 * ease(time, LIFT);
    for step in 0..1400 {
        let time = f64::from(step) / 200.0;
        let then = time - delay;
        let acceleration = (place(then + 1e-3) - place(then) * 2.0 + place(then - 1e-3)) / 1e-6;
        let hand = -Vector3::z() * GRAVITY - acceleration;
        let object = hand * mass * f64::from(then > LIFT + 0.1);
        let torque = (HAND_COM - SENSOR).cross(&hand) - SENSOR.coords.cross(&object);
        let force = hand + object + error(time);
        rig.send_transform("/tf", "world", "palm", Isometry3::from(place(time)));
        rig.send_joint("jaw", (0.1 * (time - CLOSING)).clamp(0.0, 0.02), 0.0);
        let reading = stamped(rig.header("wrist"), force.into(), torque.into());
        rig.send("/wrist", &reading);
        rig.wait(0.005);
    }
    rig
}

#[test]
fn an_arm_that_starts_in_a_move_and_never_quite_stops_still_weighs_a_light_object() {
    let approach = |time: f64| Vector3::x() * 0.1 * (-4.0 * time).exp();
    let ringing = |time: f64| Vector3::y() * f64::from(time < 0.3) * (1.0 + (200.0 * time).sin());
    let rig = pick(0.07, 0.0, approach, ringing);
    rig.expect(Stable);
    assert_near(rig.extra("object_mass").unwrap(), 0.07, 0.1);
}

#[test]
fn a_wrist_that_reads_early_or_late_makes_no_twist_of_a_shake() {
    for delay in [-0.008, 0.0, 0.008] {
        let swing = |time: f64| 0.03 * (4.0 * TAU * time).sin();
        let shake = |time| Vector3::y() * swing(time) * (ease(time, 4.5) - ease(time, 6.0));
        let mut rig = pick(0.5, delay, shake, |_| Vector3::zeros());
        let states = rig.states();
        assert!(!states.contains(&Marginal), "{delay} s: {states:?}");
        rig.expect(Stable);
    }
}
