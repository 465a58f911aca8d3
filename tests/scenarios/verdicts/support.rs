//! What bears the object: the hand, something else, or nothing.

use grasp_monitor::internals::monitor::State::*;
use grasp_monitor::internals::monitor::{Cause, Severity};

use crate::rig::pinch::{GRIPPER, RATE, WEIGHT};
use crate::rig::robotiq::{COMMAND, GRIP, Robotiq};
use crate::rig::{GRAVITY, Rig, assert_near};

/// Changes the wrist's load steadily.
fn change_load(hand: &mut Robotiq, newtons: f64, seconds: f64) {
    let steps = (seconds * 100.0).round();
    for _ in 0..steps as usize {
        hand.wrist[2] += newtons / steps;
        hand.stay(0.01);
    }
}

#[test]
fn a_weight_that_vanishes_from_locked_jaws_is_lost_whatever_the_wrist_keeps_of_it() {
    for weight in [0.8, 4.0, 12.0] {
        for kept in [0.0, 0.2] {
            let mut hand = Robotiq::weighing("", weight);
            hand.rise(0.1);
            change_load(&mut hand, (kept - 1.0) * weight, 0.01);
            hand.stay(0.4);
            hand.rig.expect(Lost);
            hand.stay(2.0);
            assert!(hand.rig.states().ends_with(&[Touching, Lost]), "{weight} N");
            hand.rig.send(COMMAND, &0.0);
            hand.travel(0.0);
            hand.rig.expect(Empty);
        }
    }
}

#[test]
fn a_noiseless_wrist_shows_a_drop_in_a_steady_move() {
    let mut hand = Robotiq::weighing("", 4.0);
    hand.rise(0.1);
    for step in 0..150 {
        hand.height += 0.000_5;
        if step == 100 {
            hand.wrist[2] -= 4.0;
        }
        hand.stay(0.01);
    }
    hand.rig.expect(Lost);
}

#[test]
fn a_weight_that_is_taken_slowly_is_neither_stable_nor_lost_until_the_hand_moves_away() {
    let mut hand = Robotiq::weighing("", 4.0);
    change_load(&mut hand, -4.0, 1.0);
    hand.stay(2.0);
    assert_eq!(hand.rig.states(), [Stable, Touching]);
    assert!(hand.rig.regrasps.is_empty());
    hand.rise(0.05);
    hand.rig.expect(Lost);
}

#[test]
fn a_person_who_takes_the_weight_and_goes_on_pulling_shows_that_the_object_is_there() {
    for (up, aside) in [(5.0, 0.0), (4.0, 1.2)] {
        let mut hand = Robotiq::weighing("", 4.0);
        hand.rise(0.1);
        hand.wrist[1] += aside;
        hand.torque[0] -= aside * 0.13;
        change_load(&mut hand, -up, 0.5);
        hand.stay(0.5);
        hand.rig.expect(Stable);
        (hand.wrist, hand.torque) = ([0.0, 0.0, GRAVITY], [0.0; 3]);
        hand.stay(0.3);
        assert_ne!(hand.rig.last().state, Stable);
    }
}

#[test]
fn a_drift_that_comes_with_a_lift_does_not_pass_for_an_object_that_stayed_behind() {
    let mut hand = Robotiq::weighing("", 0.0);
    for _ in 0..4 {
        hand.wrist[1] += 0.4;
        hand.rise(0.05);
    }
    hand.stay(1.0);
    assert_ne!(hand.rig.last().state, Stable);
}

#[test]
fn an_object_that_is_set_down_and_lifted_again_is_never_lost() {
    for press in [0.0, 3.0] {
        let mut hand = Robotiq::weighing("", 4.0);
        hand.rise(0.1);
        hand.rise(-0.09);
        for _ in 0..50 {
            hand.height -= 0.0001;
            change_load(&mut hand, (-4.0 - press) / 50.0, 0.01);
        }
        hand.stay(1.0);
        change_load(&mut hand, 4.0 + press, 0.2);
        hand.rise(0.1);
        hand.rig.expect(Stable);
        assert!(hand.rig.regrasps.is_empty());
    }
}

#[test]
fn a_pull_that_ends_with_the_weight_still_there_is_no_loss() {
    let mut hand = Robotiq::weighing("", 0.6);
    change_load(&mut hand, 8.0, 0.8);
    change_load(&mut hand, -8.0, 0.01);
    hand.stay(1.0);
    assert_eq!(hand.rig.states(), [Stable]);
}

#[test]
fn a_payload_that_the_driver_takes_off_is_put_back() {
    let mut hand = Robotiq::weighing("wrist.subtracts_payload: true", 0.5 * GRAVITY);
    hand.rise(0.1);
    hand.rig.send_object(0.5, None, -1.0);
    change_load(&mut hand, -0.5 * GRAVITY, 0.01);
    hand.stay(1.0);
    assert_near(hand.rig.last().load_margin, GRIP / (0.5 * GRAVITY), 1e-2);
    assert_eq!(hand.rig.states(), [Stable]);
    change_load(&mut hand, -0.5 * GRAVITY, 0.01);
    hand.stay(0.4);
    hand.rig.expect(Lost);
}

#[test]
fn friction_that_runs_out_against_a_table_is_warned_of_and_drops_nothing() {
    let mut rig = Rig::carrying("");
    rig.hold(0.5, 20.0, -2.0 * 0.6 * 20.0);
    assert_eq!(rig.last().cause, Cause::Supported);
    let warning = rig.warnings.last().unwrap();
    assert_eq!(warning.severity, Severity::Slipping);
    rig.hold(0.3, 0.0, 0.0);
    let states = rig.states();
    assert_eq!(states.last(), Some(&Empty));
    assert!(!states.contains(&Slipping) && rig.regrasps.is_empty());
}

#[test]
fn a_light_grip_is_lost_though_its_pads_remember_it() {
    for grip in [2.0, 3.0, 6.0] {
        let mut rig = Rig::pinch("");
        rig.hold(0.3, 0.0, 0.0);
        rig.hold(0.4, grip, 0.0);
        rig.hold(1.5, grip, 0.4 * grip);
        rig.expect(Stable);
        rig.hold(0.3, 0.4, 0.0);
        rig.states();
        rig.hold(4.0, 0.4, 0.0);
        assert_eq!(rig.states(), [Lost], "{grip} N");
    }
}

#[test]
fn cloth_that_is_pressed_flat_is_a_grasp_once_it_hangs() {
    let mut rig = Rig::pinch(GRIPPER);
    rig.hold_at(0.3, 0.0, 0.0, 0.0);
    rig.run(1.0, RATE, |rig, share| {
        rig.send_joint("jaw", 0.034 + 0.006 * share, 0.0);
        rig.press(15.0 * share, 0.0);
    });
    rig.hold_at(0.5, 0.04, 15.0, 0.0);
    rig.hold_at(0.5, 0.04, 15.0, WEIGHT);
    rig.expect(Stable);
    assert!(rig.regrasps.is_empty());
}

#[test]
fn a_grasp_that_carries_nothing_yet_says_so() {
    let mut rig = Rig::pinch("");
    rig.hold(0.4, 20.0, 0.0);
    rig.expect_reason(Stable, "carries no load");
}
