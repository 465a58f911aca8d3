//! Recordings that invite a wrong file: copies of a sensor, a late start, an end with no slide.

use super::*;
use crate::bag::{Bag, record};
use crate::others::send_contacts;
use crate::routine::{MU, SECONDS, SIDES, force, profile, send_hand, send_pinch, upright};

fn folder(seconds: f64, publish: impl FnMut(&mut Bag, f64)) -> Folder {
    Folder::with("bag.mcap", record(seconds, publish))
}

/// `topic` and `frame` have SIDE for the finger's name.
fn send_sensors(bag: &mut Bag, time: f64, topic: &str, frame: &str) {
    for (name, side) in SIDES {
        let [topic, frame] = [topic, frame].map(|text| text.replace("SIDE", name));
        bag.wrench(
            &topic,
            &frame,
            upright(side).inverse() * force(time, side),
            Vector3::zeros(),
        );
    }
}

#[test]
fn a_filtered_copy_is_no_further_finger() {
    for copy in [
        "/SIDE/wrench_filtered",
        "/filtered/SIDE",
        "/node_b/SIDE/out",
    ] {
        let folder = folder(SECONDS, |bag, time| {
            send_pinch(bag, time, |side| force(time, side));
            send_sensors(bag, time - 0.03, copy, "SIDE_pad");
        });
        let setup = folder.set_up("bag.mcap", &[]);
        assert_eq!(setup.count_sources(), 2, "{}", setup.file);
        setup.assert_text("sources.left.topic", "/left/wrench");
        setup.assert_finds(&format!("{}: it may sense", copy.replace("SIDE", "right")));
        setup.assert_load(2.5, 4.0);
    }
}

#[test]
fn a_contact_and_a_force_torque_sensor_are_one_finger() {
    for frame in ["SIDE_pad", "robot/SIDE_joint/ft"] {
        let folder = folder(SECONDS, |bag, time| {
            send_hand(bag, time, "", upright);
            send_contacts(bag, time);
            send_sensors(bag, time, "/load_cell_SIDE", frame);
        });
        let setup = folder.set_up("bag.mcap", &[]);
        assert_eq!(setup.count_sources(), 2, "{}", setup.file);
        assert!(!setup.file.contains("replay:"), "{}", setup.file);
        setup.assert_finds("it may sense the same finger");
        setup.assert_load(2.5, 4.0);
    }
}

#[test]
fn a_recording_that_begins_in_hand_does_not_take_the_hold_for_open() {
    let from = |start: f64, seconds: f64| {
        let publish = |bag: &mut Bag, time: f64| {
            send_pinch(bag, start + time, |side| force(start + time, side));
        };
        folder(seconds, publish).set_up("bag.mcap", &[])
    };
    let dropped = from(7.0, 3.4);
    assert!(!dropped.parameters.contains_key("gripper.open"));
    dropped.assert_finds("a gripper joint");
    dropped.assert_states(2.6, 3.4, &["lost"]);

    let placed = from(2.0, 2.4);
    placed.assert_within("gripper.open", 0.04, 0.04);
    placed.assert_states(2.0, 2.4, &["empty"]);
}

#[test]
fn a_light_grip_at_the_start_is_no_offset() {
    let publish = |bag: &mut Bag, time: f64| {
        send_pinch(bag, 7.0 + time, |side| force(7.0 + time, side) / 5.0);
    };
    let setup = folder(3.4, publish).set_up("bag.mcap", &[]);
    assert!(!setup.parameters.contains_key("gripper.open"));
}

#[test]
fn a_place_a_drop_and_a_knock_show_no_friction() {
    let lifted = [(1.7, 0.0), (1.9, 1.5), (2.9, 1.5)];
    // Each has its load and its squeeze from 2.9 s on. The jaws open at 3.6 s.
    let pressed_down = ([(3.1, -1.4), (3.5, -1.4), (3.6, 0.0)], 3.6);
    let dropped = ([(3.1, 1.5), (3.19, 1.5), (3.2, 0.0)], 3.2);
    let knocked_out = ([(3.05, 2.0), (3.19, 10.0 * MU), (3.2, 0.0)], 3.2);
    for (end, lets_go) in [pressed_down, dropped, knocked_out] {
        let folder = folder(4.4, |bag, time| {
            let squeeze = profile(
                time,
                &[
                    (1.2, 0.0),
                    (1.25, 10.0),
                    (lets_go - 0.01, 10.0),
                    (lets_go, 0.0),
                ],
            );
            let load = profile(time, &[&lifted[..], &end].concat());
            send_pinch(bag, time, |side| Vector3::new(side * squeeze, 0.0, load));
        });
        let setup = folder.set_up("bag.mcap", &[]);
        let range = setup.get("sources.left.mu_range");
        assert_eq!(*range, [0.25, 1.2].into(), "{end:?}");
    }
}

#[test]
fn a_finger_that_reads_only_nan_is_named() {
    let folder = folder(SECONDS, |bag, time| {
        send_pinch(bag, time, |side| force(time, side));
        let blank = Vector3::repeat(f64::NAN);
        bag.wrench("/thumb/ft", "thumb", blank, blank);
    });
    folder.assert_refused("bag.mcap", &["/thumb/ft is NaN", "--only"]);
    let setup = folder.set_up("bag.mcap", &["--only", "wrench"]);
    setup.assert_finds("/thumb/ft");
    setup.assert_routine_is_judged();
}

#[test]
fn a_file_that_finds_no_grasp_is_not_written() {
    let folder = folder(SECONDS, |bag, time| {
        send_pinch(bag, time, |side| force(time, side) * side.max(0.0));
    });
    folder.assert_refused("bag.mcap", &["no grasp", "1 of the 2 contacts"]);
}

#[test]
fn sensing_topics_that_are_left_out_are_named() {
    let others = [
        ("/gelsight/image_raw", "sensor_msgs/msg/Image", "an image"),
        ("/palm/tactile", "acme/msg/Skin", "no definition"),
        (
            "/estimate",
            "geometry_msgs/msg/WrenchWithCovariance",
            "no force",
        ),
    ];
    let folder = folder(SECONDS, |bag, time| {
        send_pinch(bag, time, |side| force(time, side));
        for (topic, message_type, _) in others {
            bag.send(topic, (message_type, ""), &0.0);
        }
        bag.send("/battery", ("std_msgs/msg/Float64", ""), &24.0);
    });
    let findings = folder.set_up("bag.mcap", &[]).findings;
    for (topic, _, why) in others {
        let mut lines = findings.lines();
        assert!(
            lines.any(|line| line.contains(topic) && line.contains(why)),
            "{findings}"
        );
    }
    assert!(!findings.contains("/battery"));
}

#[test]
fn topics_without_a_leading_slash_are_found() {
    let folder = folder(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        send_sensors(bag, time, "SIDE/wrench", "SIDE_pad");
    });
    let setup = folder.set_up("bag.mcap", &[]);
    setup.assert_text("sources.left.topic", "/left/wrench");
    setup.assert_routine_is_judged();
}
