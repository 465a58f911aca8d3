//! Proposes what a log's columns are, by their names.

mod forces;

use super::draft::{Draft, text};
use super::names::{COMMAND_WORDS, FLAG_WORDS, GRIPPER_WORDS, mentions, short_names, words};
use super::units::{force_scale, torque_scale, write_force_scale};
use crate::config::Value;
use forces::{Sensor, is_reading, repeats, sensors, tokens};

const TIME_WORDS: [&str; 9] = [
    "t",
    "time",
    "timestamp",
    "stamp",
    "tus",
    "sec",
    "secs",
    "seconds",
    "elapsed",
];

/// `largest` gives the greatest size of any value in some columns.
pub fn propose_columns(
    names: &[String],
    largest: &dyn Fn(&[&str]) -> Result<f64, String>,
    draft: &mut Draft,
) -> Result<(), String> {
    if ["replay.sensors.", "replay.joints."]
        .iter()
        .any(|group| draft.states_any(group))
    {
        return Ok(());
    }
    let by_name = "by the columns' names";
    let is_time = |name: &&String| {
        !is_reading(name)
            && tokens(name)
                .iter()
                .any(|token| TIME_WORDS.contains(&token.as_str()))
    };
    let time = names.iter().find(is_time).unwrap_or(&names[0]);
    draft.assume("replay.time", text(time), "in s, ms, us or ns");

    let sensors = sensors(names);
    let most = |of: fn(&Sensor) -> &Vec<String>| {
        largest(
            &sensors
                .iter()
                .flat_map(of)
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
    };
    let force = most(|sensor| &sensor.force)?;
    let torque = most(|sensor| &sensor.torque)?;
    let to_newtons = force_scale(force);
    let to_newton_metres = to_newtons * torque_scale(torque / force);
    let labels: Vec<_> = sensors.iter().map(|sensor| sensor.label.clone()).collect();
    for (sensor, name) in sensors.iter().zip(short_names(&labels)) {
        let key = |leaf: &str| format!("replay.sensors.{name}.{leaf}");
        draft.assume(&key("force"), Value::Texts(sensor.force.clone()), by_name);
        write_force_scale(&key("force_scale"), to_newtons, draft);
        if !sensor.torque.is_empty() {
            draft.assume(&key("torque"), Value::Texts(sensor.torque.clone()), by_name);
            draft.assume(
                &key("torque_scale"),
                Value::Double(to_newton_metres),
                "to newton metres",
            );
        }
    }

    let is_force = |column| sensors.iter().any(|sensor| sensor.force.contains(column));
    let mut repeats = repeats(names).into_iter();
    if let Some((column, first)) = repeats.find(|(_, first)| is_force(*first)) {
        draft.report(format!(
            "left out: the column {column} reads like {first}. If it is another sensor's, begin \
             the names with left_ and right_"
        ));
    }

    let mut others: Vec<_> = names
        .iter()
        .filter(|name| *name != time && !is_reading(name))
        .collect();
    others.retain(|name| {
        !mentions(name, &["force", "effort", "vel", "current"])
            && name.starts_with(char::is_alphabetic)
    });
    let mut has_joint = false;
    for column in others {
        let is_value = mentions(column, &COMMAND_WORDS) || mentions(column, &FLAG_WORDS);
        let group = if is_value { "values" } else { "joints" };
        if (is_value && has_joint_column(names) || mentions(column, &GRIPPER_WORDS))
            && largest(&[column]).is_ok()
        {
            has_joint |= !is_value;
            draft.assume(
                &format!("replay.{group}.{}", words(column).join("_")),
                text(column),
                by_name,
            );
        }
    }
    if sensors.is_empty() && !has_joint {
        return Err(format!(
            "no column is named as a force is, such as left_fx, left_fy and left_fz. Rename them, \
             or give replay.sensors with --params.\nThe log has the columns {:.2000}",
            names.join(", ")
        ));
    }
    Ok(())
}

fn has_joint_column(names: &[String]) -> bool {
    names
        .iter()
        .any(|name| mentions(name, &GRIPPER_WORDS) && !is_reading(name))
}
