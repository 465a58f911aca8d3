//! Files each reading under its sensor, joint or IMU.

use super::{Scalar, Sensor, SourceType};
use crate::mechanics::Wrench;
use crate::sensing::messages::Triple;
use crate::sensing::{LARGEST_VALUE, bare};
use crate::setup::series::Series;

/// A stated limit on sensors, collisions, joints and IMUs, each. It bounds the memory.
const MOST_STREAMS: usize = 512;

#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub topic: &'a str,
    pub message_type: &'a str,
    pub time: f64,
}

fn is_reading(number: &f64) -> bool {
    number.abs() < LARGEST_VALUE
}

/// Where the stream is or would go, unless there are too many.
fn place<T>(streams: &[T], is_it: impl Fn(&T) -> bool) -> Option<usize> {
    let index = streams.iter().position(is_it).unwrap_or(streams.len());
    (index < MOST_STREAMS).then_some(index)
}

impl Arrival<'_> {
    pub fn add_scalar(self, scalars: &mut Vec<Scalar>, name: &str, value: f64) {
        let is_it = |scalar: &Scalar| scalar.name == name && scalar.topic == self.topic;
        let Some(index) = place(scalars, is_it).filter(|_| is_reading(&value)) else {
            return;
        };
        if index == scalars.len() {
            scalars.push(Scalar {
                topic: self.topic.into(),
                message_type: self.message_type.into(),
                name: name.into(),
                values: Series::default(),
            });
        }
        scalars[index].values.push(self.time, value);
    }

    /// `axes` are the force and the torque. A sensor gives NaN for those that it lacks.
    pub fn add(self, sensors: &mut Vec<Sensor>, kind: SourceType, frame: &str, axes: [Triple; 2]) {
        let is_it = |sensor: &Sensor| sensor.topic == self.topic && sensor.source_type == kind;
        let Some(index) = place(sensors, is_it) else {
            return;
        };
        if index == sensors.len() {
            sensors.push(Sensor {
                topic: self.topic.into(),
                message_type: self.message_type.into(),
                source_type: kind,
                frame: String::new(),
                readings: Series::default(),
            });
        }
        let sensor = &mut sensors[index];
        if sensor.frame.is_empty() {
            sensor.frame = bare(frame).into();
        }
        if axes[0].iter().any(is_reading) {
            let known = |part: f64| if is_reading(&part) { part } else { 0.0 };
            let [force, torque] = axes.map(|axes| axes.map(known).into());
            sensor.readings.push(self.time, Wrench { force, torque });
        }
    }

    pub fn add_collisions(self, sensors: &mut Vec<Sensor>, collisions: [String; 2]) {
        for collision in collisions {
            self.add(sensors, SourceType::Gazebo { collision }, "", [[0.0; 3]; 2]);
        }
    }
}
