//! The state machine and the regrasp flag.

use crate::rig::pinch::{GRIPPER, MARGIN, RATE, WEIGHT, pad_poses, reading};
use crate::rig::{Rig, assert_near, yaml};
use grasp_monitor::internals::monitor::State::*;
use grasp_monitor::internals::monitor::{Cause, Command, LoadSource};
use grasp_monitor::internals::sensing::messages::{Wrench, WrenchStamped};

#[test]
fn two_soft_fingers_hold_half_a_kilogram() {
    let rig = Rig::carrying("");
    let status = rig.last();
    assert_near(status.load_margin, 4.893, 1e-3);
    assert_near(status.required_force, 4.0875, 1e-3);
    assert_near(status.load.force.z, -WEIGHT, 1e-6);
    assert_near(status.contacts[0].utilization, 1.0 / MARGIN, 1e-6);
    assert!(status.force_closure && status.holds && !status.form_closure && !status.forces_assumed);
    assert!(status.epsilon > 0.0 && status.disturbance_margin > 0.0);
    assert_eq!(
        (status.load_source, status.grasp_id),
        (LoadSource::Contacts, 1)
    );
}

#[test]
fn statuses_come_at_the_rate() {
    let mut rig = Rig::carrying("rate: 50");
    rig.hold(1.0, 20.0, WEIGHT);
    assert_eq!(rig.statuses.len(), 1 + 50);
}

#[test]
fn a_pick_and_place_raises_no_alarm() {
    let mut rig = Rig::pinch("");
    rig.hold(0.2, 0.0, 0.0);
    rig.hold(0.3, 20.0, 0.0);
    rig.hold(0.5, 20.0, WEIGHT);
    rig.hold(0.2, 20.0, 0.0);
    rig.run(0.2, RATE, |rig, share| {
        rig.press(20.0 * (1.0 - share), 0.05)
    });
    rig.hold(0.2, 0.0, 0.0);
    assert_eq!(
        rig.states(),
        [NoData, Empty, Touching, Stable, Touching, Empty]
    );
    assert!(rig.warnings.is_empty() && rig.regrasps.is_empty());
}

#[test]
fn a_brush_with_one_finger_is_no_grasp() {
    let mut rig = Rig::pinch("");
    rig.run(0.5, RATE, |rig, _| {
        rig.send_finger("left", reading(3.0, 1.8));
        rig.send_finger("right", reading(0.0, 0.0));
    });
    rig.hold(0.2, 0.0, 0.0);
    assert_eq!(rig.states(), [NoData, Touching, Empty]);
    assert!(rig.warnings.is_empty() && rig.last().grasp_id == 0);
}

fn palm_up(overrides: &str) -> Rig {
    let parameters = "{grasp_frame: palm, min_contacts: 1, sources: {palm: {type: wrench, topic: /palm, mu: 0.5, max_force: unlimited}}}";
    let mut rig = Rig::new(yaml(parameters), overrides);
    let wrench = Wrench {
        force: [0.2, 0.0, -WEIGHT],
        torque: [0.01, 0.0, 0.001],
    };
    rig.run(0.4, RATE, |rig, _| {
        rig.send(
            "/palm",
            &WrenchStamped {
                header: rig.header("palm"),
                wrench: wrench.clone(),
            },
        )
    });
    rig
}

#[test]
fn a_palm_up_hold_is_stable_only_where_closure_is_not_required() {
    assert_eq!(palm_up("").expect(Marginal).cause, Cause::NoClosure);
    let rig = palm_up("require_force_closure: false");
    let status = rig.expect(Stable);
    assert!(status.holds && !status.force_closure && status.load_margin == f64::INFINITY);
}

#[test]
fn a_grip_too_weak_to_lift_is_marginal_on_the_table() {
    let mut rig = Rig::pinch("object: {mass: 0.5}");
    rig.hold(0.4, 3.0, 0.0);
    let status = rig.expect(Marginal);
    assert_eq!(
        (status.load_source, status.holds, status.regrasp_needed),
        (LoadSource::Mass, false, false)
    );
    assert_near(status.load_margin, MARGIN * 3.0 / 20.0, 1e-3);
    rig.hold(0.4, 3.0, 0.0);
    assert!(rig.last().regrasp_needed && !rig.states().contains(&Stable));
}

#[test]
fn a_drop_is_lost_until_the_gripper_opens() {
    let mut rig = Rig::carrying(GRIPPER);
    rig.hold_at(2.0, 0.04, 0.0, 0.0);
    assert!(rig.expect(Lost).regrasp_needed);
    rig.hold_at(0.1, 0.0, 0.0, 0.0);
    let status = rig.expect(Empty);
    assert_eq!(
        (
            status.regrasp_needed,
            status.regrasp_count,
            rig.regrasps.len()
        ),
        (false, 1, 1)
    );
}

