//! A simulator's contacts, an IMU, and a recording without TF.

use super::*;
use crate::bag::{Bag, record};
use crate::routine::{MU, SECONDS, SIDES, force, opening, send_hand, upright};
use grasp_monitor::internals::sensing::messages::{
    GazeboContact, GazeboContacts, GazeboWrench, Imu,
};

pub fn send_contacts(bag: &mut Bag, time: f64) {
    for (name, side) in SIDES {
        if force(time, side).x == 0.0 {
            continue;
        }
        let mut wrench = GazeboWrench::default();
        wrench.body_1_wrench.force = (force(time, side) / 2.0 + bag.noise(1e-3)).into();
        let mut contact = GazeboContact {
            positions: [-0.005, 0.005]
                .map(|y| [-side * opening(time), y, 0.3])
                .into(),
            normals: vec![[1.0, 0.0, 0.0]; 2],
            wrenches: vec![wrench; 2],
            ..GazeboContact::default()
        };
        contact.collision1.name = "box::link::collision".into();
        contact.collision2.name = format!("robot::{name}_pad::collision");
        let message = GazeboContacts {
            header: bag.header(""),
            contacts: vec![contact],
        };
        let message_type = ("ros_gz_interfaces/msg/Contacts", "");
        bag.send(&format!("/{name}/contacts"), message_type, &message);
    }
}

#[test]
fn gazebo_s_fingers_are_told_from_the_object_and_only_the_hand_s_imu_is_used() {
    let bag = record(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        for frame in ["camera", "palm"] {
            let imu = Imu {
                header: bag.header(frame),
                linear_acceleration: (Vector3::z() * 9.81 + bag.noise(0.02)).into(),
                ..Imu::default()
            };
            bag.send(&format!("/{frame}/imu"), ("sensor_msgs/msg/Imu", ""), &imu);
        }
        send_contacts(bag, time);
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    setup.assert_text("sources.left.collision", "robot::left_pad::collision");
    setup.assert_text("imu.topic", "/palm/imu");
    setup.assert_near("sources.right.normal", Vector3::z(), 0.0);
    setup.assert_within("sources.left.mu", 0.95 * MU, MU);
    setup.assert_routine_is_judged();
}

#[test]
fn pads_without_transforms_are_assumed_to_face_each_other() {
    let bag = record(SECONDS, |bag, time| {
        for (name, side) in SIDES {
            let on_sensor = upright(side).inverse() * -force(time, side);
            bag.wrench(&format!("/{name}/wrench"), "", on_sensor, Vector3::zeros());
        }
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    assert!(
        setup
            .findings
            .contains("static_transform_publisher --x -0.02 --y 0 --z 0 --roll ")
    );
    setup.assert_finds("--frame-id hand --child-frame-id right");
    setup.assert_text("sources.left.force_on", "sensor");
    setup.assert_routine_is_judged();
}

#[test]
fn a_simulator_s_clock_is_used() {
    let bag = record(SECONDS, |bag, time| {
        let header = bag.header("");
        bag.send(
            "/clock",
            ("rosgraph_msgs/msg/Clock", ""),
            &(header.sec, header.nanosec),
        );
        routine::send_pinch(bag, time, |side| force(time, side));
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    assert_eq!(*setup.get("use_sim_time"), true.into());
    setup.assert_routine_is_judged();
}
