//! The parameters under `replay`: a log's columns, and frames that a recording lacks.

use std::collections::BTreeSet;

use nalgebra::{Isometry3, UnitQuaternion};

use super::reader::Reader;
use super::reader::kind::{Range, SCALE, choice, per_axis, point, text, texts};
use super::{ParameterError, Parameters};

/// With the nanoseconds in each.
pub const TIME_UNITS: [(&str, f64); 4] = [("s", 1e9), ("ms", 1e6), ("us", 1e3), ("ns", 1.0)];

const RATE: Range = Range(2.0, 1e5, "a number of hertz from 2 to 100,000");

/// The node accepts these, and uses none.
#[derive(Clone, Debug)]
pub struct ReplaySettings {
    pub time: Option<String>,
    /// In nanoseconds.
    pub time_unit: Option<f64>,
    /// Rows a second, in place of any times.
    pub rate: Option<f64>,
    pub sensors: Vec<LoggedSensor>,
    /// Each name with its column.
    pub joints: Vec<(String, String)>,
    pub values: Vec<(String, String)>,
    /// Each with its pose in the grasp frame.
    pub frames: Vec<(String, Isometry3<f64>)>,
}

#[derive(Clone, Debug)]
pub struct LoggedSensor {
    pub name: String,
    /// Of one sensor, or of each taxel in turn.
    pub force: Vec<String>,
    /// How many of those columns make one force: 3, or 1 for z alone.
    pub axes: usize,
    /// None, one for z, or three.
    pub torque: Vec<String>,
    pub force_scale: [f64; 3],
    pub torque_scale: [f64; 3],
}

/// For parameters that are not complete yet.
pub fn configure_replay(parameters: &Parameters) -> Result<ReplaySettings, ParameterError> {
    let mut ours = parameters.clone();
    ours.retain(|key, _| key.starts_with("replay."));
    let mut reader = Reader::new(&ours);
    let settings = read(&mut reader);
    reader.finish().map(|_| settings)
}

pub fn read(reader: &mut Reader) -> ReplaySettings {
    ReplaySettings {
        time: reader
            .declare("replay.time", text())
            .means("A log's column of times. Without it, the first that is named so, or else the first if it has decimals")
            .fixed()
            .optional(),
        time_unit: reader
            .declare("replay.time_unit", choice(&TIME_UNITS))
            .means(
                "The unit of a log's times. Without it, the one in the column's name, or the one \
                 that gives 5 to 5000 rows a second",
            )
            .fixed()
            .optional(),
        rate: reader
            .declare("replay.rate", RATE)
            .means("Rows a second, for a log without times. No column is then read as time")
            .fixed()
            .optional(),
        sensors: each(reader, "replay.sensors", true, sensor),
        joints: columns(
            reader,
            "replay.joints",
            "A log's column with the position of the joint NAME, given on `/joint_states`",
        ),
        values: columns(
            reader,
            "replay.values",
            "A log's column with a command, a flag or a squeeze, given as a `Float64` on `/NAME`",
        ),
        frames: each(reader, "replay.frames", true, frame),
    }
}

/// Reads every member of a group whose members the user names.
fn each<T>(
    reader: &mut Reader,
    group: &str,
    has_leaves: bool,
    read: impl Fn(&mut Reader, &str, &str) -> T,
) -> Vec<T> {
    let member = |key: &str| match key.rsplit_once('.') {
        Some((name, _)) if has_leaves => name.to_owned(),
        _ => key.to_owned(),
    };
    let names: BTreeSet<_> = reader.under(group).map(member).collect();
    if names.is_empty() {
        reader.group(group, |reader| {
            read(reader, &format!("{group}.NAME"), "NAME")
        });
    }
    let read = |name: &String| read(reader, &format!("{group}.{name}"), name);
    names.iter().map(read).collect()
}

/// Each name in the group, with its column.
fn columns(reader: &mut Reader, group: &str, meaning: &str) -> Vec<(String, String)> {
    each(reader, group, false, |reader, key, name| {
        let column = reader
            .declare(key, text())
            .means(meaning)
            .fixed()
            .optional();
        (name.into(), column.unwrap_or_default())
    })
}

fn sensor(reader: &mut Reader, group: &str, name: &str) -> LoggedSensor {
    let key = |leaf: &str| format!("{group}.{leaf}");
    let forces = texts(
        "a list of one column, of three, or of three for each taxel",
        |columns| columns.len() == 1 || !columns.is_empty() && columns.len().is_multiple_of(3),
    );
    let torques = texts("a list of one column or of three", |columns| {
        [1, 3].contains(&columns.len())
    });
    let force = reader
        .declare(&key("force"), forces)
        .means(
            "A log's columns of force along x, y and z, or z alone, given on `/NAME` in the frame \
             NAME",
        )
        .fixed()
        .optional();
    let pressures = texts("a list of columns", |columns| !columns.is_empty());
    let pressure = reader
        .declare(&key("pressure"), pressures)
        .means("In place of `force`, one column for each taxel that measures no shear")
        .fixed()
        .optional();
    if pressure.is_none() {
        reader.require(&key("force"), "Or give pressure");
    } else if force.is_some() {
        reader.refuse(
            &key("pressure"),
            "stands in for force, so give one or the other",
        );
    }
    LoggedSensor {
        name: name.into(),
        axes: force.as_ref().map_or(1, |columns| columns.len().min(3)),
        force: force.or(pressure).unwrap_or_default(),
        torque: reader
            .declare(&key("torque"), torques)
            .means("A log's columns of torque about x, y and z, or z alone")
            .fixed()
            .optional()
            .unwrap_or_default(),
        force_scale: reader
            .declare(&key("force_scale"), per_axis(SCALE))
            .means("The factor from the log's forces to newtons")
            .fixed()
            .or(1.0),
        torque_scale: reader
            .declare(&key("torque_scale"), per_axis(SCALE))
            .means("The factor from the log's torques to newton metres")
            .fixed()
            .or(1.0),
    }
}

fn frame(reader: &mut Reader, group: &str, name: &str) -> (String, Isometry3<f64>) {
    let position = reader
        .declare(&format!("{group}.position"), point())
        .means("Where the frame NAME is in `grasp_frame`, or that frame in `world_frame`, for a recording or a log without it")
        .fixed()
        .or([0.0; 3]);
    let angles = reader
        .declare(&format!("{group}.rpy"), point())
        .means("The frame's roll, pitch and yaw in radians, as in a URDF")
        .fixed()
        .or([0.0; 3]);
    let rotation = UnitQuaternion::from_euler_angles(angles.x, angles.y, angles.z);
    (
        name.into(),
        Isometry3::from_parts(position.into(), rotation),
    )
}
