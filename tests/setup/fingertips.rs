//! Hands that sense force.

use super::*;
use crate::bag::{Bag, record};
use crate::routine::{MU, SECONDS, SIDES, force, profile, send_hand, upright};
use nalgebra::Isometry3;

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/recordings");

fn recorded(name: &str, options: &[&str]) -> (Setup, serde_json::Value) {
    let truth = fs::read(format!("{RECORDINGS}/{name}/truth.json")).unwrap();
    let setup = Folder::with("empty", "").set_up(&format!("{RECORDINGS}/{name}/bag"), options);
    (setup, serde_json::from_slice(&truth).unwrap())
}

/// Six-axis sensors whose readings are the force on the object times `sign`, with an offset.
fn send_fingertips(
    bag: &mut Bag,
    time: f64,
    prefix: &str,
    sign: f64,
    mount: impl Fn(f64) -> Isometry3<f64>,
) {
    send_hand(bag, time, prefix, &mount);
    for (name, side) in SIDES {
        let sensor_from_face = mount(side).inverse();
        let force = sensor_from_face * force(time, side) * sign;
        let torque = sensor_from_face.translation.vector.cross(&force);
        let topic = format!("/{prefix}{name}/wrench");
        let frame = format!("{prefix}{name}_pad");
        bag.wrench(&topic, &frame, force + Vector3::new(0.9, -0.4, 0.6), torque);
    }
}

#[test]
fn a_carry_leaves_the_friction_open_and_proves_no_lower_bound() {
    for name in ["carry-1", "carry3-1"] {
        let (setup, _) = recorded(name, &[]);
        let states = setup.states(0.4, 3.4);
        assert!(
            states
                .iter()
                .all(|state| ["stable", "marginal"].contains(state)),
            "{states:?}"
        );
        setup.assert_states(3.8, 4.0, &["empty"]);
        let mut ranges = setup.parameters.clone();
        ranges.retain(|key, _| key.ends_with("mu_range"));
        assert_eq!(ranges.len(), setup.count_sources());
        assert!(
            ranges.values().all(|range| *range == [0.25, 1.2].into()),
            "{}",
            setup.file
        );
        assert!(
            setup
                .findings
                .contains("the friction: pull your slickest object")
        );
    }
}

#[test]
fn a_slide_gives_the_friction_and_a_twist_the_torsion() {
    for (name, source) in [("fade-1", "left"), ("fade3-1", "thumb"), ("fill-1", "left")] {
        let (setup, truth) = recorded(name, &[]);
        let mu = truth["mu"].as_f64().unwrap();
        setup.assert_within(&format!("sources.{source}.mu"), 0.95 * mu, mu);
        setup.assert_states(0.4, 9.0, &["stable", "marginal", "slipping", "lost"]);
    }
    let (setup, _) = recorded("twist-1", &[]);
    setup.assert_within("sources.left.torsion", 0.0055, 0.0066);
}

#[test]
fn a_wrist_gets_its_own_sign_beside_fingers_that_measure_the_load() {
    for (sign, force_on) in [(1.0, "sensor"), (-1.0, "object")] {
        let bag = crate::bag::record(4.4, |bag, time| {
            routine::send_pinch(bag, time, |side| routine::force(time, side));
            let weight = Vector3::z() * -2.0 * routine::force(time, 1.0).z;
            let offset = Vector3::x() * 0.3;
            bag.wrench("/wrist", "palm", weight * sign + offset, Vector3::zeros());
        });
        let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
        setup.assert_text("wrist.force_on", force_on);
    }
}

#[test]
fn refining_a_file_replaces_what_is_measured_and_keeps_the_rest() {
    let stated = fs::read_to_string(format!("{RECORDINGS}/slick-1/params.yaml")).unwrap();
    let stated = stated
        .replace("left:", "a:")
        .replace("    sources:", "    rate: 50\n    sources:");
    let setup = Folder::with("old.yaml", stated).set_up(
        &format!("{RECORDINGS}/slick-1/bag"),
        &["--params", "old.yaml"],
    );
    setup.assert_within("sources.a.mu", 0.82, 0.87);
    setup.assert_within("gripper.closed", 0.025, 0.025);
    assert_eq!(*setup.get("rate"), Value::Integer(50));
    assert!(setup.file.contains("; was 1.5") && !setup.file.contains("left:"));
}

#[test]
fn a_sensor_may_be_mounted_in_any_way() {
    let turns = [
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 3.0],
        [0.7, -1.1, 0.4],
        [-2.0, 0.3, 1.0],
    ];
    for (turn, sign) in turns.into_iter().zip([1.0, -1.0, -1.0, 1.0]) {
        let mount =
            |side: f64| Isometry3::new(Vector3::new(-side * 0.012, 0.005, 0.03), turn.into());
        let bag = record(SECONDS, |bag, time| {
            send_fingertips(bag, time, "", sign, mount)
        });
        let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
        for (name, side) in SIDES {
            let key = |leaf| format!("sources.{name}.{leaf}");
            let sensor_from_face = mount(side).inverse();
            setup.assert_near(&key("normal"), sensor_from_face * Vector3::x() * side, 0.02);
            setup.assert_near(&key("position"), sensor_from_face.translation.vector, 0.002);
            setup.assert_text(
                &key("force_on"),
                if sign > 0.0 { "object" } else { "sensor" },
            );
            setup.assert_within(&key("mu"), 0.95 * MU, 1.01 * MU);
        }
        setup.assert_text("grasp_frame", "palm");
        setup.assert_text("gripper.joint", "stroke");
        setup.assert_within("gripper.open", 0.04, 0.04);
        setup.assert_within("gripper.closed", 0.001, 0.001);
        setup.assert_routine_is_judged();
    }
}

