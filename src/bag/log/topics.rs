//! The messages that a robot would have published in place of a log's columns.

use crate::config::{LoggedSensor, ReplaySettings};
use crate::sensing::messages::{Header, JointState, Wrench, WrenchStamped};
use crate::sensing::{Time, encode};

/// One topic that a row may have a message for.
pub(super) enum LoggedTopic<'a> {
    Sensor(&'a LoggedSensor),
    /// Each with its name and its column.
    Joint(&'a (String, String)),
    Value(&'a (String, String)),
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

/// How many columns each taxel has, if the sensor is an array.
fn taxel_axes(sensor: &LoggedSensor) -> Option<usize> {
    (sensor.force.len() > sensor.axes).then_some(sensor.axes)
}

impl<'a> LoggedTopic<'a> {
    pub fn all(settings: &'a ReplaySettings) -> Vec<Self> {
        let values = settings.values.iter().map(Self::Value);
        let joints = settings.joints.iter().map(Self::Joint);
        let sensors = settings.sensors.iter().map(Self::Sensor);
        values.chain(joints).chain(sensors).collect()
    }

    /// Never none.
    pub fn columns(&self) -> Vec<&'a str> {
        match self {
            Self::Sensor(sensor) => {
                let columns = sensor.force.iter().chain(&sensor.torque);
                columns.map(String::as_str).collect()
            }
            Self::Joint((_, column)) | Self::Value((_, column)) => vec![column],
        }
    }

    pub fn name_and_type(&self) -> (String, &'static str) {
        let (name, message_type) = match self {
            Self::Sensor(sensor) if taxel_axes(sensor).is_some() => {
                (&*sensor.name, "geometry_msgs/msg/PolygonStamped")
            }
            Self::Sensor(sensor) => (&*sensor.name, "geometry_msgs/msg/WrenchStamped"),
            Self::Joint(_) => ("joint_states", "sensor_msgs/msg/JointState"),
            Self::Value((name, _)) => (&**name, "std_msgs/msg/Float64"),
        };
        (format!("/{name}"), message_type)
    }

    /// `values` are those of its columns.
    pub fn message(&self, values: &[f64], time: Time) -> Vec<u8> {
        // To the monitor, a stamp of 0 is none.
        let header = |frame: &str| Header::new(if time == 0 { 1 } else { time }, frame);
        match self {
            Self::Sensor(sensor) => {
                let header = header(&sensor.name);
                let (force, torque) = values.split_at(sensor.force.len());
                if let Some(axes) = taxel_axes(sensor) {
                    let taxel = |axes| scaled(axes, sensor.force_scale).map(|force| force as f32);
                    return encode(&(header, force.chunks(axes).map(taxel).collect::<Vec<_>>()));
                }
                let wrench = Wrench {
                    force: scaled(force, sensor.force_scale),
                    torque: scaled(torque, sensor.torque_scale),
                };
                encode(&WrenchStamped { header, wrench })
            }
            Self::Joint((name, _)) => encode(&JointState {
                header: header(""),
                name: vec![name.clone()],
                position: values.to_vec(),
                ..JointState::default()
            }),
            Self::Value(_) => encode(&values[0]),
        }
    }
}
