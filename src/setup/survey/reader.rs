//! Turns a recording's messages into a survey.

use std::collections::HashMap;

use super::streams::Arrival;
use super::{
    Scalar, Sensor, SourceType, Survey, VendorSensor, is_topic, points, scalars, sources_on, vendor,
};
use crate::config::{Parameters, Value};
use crate::sensing::messages;
use crate::sensing::{Fields, Rejection, Schemas, Time, decode, full_type_name, seconds_between};
use crate::setup::series::Series;

/// Seconds that are surveyed, which bounds the memory.
const LONGEST: f64 = 600.0;
/// A vendor's arrays may be empty at first. After this many messages they stay so.
const DISCOVERY_MESSAGES: usize = 200;

/// Whether a topic is stated, or is of a type that could tell anything about a hand.
pub fn may_matter(topic: &str, message_type: &str, stated: &Parameters) -> bool {
    let names_it = |value: &Value| matches!(value, Value::Text(name) if is_topic(name, topic));
    if stated
        .iter()
        .any(|(key, value)| key.ends_with("topic") && names_it(value))
    {
        return true;
    }
    let (package, name) = message_type.split_once("/msg/").unwrap_or_default();
    match package {
        "geometry_msgs" => ["WrenchStamped", "Vector3Stamped", "Wrench"].contains(&name),
        "sensor_msgs" => ["JointState", "Imu"].contains(&name),
        "grasp_monitor" => ["ContactArray", "ObjectInfo"].contains(&name),
        "" | "rcl_interfaces" | "rosgraph_msgs" | "visualization_msgs" | "diagnostic_msgs"
        | "nav_msgs" | "moveit_msgs" | "octomap_msgs" => false,
        _ => true,
    }
}

/// How the paths found in a type without a fixed meaning are read.
#[derive(Default)]
struct Followed {
    tries: usize,
    sensors: Vec<(VendorSensor, Fields)>,
    /// Each with its place in the survey.
    scalars: Vec<(usize, Fields)>,
}

pub struct Surveyor<'a> {
    schemas: &'a Schemas,
    stated: &'a Parameters,
    survey: Survey,
    start: Option<Time>,
    followed: HashMap<(String, String), Followed>,
    /// The latest reason to refuse a message, for topics of which none was read.
    refusals: HashMap<String, Option<String>>,
}

impl<'a> Surveyor<'a> {
    /// Where `stated` has `mapped` sources, their paths are followed and none are sought.
    pub fn new(schemas: &'a Schemas, stated: &'a Parameters) -> Self {
        Self {
            schemas,
            stated,
            survey: Survey::default(),
            start: None,
            followed: HashMap::new(),
            refusals: HashMap::new(),
        }
    }

    /// Messages must come in time order.
    pub fn observe(&mut self, topic: &str, message_type: &str, time: Time, bytes: &[u8]) {
        // A latched transform may bear a time from long before the recording.
        let is_static = topic.ends_with("/tf_static");
        let start = if is_static {
            time
        } else {
            *self.start.get_or_insert(time)
        };
        let time = seconds_between(start, time);
        self.survey.duration = self.survey.duration.max(time);
        if time > LONGEST {
            return;
        }
        let arrival = Arrival {
            topic,
            message_type,
            time,
        };
        let problem = match self.read(arrival, bytes) {
            Err(Rejection::Invalid(problem)) => Some(problem),
            _ => None,
        };
        if self.refusals.get(topic).is_none_or(Option::is_some) {
            self.refusals.insert(topic.into(), problem);
        }
    }

    pub fn finish(mut self) -> Survey {
        let refusals = self.refusals.into_iter();
        let problems =
            refusals.filter_map(|(topic, problem)| Some(format!("{topic}: {}", problem?)));
        self.survey.problems.extend(problems);
        self.survey.problems.sort();
        if self.survey.duration > LONGEST {
            self.survey.duration = LONGEST;
            let problem = format!("only the first {LONGEST} s were measured");
            self.survey.problems.push(problem);
        }
        self.survey.sensors.sort_by_key(Sensor::label);
        self.survey
    }

