//! Files each reading under its sensor, joint or IMU.

use nalgebra::Vector3;

use super::{Imu, Joint, Sensor, SourceType, Survey};
use crate::mechanics::Wrench;
use crate::sensing::messages::{self, Header, JointState, Triple};
use crate::sensing::{LARGEST_VALUE, bare};
use crate::setup::series::Series;

/// Of sensors, collisions, joints and IMUs, each.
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

fn find_or_add<T>(
    streams: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> Option<&mut T> {
    let index = streams.iter().position(is_it).unwrap_or(streams.len());
    if index == streams.len() && index < MOST_STREAMS {
        streams.push(new());
    }
    streams.get_mut(index)
}

impl Survey {
    fn sensor(&mut self, arrival: Arrival, source_type: SourceType) -> Option<&mut Sensor> {
        find_or_add(
            &mut self.sensors,
            |sensor| sensor.topic == arrival.topic && sensor.source_type == source_type,
            || Sensor {
                topic: arrival.topic.into(),
                message_type: arrival.message_type.into(),
                source_type: source_type.clone(),
                frame: String::new(),
                readings: Series::default(),
            },
        )
    }

    pub(super) fn add(
        &mut self,
        arrival: Arrival,
        source_type: SourceType,
        frame: &str,
        reading: Wrench,
    ) {
        if let Some(sensor) = self.sensor(arrival, source_type) {
            if sensor.frame.is_empty() {
                sensor.frame = bare(frame).into();
            }
            sensor.readings.push(arrival.time, reading);
        }
    }

    pub(super) fn add_force(
        &mut self,
        arrival: Arrival,
        source_type: SourceType,
        header: &Header,
        force: Triple,
        torque: Triple,
    ) {
        // A sensor gives NaN for the axes that it lacks.
        let known = |axes: Triple| {
            Vector3::from(axes).map(|part| if is_reading(&part) { part } else { 0.0 })
        };
        if force.iter().any(is_reading) {
            let reading = Wrench {
                force: known(force),
                torque: known(torque),
            };
            self.add(arrival, source_type, &header.frame_id, reading);
        }
    }

    pub(super) fn add_collisions(&mut self, arrival: Arrival, collisions: Vec<(String, Wrench)>) {
        for (collision, reading) in collisions {
            self.add(arrival, SourceType::Gazebo { collision }, "", reading);
        }
    }

    pub(super) fn add_joints(&mut self, arrival: Arrival, message: &JointState) {
        for (index, name) in message.name.iter().enumerate() {
            let value = |values: &[f64]| values.get(index).copied().filter(is_reading);
            let Some(position) = value(&message.position) else {
                continue;
            };
            let joint = find_or_add(
                &mut self.joints,
                |joint| joint.name == *name && joint.topic == arrival.topic,
                || Joint {
                    topic: arrival.topic.into(),
                    name: name.clone(),
                    positions: Series::default(),
                    efforts: Series::default(),
                },
            );
            if let Some(joint) = joint {
                joint.positions.push(arrival.time, position);
                joint
                    .efforts
                    .push(arrival.time, value(&message.effort).unwrap_or(0.0).abs());
            }
        }
    }

    pub(super) fn add_imu(&mut self, arrival: Arrival, message: &messages::Imu) {
        if !message.linear_acceleration.iter().all(is_reading) {
            return;
        }
        let imu = find_or_add(
            &mut self.imus,
            |imu| imu.topic == arrival.topic,
            || Imu {
                topic: arrival.topic.into(),
                frame: bare(&message.header.frame_id).into(),
                accelerations: Series::default(),
            },
        );
        if let Some(imu) = imu {
            imu.accelerations
                .push(arrival.time, message.linear_acceleration.into());
        }
    }
}
