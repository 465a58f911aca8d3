//! Each way in which a reflex has been seen to do harm, and what it is there for.

use grasp_monitor::internals::reflex::Hindrance;

use crate::closed_loop::{ClosedLoop, Record};
use crate::rig::assert_near;
use crate::story::{Pick, Robot, TICK};

const STEP: Option<f64> = Some(1e-4);

/// 14 N hold the first weight, and 30 N are the target for the last.
fn filled() -> Pick {
    Pick {
        grip: 14.0,
        weight: 7.0,
        extra_weight: 11.0,
        ..Pick::default()
    }
}

/// It is grippier than stated, so that it stays in the hand even without help.
fn filled_and_grippy() -> Pick {
    Pick {
        mu: 0.9,
        duration: 7.0,
        ..filled()
    }
}

/// The robot's record with a topic, and with an action.
fn run(robot: Robot, pick: &Pick) -> [Record; 2] {
    [false, true].map(|has_action| {
        let robot = Robot {
            has_action,
            ..robot.clone()
        };
        ClosedLoop::new(&robot, true).run(pick)
    })
}

fn run_with(change: impl FnOnce(&mut Robot, &mut Pick), mut pick: Pick) -> [Record; 2] {
    let mut robot = Robot::default();
    change(&mut robot, &mut pick);
    run(robot, &pick)
}

#[track_caller]
fn assert_hindered(record: &Record, hindrance: Hindrance) {
    let found = &record.hindrances;
    assert!(found.contains(&hindrance), "{found:?}");
}

#[test]
fn it_holds_what_the_application_alone_would_drop() {
    let behaviors: [fn(&mut Pick); 5] = [
        |_| {},
        |pick| pick.repeats_every = 0.01,
        |pick| pick.preshapes = true,
        |pick| pick.first_stage = Some((0.3, 1.6)),
        |pick| pick.first_stage = Some((0.9, 2.5)),
    ];
    for (step, is_self_locking) in [(None, false), (STEP, false), (STEP, true)] {
        for behavior in behaviors {
            let robot = Robot {
                step,
                is_self_locking,
                ..Robot::default()
            };
            let mut pick = filled();
            behavior(&mut pick);
            assert!(ClosedLoop::new(&robot, false).run(&pick).has_dropped);
            for record in run(robot, &pick) {
                assert!(!record.has_dropped, "{step:?} {pick:?}");
                assert!(
                    record.last_squeeze() > 25.0 && record.peak() < 35.0,
                    "{step:?} {pick:?}"
                );
            }
        }
    }
}

#[test]
fn a_sound_grasp_gets_no_command() {
    for step in [None, STEP] {
        let change = |robot: &mut Robot, pick: &mut Pick| {
            robot.step = step;
            robot.noise = 0.05;
            pick.fades_to = 0.8;
        };
        for record in run_with(change, Pick::default()) {
            assert_eq!(record.own().count(), 0);
        }
    }
}

#[test]
fn each_pick_is_tightened_from_its_own_effort() {
    let pick = |grip: f64, weight: f64| Pick {
        grip,
        weight,
        lowers: 4.5..4.7,
        opens_at: 5.0,
        ..Pick::default()
    };
    let robot = Robot {
        has_action: true,
        ..Robot::default()
    };
    let mut closed_loop = ClosedLoop::new(&robot, true);
    for (grip, weight) in [(30.0, 23.5), (2.0, 1.8), (30.0, 23.5)] {
        let record = closed_loop.run(&pick(grip, weight));
        assert!(!record.has_dropped && record.is_open);
        assert!(record.own().all(|sent| sent.command.effort >= Some(grip)));
        assert_near(record.peak(), 2.0 * weight / 1.2, 0.15);
    }
}

#[test]
fn no_limit_cuts_a_grip_that_5_5_kg_need() {
    for loosen in ["to_application", "to_load"] {
        for (limit, max_effort) in [(None, 1000.0), (Some(200.0), 40.0), (None, 40.0)] {
            let robot = Robot {
                loosen,
                limit,
                max_effort,
                ..Robot::default()
            };
            let pick = Pick {
                grip: 100.0,
                weight: 54.0,
                duration: 8.0,
                ..Pick::default()
            };
            for record in run(robot, &pick) {
                let held = &record.squeezes[(1.0 / TICK) as usize..];
                assert!(held.iter().all(|squeeze| *squeeze > 88.0));
            }
        }
    }
}

#[test]
fn cross_talk_on_a_light_object_raises_nothing() {
    let troubles: [fn(&mut Pick); 4] = [
        |_| {},
        |pick| pick.monitor_restarts = 2.5..2.8,
        |pick| pick.wild_sample = Some((3.0, [4.0, 30.0, 0.0])),
        |pick| pick.lifts = 0.6..0.65,
    ];
    for trouble in troubles {
        let robot = Robot {
            has_mu_range: true,
            cross_talk: [[0.15, 0.0]; 2],
            ticks_per_sample: 2,
            ..Robot::default()
        };
        let mut pick = Pick {
            grip: 4.0,
            weight: 0.5,
            ..Pick::default()
        };
        trouble(&mut pick);
        for record in run(robot, &pick) {
            assert!(record.peak() <= 4.0, "{}", record.story);
        }
    }
}

#[test]
fn a_grasp_that_is_loaded_from_its_start_is_still_tightened() {
    let handed_over = Pick {
        grip: 10.0,
        weight: 9.5,
        mu: 0.9,
        lifts: 0.52..0.57,
        ..Pick::default()
    };
    for record in run(Robot::default(), &handed_over) {
        assert_near(record.last_squeeze(), 2.0 * 9.5 / 1.2, 0.15);
    }
}