#[test]
fn two_arrays_in_one_message_without_a_header_are_found() {
    const SKIN: (&str, &str) = (
        "skin/msg/Stream",
        "Sensor[] sensors\n===\nMSG: skin/Sensor\nRaw[] taxels\nAxes[] forces\n\
         ===\nMSG: skin/Raw\nuint16 x\nuint16 y\nuint16 z\n\
         ===\nMSG: skin/Axes\nfloat64 x\nfloat64 y\nfloat64 z",
    );
    let bag = record(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        let pads = SIDES.map(|(_, side)| {
            let force = upright(side).inverse() * force(time, side) / 16.0;
            let with_cross_talk = force + Vector3::y() * 0.08 * force.z;
            let taxels: Vec<[f64; 3]> = (0..16)
                .map(|_| (with_cross_talk + bag.noise(0.004)).into())
                .collect();
            (vec![[32000u16; 3]; 16], taxels)
        });
        bag.send("/skin", SKIN, &pads.to_vec());
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    setup.assert_text("sources.pad_1.frame", "right_pad");
    let paths = ["x", "y", "z"].map(|axis| format!("sensors[1].forces[].{axis}"));
    assert_eq!(
        *setup.get("sources.pad_1.fields.force"),
        Value::Texts(paths.into())
    );
    assert_eq!(*setup.get("sources.pad_1.taxels.rows"), Value::Integer(4));
    setup.assert_near("sources.pad_1.normal", Vector3::z(), 0.0);
    setup.assert_within("sources.pad_1.mu", 0.95 * MU, 1.01 * MU);
    setup.assert_load(2.5, 4.0);
    setup.assert_routine_is_judged();
}

#[test]
fn a_vendor_s_resultant_gets_its_units() {
    const PAD: (&str, &str) = (
        "vendor/msg/State",
        "Header header\nfloat64 gfX\nfloat64 gfY\nfloat64 gfZ\nfloat64 gtX\nfloat64 gtY\nfloat64 \
         gtZ\nfloat64 target_grip_force",
    );
    let bag = record(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        for (name, side) in SIDES {
            let force = upright(side).inverse() * force(time, side) + bag.noise(0.02);
            let newton_millimetres = Vector3::new(3.0, 0.0, 0.0).cross(&force);
            let header = bag.header(&format!("{name}_pad"));
            let message = (
                header,
                <[f64; 3]>::from(force),
                <[f64; 3]>::from(newton_millimetres),
                5.0,
            );
            bag.send(&format!("/hub/{name}"), PAD, &message);
        }
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    setup.assert_within("sources.left.torque_scale", 0.001, 0.001);
    setup.assert_near("sources.left.position", Vector3::x() * 0.003, 1e-4);
    setup.assert_routine_is_judged();
}

#[test]
fn one_of_two_hands_must_be_chosen() {
    let bag = record(SECONDS, |bag, time| {
        send_fingertips(bag, time, "a_", 1.0, upright);
        send_fingertips(
            bag,
            profile(time, &[(2.0, 0.0), (10.0, 8.0)]),
            "bb_",
            1.0,
            upright,
        );
    });
    let folder = Folder::with("bag.mcap", bag);
    folder.assert_refused("bag.mcap", &["two hands", "--only or --grasp-frame"]);
    for (options, prefix) in [
        (&["--only", "a_"], "a_"),
        (&["--only", "bb_"], "bb_"),
        (&["--grasp-frame", "bb_palm"], "bb_"),
    ] {
        let setup = folder.set_up("bag.mcap", options);
        setup.assert_text("grasp_frame", &format!("{prefix}palm"));
        setup.assert_text("gripper.joint", &format!("{prefix}stroke"));
        setup.assert_text("sources.left.topic", &format!("/{prefix}left/wrench"));
        let other = if prefix == "a_" { "bb_" } else { "a_" };
        setup.assert_finds(&format!("/{other}left/wrench: it is none of this hand's"));
    }
}

#[test]
fn a_recording_without_a_grasp_is_refused_with_its_contents() {
    let idle = record(0.9, |bag, time| {
        send_fingertips(bag, time, "", 1.0, upright)
    });
    let arm = record(2.0, |bag, time| {
        bag.joint("shoulder", time);
        bag.send("/skin", ("acme/msg/Skin", ""), &1.0);
    });
    for (bag, causes) in [
        (
            idle,
            [
                "no force sensor was touched",
                "/left/wrench ",
                "(90 messages)",
            ],
        ),
        (
            arm,
            [
                "/skin may be the fingers' sensor",
                "/joint_states ",
                "no definition of acme/msg/Skin",
            ],
        ),
    ] {
        let message = Folder::with("bag.mcap", bag).refusal(&["setup", "bag.mcap"]);
        assert!(
            causes.iter().all(|cause| message.contains(cause)),
            "{message}"
        );
    }
}