    fn read(&mut self, arrival: Arrival, bytes: &[u8]) -> Result<(), Rejection> {
        let survey = &mut self.survey;
        match arrival.message_type {
            messages::TF_MESSAGE => {
                for transform in decode::<Vec<messages::TransformStamped>>(bytes)? {
                    survey.tree.add(&transform, arrival.time);
                }
            }
            messages::WRENCH_STAMPED => {
                let messages::WrenchStamped { header, wrench } = decode(bytes)?;
                survey.add_force(
                    arrival,
                    SourceType::Wrench,
                    &header,
                    wrench.force,
                    wrench.torque,
                );
            }
            messages::VECTOR3_STAMPED => {
                let messages::Vector3Stamped { header, vector } = decode(bytes)?;
                survey.add_force(arrival, SourceType::Force, &header, vector, [0.0; 3]);
            }
            messages::CONTACT_ARRAY => {
                let array: messages::ContactArray = decode(bytes)?;
                survey.add(
                    arrival,
                    SourceType::Contacts,
                    &array.header.frame_id,
                    points::of_array(&array),
                );
            }
            messages::GAZEBO_CONTACTS => {
                survey.add_collisions(arrival, points::of_gazebo(&decode(bytes)?));
            }
            messages::CLASSIC_CONTACTS => {
                survey.add_collisions(arrival, points::of_classic(&decode(bytes)?));
            }
            messages::JOINT_STATE => survey.add_joints(arrival, &decode(bytes)?),
            messages::IMU => survey.add_imu(arrival, &decode(bytes)?),
            messages::OBJECT_INFO => {}
            _ => self.read_by_paths(arrival, bytes)?,
        }
        Ok(())
    }

    fn read_by_paths(&mut self, arrival: Arrival, bytes: &[u8]) -> Result<(), Rejection> {
        let key = (arrival.topic.to_owned(), arrival.message_type.to_owned());
        let mut followed = self.followed.remove(&key).unwrap_or_default();
        let mut outcome = Ok(());
        if followed.sensors.is_empty() && followed.tries < DISCOVERY_MESSAGES {
            followed.tries += 1;
            outcome = self.discover(arrival, bytes, &mut followed);
        }
        for (sensor, fields) in &followed.sensors {
            if let Ok(picked) = fields.read(bytes) {
                let frame = picked.header.unwrap_or_default().frame_id;
                let resultant = sensor.resultant(&picked.columns);
                self.survey.add(
                    arrival,
                    SourceType::Mapped(sensor.clone()),
                    &frame,
                    resultant,
                );
            }
        }
        for (index, fields) in &followed.scalars {
            if let Ok(picked) = fields.read(bytes) {
                self.survey.scalars[*index]
                    .values
                    .push(arrival.time, picked.columns[0][0]);
            }
        }
        // A type without a definition would otherwise pass for read, once the tries are over.
        if outcome.is_err() {
            followed.tries = 0;
        }
        self.followed.insert(key, followed);
        outcome.map_err(Rejection::Invalid)
    }

    fn discover(
        &mut self,
        arrival: Arrival,
        bytes: &[u8],
        followed: &mut Followed,
    ) -> Result<(), String> {
        let Arrival {
            topic,
            message_type,
            ..
        } = arrival;
        self.schemas.number_paths(message_type)?;
        let mut sensors = self.stated_sensors(topic, message_type);
        if sensors.is_empty() {
            sensors = vendor::discover(self.schemas, message_type, bytes);
        }
        for mut sensor in sensors {
            let fields = sensor.fields(self.schemas, message_type)?;
            if sensor.force[0].contains("[]") {
                sensor.taxels = fields
                    .read(bytes)
                    .map_or(1, |picked| picked.columns[0].len());
            }
            followed.sensors.push((sensor, fields));
        }
        if !followed.scalars.is_empty() {
            return Ok(());
        }
        for field in scalars::discover(self.schemas, topic, message_type, bytes) {
            if let Ok(fields) = Fields::new(self.schemas, message_type, vec![field.clone()]) {
                followed.scalars.push((self.survey.scalars.len(), fields));
                self.survey.scalars.push(Scalar {
                    topic: topic.into(),
                    message_type: message_type.into(),
                    field,
                    values: Series::default(),
                });
            }
        }
        Ok(())
    }

    fn stated_sensors(&self, topic: &str, message_type: &str) -> Vec<VendorSensor> {
        let reads_this = |source: &&str| {
            let stated_type = self.stated.get(&format!("sources.{source}.message_type"));
            let Some(Value::Text(name)) = stated_type else {
                return false;
            };
            full_type_name(name).as_deref() == Some(message_type)
        };
        let sources = sources_on(self.stated, topic).filter(reads_this);
        let sensors = sources.map(|source| VendorSensor::stated(self.stated, source));
        sensors.filter(|sensor| !sensor.force.is_empty()).collect()
    }
}
