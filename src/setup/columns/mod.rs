//! Proposes what a log's columns are, by their names.

mod arrays;
mod forces;

use std::ops::RangeInclusive;

use super::draft::{Draft, text};
use super::names::{COMMAND_WORDS, FLAG_WORDS, GRIPPER_WORDS, mentions, short_names, words};
use super::pads::Units;
use super::series::greatest;
use crate::config::Value;
use forces::{Reading, Sensor};

/// A name, and the range of its numbers if it has any.
type Column = (String, Option<RangeInclusive<f64>>);

const BY_NAME: &str = "by the columns' names";

pub fn propose_columns(columns: &[Column], draft: &mut Draft) -> Result<(), String> {
    if draft.states_any("replay.sensors.") || draft.states_any("replay.joints.") {
        return Ok(());
    }
    let sensors = arrays::join(forces::sensors(columns));
    write_sensors(&sensors, draft)?;
    let used = sensors
        .iter()
        .flat_map(|sensor| [&sensor.force, &sensor.torque]);
    let used = names(used.flatten().copied());
    let mut unused = names(columns);
    unused
        .retain(|name| !used.contains(name) && Reading::of(name).is_some_and(|it| it.is_explicit));
    if !unused.is_empty() {
        let why = "they add no sensor to the others; replay.sensors in --params can name them";
        draft.leave_out(&format!("the columns {:.400}", unused.join(", ")), why);
    }

    let others = "force effort vel current header stamp /tf";
    let mut numbers = names(columns.iter().filter(|(_, range)| range.is_some()));
    numbers.retain(|name| Reading::of(name).is_none() && !mentions(name, others));
    let is_value = |name: &str| mentions(name, COMMAND_WORDS) || mentions(name, FLAG_WORDS);
    let is_joint = |name: &String| mentions(name, GRIPPER_WORDS) && !is_value(name);
    let has_joint = numbers.iter().any(is_joint);
    for name in &numbers {
        let group = if is_value(name) { "values" } else { "joints" };
        let key = words(name).join("_");
        if has_joint && (is_value(name) || is_joint(name)) && key.starts_with(char::is_alphabetic) {
            draft.assume(&format!("replay.{group}.{key}"), text(name), BY_NAME);
        }
    }
    if sensors.is_empty() && !has_joint {
        return Err(format!(
            "no column is named as a force is, such as left_fx, left_fy and left_fz. Rename them, \
             or give replay.sensors with --params.\nBesides times, it has \
             the columns {:.2000}",
            names(columns).join(", ")
        ));
    }
    Ok(())
}

fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<String> {
    columns.into_iter().map(|(name, _)| name.clone()).collect()
}

fn largest<'a>(columns: impl Iterator<Item = &'a &'a Column>) -> f64 {
    let ranges = columns.filter_map(|(_, range)| range.as_ref());
    greatest(ranges.map(|range| range.end().max(-range.start())))
}

fn write_sensors(sensors: &[Sensor], draft: &mut Draft) -> Result<(), String> {
    let force = largest(sensors.iter().flat_map(|sensor| &sensor.force));
    let torque = largest(sensors.iter().flat_map(|sensor| &sensor.torque));
    let labels: Vec<_> = sensors.iter().map(|sensor| sensor.label.clone()).collect();
    for (sensor, name) in sensors.iter().zip(short_names(&labels)) {
        let [forces, torques] = [&sensor.force, &sensor.torque].map(|own| names(own.clone()));
        // Without one finger, the others' forces would pass for a load.
        if sensor
            .force
            .last()
            .is_some_and(|(_, range)| range.is_none())
        {
            return Err(format!(
                "the columns {:.400} hold no push as a plain number; record that sensor again, or delete \
                 them if it is no finger",
                forces.join(", ")
            ));
        }
        let key = |leaf: &str| format!("replay.sensors.{name}.{leaf}");
        if sensor.axes == 1 && forces.len() > 1 {
            draft.assume(&key("pressure"), Value::Texts(forces), BY_NAME);
            continue;
        }
        draft.assume(&key("force"), Value::Texts(forces), BY_NAME);
        Units::guess(force, torque, sensor.axes).write(&key(""), !torques.is_empty(), draft);
        if !torques.is_empty() {
            draft.assume(&key("torque"), Value::Texts(torques), BY_NAME);
        }
    }
    Ok(())
}
