//! Turns a plain table of samples into the messages that a robot would have published.

mod numbers;
mod table;
mod time;

use std::path::Path;

pub(crate) use table::Table;

use super::{Bag, BagError, Fault, Spool};
use crate::config::{LoggedSensor, ReplaySettings};
use crate::sensing::messages::{Header, JointState, Wrench, WrenchStamped};
use crate::sensing::{Time, encode};

const EXTENSIONS: [&str; 5] = ["csv", "tsv", "txt", "log", "dat"];

pub(crate) fn is_log(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    !path.is_dir()
        && EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
}

/// One topic that a row may have a message for.
enum LoggedTopic<'a> {
    Sensor(&'a LoggedSensor),
    Joint(&'a str),
    Value(&'a str),
}

/// A lone column is the z axis.
fn scaled(values: &[f64], scale: [f64; 3]) -> [f64; 3] {
    let axes = match *values {
        [x, y, z] => [x, y, z],
        [z] => [0.0, 0.0, z],
        _ => [0.0; 3],
    };
    std::array::from_fn(|axis| axes[axis] * scale[axis])
}

impl LoggedTopic<'_> {
    fn topic_and_type(&self) -> (String, &'static str) {
        match self {
            Self::Sensor(sensor) if sensor.force.len() > 3 => (
                format!("/{}", sensor.name),
                "geometry_msgs/msg/PolygonStamped",
            ),
            Self::Sensor(sensor) => (
                format!("/{}", sensor.name),
                "geometry_msgs/msg/WrenchStamped",
            ),
            Self::Joint(_) => ("/joint_states".into(), "sensor_msgs/msg/JointState"),
            Self::Value(name) => (format!("/{name}"), "std_msgs/msg/Float64"),
        }
    }

    fn message(&self, values: &[f64], time: Time) -> Vec<u8> {
        // To the monitor, a stamp of 0 is none.
        let header = |frame: &str| Header::new(if time == 0 { 1 } else { time }, frame);
        match self {
            Self::Sensor(sensor) => {
                let (force, torque) = values.split_at(sensor.force.len());
                if force.len() > 3 {
                    let taxel = |axes| scaled(axes, sensor.force_scale).map(|force| force as f32);
                    return encode(&(
                        header(&sensor.name),
                        force.chunks(3).map(taxel).collect::<Vec<_>>(),
                    ));
                }
                encode(&WrenchStamped {
                    header: header(&sensor.name),
                    wrench: Wrench {
                        force: scaled(force, sensor.force_scale),
                        torque: scaled(torque, sensor.torque_scale),
                    },
                })
            }
            Self::Joint(name) => encode(&JointState {
                header: header(""),
                name: vec![name.to_string()],
                position: values.to_vec(),
                ..JointState::default()
            }),
            Self::Value(_) => encode(&values[0]),
        }
    }
}

fn logged_topics(settings: &ReplaySettings) -> Vec<(LoggedTopic<'_>, Vec<&str>)> {
    let mut logged_topics = Vec::new();
    for (name, column) in &settings.values {
        logged_topics.push((LoggedTopic::Value(name), vec![column.as_str()]));
    }
    for (name, column) in &settings.joints {
        logged_topics.push((LoggedTopic::Joint(name), vec![column.as_str()]));
    }
    for sensor in &settings.sensors {
        let columns = sensor.force.iter().chain(&sensor.torque);
        logged_topics.push((
            LoggedTopic::Sensor(sensor),
            columns.map(String::as_str).collect(),
        ));
    }
    logged_topics
}

impl Bag {
    /// `path` is the table's, for messages.
    pub(crate) fn from_log(
        path: &Path,
        table: &Table,
        settings: &ReplaySettings,
    ) -> Result<Self, BagError> {
        let unreadable = |cause: String| BagError::unreadable(path, cause);
        let failed = |fault: Fault| match fault {
            Fault::Spool(error) => error.into(),
            _ => unreadable("the parameters name too many columns".into()),
        };
        let logged_topics = logged_topics(settings);
        if logged_topics.is_empty() {
            return Err(unreadable(
                "the parameters name none of its columns; `grasp-monitor setup` proposes them"
                    .into(),
            ));
        }
        let time = settings.time.as_ref().unwrap_or(&table.names()[0]);
        let mut columns = vec![time.as_str()];
        columns.extend(logged_topics.iter().flat_map(|(_, columns)| columns));
        let mut read = table.rows(&columns).map_err(unreadable)?;
        read.rows
            .retain(|(_, values)| !values.iter().all(|value| value.is_nan()));
        let stamps: Vec<_> = read
            .rows
            .iter()
            .map(|(line, values)| (*line, values[0]))
            .collect();
        let times = time::times(time, &stamps, settings.time_unit).map_err(unreadable)?;

        let mut spool = Spool::new(Box::new(|_, _| true))?;
        let mut topics = Vec::new();
        for (logged, _) in &logged_topics {
            let (topic, message_type) = logged.topic_and_type();
            topics.push(
                spool
                    .declare(&topic, message_type, "cdr", None)
                    .map_err(failed)?,
            );
        }
        for ((_, row), time) in read.rows.iter().zip(times) {
            let mut rest = &row[1..];
            for ((logged, columns), topic) in logged_topics.iter().zip(&topics) {
                let values = rest.split_off(..columns.len()).unwrap_or_default();
                // A device that is slower than the log leaves its cells empty.
                if !values.iter().all(|value| value.is_nan()) {
                    spool
                        .add(*topic, time, Some(&logged.message(values, time)))
                        .map_err(failed)?;
                }
            }
        }
        let warning = read
            .warning
            .map(|warning| format!("{}: {warning}", path.display()));
        Ok(Self {
            spool,
            warnings: warning.into_iter().collect(),
        })
    }
}