#[test]
fn a_light_load_along_the_grip_counts_and_unequal_gains_do_not() {
    for (difference, ending) in [(2.0, Lost), (1.0, Empty)] {
        let mut rig = Rig::pinch("");
        rig.run(0.4, RATE, |rig, _| {
            rig.send_finger("left", reading(20.0 + difference, 0.0));
            rig.send_finger("right", reading(20.0, 0.0));
        });
        rig.hold(0.1, 0.0, 0.0);
        rig.expect(ending);
    }
}

#[test]
fn lost_ends_with_a_reset_or_a_new_grasp() {
    let mut rig = Rig::carrying("");
    rig.hold(0.2, 0.0, 0.0);
    rig.expect(Lost);
    rig.hold(0.5, 20.0, WEIGHT);
    assert!(rig.expect(Stable).regrasp_needed && rig.last().grasp_id == 2);
    rig.hold(0.7, 20.0, WEIGHT);
    assert!(!rig.last().regrasp_needed);
    rig.hold(0.2, 0.0, 0.0);
    rig.command(Command::Reset).unwrap();
    assert_eq!(
        (rig.expect(Empty).regrasp_needed, rig.last().regrasp_count),
        (false, 2)
    );
}

#[test]
fn pads_that_meet_after_a_drop_are_no_grasp() {
    let mut rig = Rig::carrying(GRIPPER);
    rig.hold_at(0.1, 0.03, 0.0, 0.0);
    rig.hold_at(1.0, 0.04, 20.0, 0.0);
    rig.expect(Lost);
}

#[test]
fn a_release_in_mid_air_is_no_loss() {
    let expected = |rig: &mut Rig| drop(rig.command(Command::ExpectRelease));
    let opened = |rig: &mut Rig| {
        rig.run(0.05, RATE, |rig, share| {
            rig.send_joint("jaw", 0.02 - 0.004 * share, 0.0);
            rig.press(20.0 - 5.0 * share, WEIGHT);
        })
    };
    let commanded = |rig: &mut Rig| rig.send("/command", &0.0);
    for announce in [&expected as &dyn Fn(&mut Rig), &opened, &commanded] {
        let mut rig = Rig::carrying(&format!("{GRIPPER}\ngripper.command.topic: /command"));
        announce(&mut rig);
        rig.fade(0.2, 15.0, 0.0, 0.6);
        rig.run(0.25, RATE, |rig, _| {
            rig.send_joint("jaw", 0.016, 0.0);
            rig.press(0.0, 0.0);
        });
        assert_eq!(rig.states(), [Stable, Touching, Empty]);
        assert!(rig.warnings.is_empty() && rig.regrasps.is_empty());
    }
}

#[test]
fn jaws_that_a_soft_object_parts_as_their_grip_fades_have_lost_it_once_they_run_shut() {
    let mut rig = Rig::carrying(GRIPPER);
    rig.run(0.3, RATE, |rig, share| {
        rig.send_joint("jaw", 0.02 - 0.003 * share, 0.0);
        rig.press(20.0 - 18.0 * share, WEIGHT);
    });
    rig.run(0.3, RATE, |rig, share| {
        rig.send_joint("jaw", 0.017 + 0.02 * (share - 0.2).max(0.0), 0.0);
        rig.press(0.0, 0.0);
    });
    rig.expect(Lost);
}

#[test]
fn stiff_jaws_that_unload_before_they_have_opened_far_are_releasing() {
    let mut rig = Rig::carrying(GRIPPER);
    rig.run(0.3, RATE, |rig, share| {
        rig.press(0.0, 0.0);
        rig.send_joint("jaw", 0.02 - 0.003 * share, 0.0);
    });
    assert!(rig.expect(Empty).cause == Cause::Released && rig.regrasps.is_empty());
}

#[test]
fn an_expected_release_that_never_came_excuses_nothing_later() {
    let mut rig = Rig::carrying("release_window: 0.5");
    rig.command(Command::ExpectRelease).unwrap();
    rig.hold(0.6, 20.0, WEIGHT);
    rig.hold(0.1, 0.0, 0.0);
    rig.expect(Lost);
}

