//! Finds the numbers that may be a gripper's command or its object flag.

use super::streams::Arrival;
use crate::sensing::{Fields, Schemas};
use crate::setup::names::{COMMAND_WORDS, FLAG_WORDS, GRIPPER_WORDS, mentions};

/// More than any robot has grippers and joints beside them.
const MOST_PATHS: usize = 64;

/// The field paths worth following in a topic, going by one of its messages.
pub fn discover(schemas: &Schemas, arrival: Arrival, bytes: &[u8]) -> Vec<(String, Fields)> {
    let message_type = arrival.message_type;
    let names = |path: &str| schemas.texts_at(message_type, path, bytes);
    let is_telling = |name: &str| mentions(name, COMMAND_WORDS) || mentions(name, FLAG_WORDS);
    let mut paths = Vec::new();
    match message_type {
        "pal_statistics_msgs/msg/Statistics" => {
            let mut names = names("statistics[].name");
            names.retain(|name| is_telling(name) && !name.ends_with("/is_limited"));
            names.sort_by_key(|name| !mentions(name, GRIPPER_WORDS));
            let path = |name| format!("statistics[name={name}].value");
            paths.extend(names.iter().map(path));
        }
        "control_msgs/msg/DynamicJointState" => {
            for joint in names("joint_names[]") {
                let values = format!("interface_values[joint_names={joint}]");
                let interfaces = names(&format!("{values}.interface_names[]"));
                let flags = interfaces.iter().filter(|name| is_telling(name));
                paths.extend(flags.map(|name| format!("{values}.values[interface_names={name}]")));
            }
        }
        "control_msgs/msg/JointTrajectoryControllerState" => {
            let joints = names("joint_names[]").into_iter();
            paths.extend(joints.map(|joint| format!("reference.positions[joint_names={joint}]")));
        }
        _ => {
            paths = schemas.number_paths(message_type).unwrap_or_default();
            paths.retain(|path| !path.starts_with("layout.") && !path.starts_with("header."));
            if paths.len() > 1 && !is_telling(arrival.topic) {
                paths.retain(|path| is_telling(path));
            }
            paths = paths.iter().map(|path| path.replace("[]", "[0]")).collect();
        }
    }
    let fields = |path: &String| Fields::new(schemas, message_type, vec![path.clone()]).ok();
    let follow = |path: &String| Some((path.clone(), fields(path)?));
    paths.iter().take(MOST_PATHS).filter_map(follow).collect()
}