#[test]
fn a_squeeze_that_falls_short_does_not_wind_the_command_up() {
    let faults: [fn(&mut Robot, &mut Pick); 6] = [
        |_, pick| pick.controller_stalls = 2.6..4.0,
        |_, pick| pick.controller_stalls = 3.0..4.5,
        |robot, _| robot.lag = 0.4,
        |robot, _| robot.sensor_range = 16.0,
        |robot, _| robot.sensor_range = 22.0,
        |robot, _| robot.obeys_the_reflex = false,
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        for record in run_with(fault, filled_and_grippy()) {
            assert!(
                record.own().all(|sent| sent.command.effort < Some(40.0)),
                "{index}"
            );
            assert!(!record.has_dropped, "{index}");
        }
    }
}

#[test]
fn a_squeeze_that_does_not_respond_stops_it() {
    for step in [None, STEP] {
        let change = |robot: &mut Robot, _: &mut Pick| {
            robot.step = step;
            robot.obeys_the_reflex = false;
        };
        for record in run_with(change, filled_and_grippy()) {
            assert_hindered(&record, Hindrance::NoResponse);
            assert!(record.own().last().unwrap().time < 4.0);
        }
    }
}

#[test]
fn fingers_that_deliver_a_fifth_are_followed_up() {
    let change = |robot: &mut Robot, pick: &mut Pick| {
        robot.delivery = 0.2;
        pick.extra_weight = 9.0;
        pick.extra_comes = 2.5..2.52;
    };
    for record in run_with(change, filled()) {
        assert!(!record.has_dropped);
        assert_near(record.last_squeeze(), 26.7, 0.15);
    }
}

#[test]
fn a_fade_that_outruns_a_rise_is_still_followed() {
    for seconds in [1.5, 2.0, 3.0] {
        let change = |_: &mut Robot, pick: &mut Pick| {
            pick.extra_weight = 0.0;
            pick.extra_comes = 2.5..2.5 + seconds;
            pick.fades_to = 0.2;
        };
        for record in run_with(change, filled_and_grippy()) {
            assert!(
                !record.has_dropped && record.last_squeeze() > 9.0,
                "{}",
                record.story
            );
        }
    }
}

#[test]
fn an_opening_stands_whatever_it_meets() {
    let troubles: [fn(&mut Pick); 6] = [
        |pick| pick.controller_stalls = 2.8..5.0,
        |pick| pick.reflex_pauses = 2.9..4.5,
        |pick| pick.reflex_restarts = 2.9..3.3,
        |pick| pick.opens_by_best_effort = true,
        |pick| pick.brush = 3.1..5.0,
        |pick| (pick.brush, pick.repeats_every) = (3.1..5.0, 0.3),
    ];
    for (step, trouble) in [None, STEP]
        .into_iter()
        .flat_map(|step| troubles.map(|it| (step, it)))
    {
        let change = |robot: &mut Robot, pick: &mut Pick| {
            robot.step = step;
            pick.extra_comes = 2.2..3.2;
            pick.opens_at = 3.0;
            trouble(pick);
        };
        for record in run_with(change, filled_and_grippy()) {
            assert!(record.own().count() > 0 && record.is_open);
        }
    }
}

#[test]
fn a_restarted_reflex_waits_for_a_closing() {
    let change = |_: &mut Robot, pick: &mut Pick| pick.reflex_restarts = 2.0..2.2;
    for record in run_with(change, filled_and_grippy()) {
        assert_eq!(record.own().count(), 0);
        assert_hindered(&record, Hindrance::NoCommand);
    }
}

#[test]
fn a_lighter_load_is_held_more_lightly_as_far_as_allowed() {
    let cases = [
        (None, "to_application", false, 14.0),
        (None, "to_load", false, 5.0),
        (None, "never", false, 26.7),
        (STEP, "to_application", false, 14.0),
        (STEP, "to_application", true, 26.7),
    ];
    let emptied = Pick {
        weight: 16.0,
        extra_weight: -13.0,
        extra_comes: 3.0..3.5,
        duration: 9.0,
        ..filled_and_grippy()
    };
    for (step, loosen, is_self_locking, last) in cases {
        let robot = Robot {
            step,
            loosen,
            is_self_locking,
            ..Robot::default()
        };
        for record in run(robot, &emptied) {
            assert!(!record.has_dropped);
            assert_near(record.last_squeeze(), last, 0.2);
        }
    }
}

#[test]
fn the_limit_that_stops_it_is_named() {
    let monitors = |limit| Hindrance::MonitorLimit("grip_force.max".into(), limit);
    type Change = fn(&mut Robot, &mut Pick);
    let cases: [(Change, Hindrance, f64); 4] = [
        (|_, pick| pick.extra_weight = 25.0, monitors(40.0), 40.0),
        (|robot, _| robot.limit = Some(20.0), monitors(20.0), 20.0),
        (
            |robot, _| robot.max_effort = 18.0,
            Hindrance::OwnLimit("max_effort", 18.0),
            18.0,
        ),
        (
            |robot, _| (robot.step, robot.max_travel) = (STEP, 3e-4),
            Hindrance::OwnLimit("max_travel", 3e-4),
            20.0,
        ),
    ];
    for (change, hindrance, squeeze) in cases {
        for record in run_with(change, filled_and_grippy()) {
            assert_hindered(&record, hindrance.clone());
            assert_near(record.peak(), squeeze, 0.04);
        }
    }
}