#[test]
fn a_sensor_that_dies_mid_carry_is_named_and_raises_the_flag() {
    let mut rig = Rig::carrying("");
    let left_alone = |rig: &mut Rig, seconds| {
        rig.run(seconds, RATE, |rig, _| {
            rig.send_finger("left", reading(20.0, WEIGHT / 2.0))
        })
    };
    left_alone(&mut rig, 0.11);
    rig.expect_reason(NoData, "/right/wrench");
    assert!(rig.last().load_margin.is_nan() && !rig.last().holds && !rig.last().regrasp_needed);
    left_alone(&mut rig, 0.6);
    rig.command(Command::Reset).unwrap();
    left_alone(&mut rig, 0.1);
    assert!(rig.expect(NoData).regrasp_needed);
    rig.hold(0.1, 20.0, WEIGHT);
    assert_eq!(
        (rig.expect(Stable).grasp_id, rig.last().regrasp_needed),
        (1, false)
    );
}

#[test]
fn an_object_that_went_unseen_is_lost() {
    let mut rig = Rig::carrying("");
    rig.wait(0.3);
    rig.hold(0.2, 0.0, 0.0);
    assert!(!rig.states()[1..].contains(&Stable));
    rig.expect(Lost);
}

#[test]
fn a_pause_silences_the_alarms() {
    let mut rig = Rig::carrying("");
    rig.command(Command::Enable(false)).unwrap();
    rig.hold(1.0, 4.0, 4.8);
    assert_eq!(rig.states(), [Stable, Paused]);
    assert!(rig.warnings.is_empty() && rig.regrasps.is_empty());
    rig.command(Command::Enable(true)).unwrap();
    assert!(rig.expect(Slipping).regrasp_needed && rig.warnings.len() == 2);
}

#[test]
fn a_stuck_solver_does_not_delay_a_warning() {
    let mut rig = Rig::carrying("");
    rig.solver_stuck = true;
    rig.hold(0.3, 20.0, WEIGHT);
    rig.expect(Stable);
    rig.hold(0.004, 20.0, 24.0);
    rig.expect(Slipping);
}

#[test]
fn each_margin_can_gate_stable() {
    for (gate, cause) in [
        ("min_load_margin: 5", Cause::LowLoadMargin),
        ("min_epsilon: 0.5", Cause::LowEpsilon),
        ("min_disturbance_margin: 10", Cause::LowDisturbanceMargin),
    ] {
        let mut rig = Rig::pinch(gate);
        rig.hold(0.3, 20.0, WEIGHT);
        assert_eq!(rig.expect(Marginal).cause, cause);
    }
}

#[test]
fn noise_on_axes_that_the_contact_lacks_changes_nothing() {
    let mut rig = Rig::pinch(
        "{sources.left.torsion: 0, sources.right.torsion: 0, require_force_closure: false}",
    );
    rig.run(0.4, RATE, |rig, _| {
        rig.send_finger(
            "left",
            Wrench {
                torque: [0.01, -0.02, 0.03],
                ..reading(20.0, WEIGHT / 2.0)
            },
        );
        rig.send_finger("right", reading(20.0, WEIGHT / 2.0));
    });
    assert_near(rig.expect(Stable).load_margin, MARGIN, 1e-3);
}

#[test]
fn jaws_that_are_pushed_apart_have_not_released() {
    for (leaving_time, end) in [(0.002, 0.017), (0.04, 0.04)] {
        let mut rig = Rig::carrying(GRIPPER);
        rig.hold_at(0.1, 0.017, 20.0, WEIGHT);
        rig.expect(Stable);
        rig.run(leaving_time, RATE, |rig, share| {
            rig.press(20.0 * (1.0 - share), WEIGHT * (1.0 - share))
        });
        rig.hold_at(0.1, 0.017, 0.0, 0.0);
        rig.hold_at(0.5, end, 0.0, 0.0);
        rig.expect(Lost);
    }
}

#[test]
fn pads_that_meet_are_no_grasp_without_a_joint_either() {
    let mut rig = Rig::carrying("");
    rig.hold(0.2, 0.0, 0.0);
    rig.hold(2.0, 20.0, 0.0);
    rig.expect(Lost);

    let mut rig = Rig::pinch("");
    rig.hold(0.2, 0.0, 0.0);
    for (side, mut pose) in pad_poses() {
        pose.translation.x = 0.0;
        rig.fix("palm", side, pose);
    }
    rig.hold(0.5, 20.0, 0.0);
    rig.expect_reason(Touching, "pressing on each other");
}

#[test]
fn a_source_that_sends_no_shear_loses_its_object() {
    let stated = "{sources.left.measures_shear: false, sources.right.measures_shear: false}";
    for (overrides, held) in [("object.mass: 0.5", Stable), (stated, NoData)] {
        let mut rig = Rig::pinch(overrides);
        rig.hold(0.4, 20.0, 0.0);
        rig.expect(held);
        rig.hold(0.2, 0.0, 0.0);
        rig.expect(Lost);
    }
}
