//! The reflex's parameters, and what it makes of a controller's.

use std::fs;

use grasp_monitor::internals::config::{configure_reflex, read_parameter_file};
use grasp_monitor::internals::reflex::{Controller, ReflexSettings};

use crate::rig::{in_package, yaml};

const TOPIC: &str = "{interface: forward_command, controller: commands, max_effort: 40}";
const ACTION: &str = "{interface: gripper_command, closed_position: 0}";
const PARALLEL: &str = "{interface: parallel_gripper_command, closed_position: 0}";
const STEPS: &str =
    "{control: position, joint: jaw, position_step: 0.001, max_travel: 0.01, closed_position: 1}";

fn settings(changes: &[&str]) -> Result<ReflexSettings, String> {
    let mut parameters = yaml(TOPIC);
    parameters.extend(changes.iter().flat_map(|change| yaml(change)));
    configure_reflex(&parameters).map_err(|error| error.0)
}

#[test]
fn the_files_of_past_releases_open() {
    for (release, count) in [("7738bee", 2), ("06de092", 3)] {
        let folder = in_package(&format!("tests/data/released/{release}/reflex"));
        let paths: Vec<_> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert_eq!(paths.len(), count);
        for path in paths {
            configure_reflex(&read_parameter_file(path, Some("/grip_reflex")).unwrap()).unwrap();
        }
    }
    settings(&["{resume_time: 1.0, use_sim_time: true, moveit_stop_topic: ''}"]).unwrap();
}

#[test]
fn a_bad_parameter_is_named() {
    let cases: [(&[&str], &str); 11] = [
        (&["{interface: ''}"], "interface: is missing"),
        (&["{interface: serial}"], "interface: must be one of"),
        (&["{interface: none}"], "moveit_stop_topic: is missing"),
        (
            &["{interface: gripper_command}"],
            "closed_position: is missing",
        ),
        (&["{controller: 'a b'}"], "controller: must be a ROS name"),
        (&["{max_effort: .nan}"], "max_effort: must be a number"),
        (&["{max_efort: 3}"], "the nearest valid key is max_effort"),
        (
            &["{effort_per_newton: 0}"],
            "effort_per_newton: must not be 0",
        ),
        (
            &["{max_travel: 0.01}"],
            "max_travel: needs control: position",
        ),
        (&["{control: position}"], "position_step: is missing"),
        (
            &[STEPS, "{loosen: to_load}"],
            "to_load needs control: effort",
        ),
    ];
    for (changes, words) in cases {
        let problem = settings(changes).unwrap_err();
        assert!(problem.contains(words), "{problem}");
    }
}

#[test]
fn the_reflex_acts_only_on_what_a_controller_is_known_to_obey() {
    const STATED: &str = "{control: effort}";
    type Facts = fn(&mut Controller);
    let position: Facts = |it| it.interface_name = Some("position".into());
    let effort: Facts = |it| it.interface_name = Some("effort".into());
    let any_name: Facts = |it| it.max_effort_interface = Some("jaw/effort".into());
    let obeyed_name: Facts =
        |it| it.max_effort_interface = Some("jaw/set_gripper_max_effort".into());
    let no_name: Facts = |it| it.max_effort_interface = Some(String::new());
    let stray_gains: Facts = |it| {
        it.has_gains = true;
        it.plugin = Some("position_controllers/GripperActionController".into());
    };
    let cases: [(&[&str], Facts, Option<&str>); 16] = [
        (&[], effort, None),
        (&[], |_| {}, Some("Set control: effort or")),
        (&[STATED], |_| {}, None),
        (&[STATED], position, Some("Set control: position")),
        (&[STEPS], position, None),
        (&[STEPS], effort, Some("Set control: effort")),
        (
            &[],
            |it| it.interface_name = Some("velocity".into()),
            Some("the velocity"),
        ),
        (&[STATED], |it| it.joint_count = 2, Some("2 joints")),
        (&[ACTION], |it| it.has_gains = true, None),
        (
            &[ACTION],
            |it| it.has_goal_tolerance = true,
            Some("Set control: position"),
        ),
        (&[ACTION], stray_gains, Some("Set control: position")),
        (
            &[ACTION, STATED],
            |it| it.is_franka = true,
            Some("Franka Hand"),
        ),
        (&[PARALLEL], obeyed_name, None),
        (&[PARALLEL], any_name, Some("set_gripper_max_effort")),
        (&[PARALLEL, STATED], any_name, None),
        (&[PARALLEL, STATED], no_name, Some("Set control: position")),
    ];
    for (changes, facts, words) in cases {
        let mut controller = Controller::default();
        facts(&mut controller);
        match (controller.judge(&settings(changes).unwrap()), words) {
            (Ok(_), None) => {}
            (Err(problem), Some(words)) if problem.contains(words) => {}
            (verdict, _) => panic!("{changes:?} with {controller:?}: {verdict:?}"),
        }
    }
}
