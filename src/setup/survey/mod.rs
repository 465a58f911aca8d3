//! What a recording holds, as series of numbers.

mod points;
mod reader;
mod scalars;
mod streams;
mod tree;
mod vendor;

pub use reader::{Surveyor, may_matter};
pub use tree::Tree;
pub use vendor::{MOST_FINGERS, VendorSensor};

use nalgebra::Vector3;

use super::series::Series;
use crate::config::{Parameters, Value};
use crate::mechanics::Wrench;

/// The instants at which geometry is compared.
const INSTANTS: usize = 400;

#[derive(Default)]
pub struct Survey {
    pub sensors: Vec<Sensor>,
    pub joints: Vec<Joint>,
    pub scalars: Vec<Scalar>,
    pub imus: Vec<Imu>,
    pub tree: Tree,
    /// Seconds.
    pub duration: f64,
    /// Topics that could not be read, and why.
    pub problems: Vec<String>,
}

/// The source type that would read a sensor.
#[derive(Clone, PartialEq)]
pub enum SourceType {
    Wrench,
    Force,
    Mapped(VendorSensor),
    Contacts,
    Gazebo { collision: String },
}

/// Anything that reports force.
#[derive(Clone)]
pub struct Sensor {
    pub topic: String,
    pub message_type: String,
    pub source_type: SourceType,
    /// Empty if the messages name none.
    pub frame: String,
    /// Contact points have their shear along x and their pressure along z.
    pub readings: Series<Wrench>,
}

pub struct Joint {
    pub topic: String,
    pub name: String,
    pub positions: Series<f64>,
    pub efforts: Series<f64>,
}

pub struct Scalar {
    pub topic: String,
    pub message_type: String,
    pub field: String,
    pub values: Series<f64>,
}

pub struct Imu {
    pub topic: String,
    pub frame: String,
    pub accelerations: Series<Vector3<f64>>,
}

/// Whether a configured topic, which may be relative, is the recorded one.
pub fn is_topic(configured: &str, recorded: &str) -> bool {
    configured == recorded
        || recorded
            .strip_suffix(configured)
            .is_some_and(|rest| rest.ends_with('/'))
}

/// The names of the sources that the parameters put on this topic.
pub fn sources_on<'a>(parameters: &'a Parameters, topic: &'a str) -> impl Iterator<Item = &'a str> {
    parameters.iter().filter_map(move |(key, value)| {
        let source = key.strip_prefix("sources.")?.strip_suffix(".topic")?;
        matches!(value, Value::Text(stated) if is_topic(stated, topic)).then_some(source)
    })
}

impl Survey {
    /// Times spread evenly over the recording.
    pub fn instants(&self) -> Vec<f64> {
        let instant = |index| self.duration * index as f64 / INSTANTS as f64;
        (0..=INSTANTS).map(instant).collect()
    }
}

impl Sensor {
    /// What tells it from the other sensors.
    pub fn label(&self) -> String {
        match &self.source_type {
            SourceType::Mapped(vendor) => format!("{} {}", self.topic, vendor.force[0]),
            SourceType::Gazebo { collision } => format!("{} {collision}", self.topic),
            _ => self.topic.clone(),
        }
    }

    pub fn gives_points(&self) -> bool {
        matches!(
            self.source_type,
            SourceType::Contacts | SourceType::Gazebo { .. }
        )
    }

    pub fn taxels(&self) -> usize {
        match &self.source_type {
            SourceType::Mapped(vendor) => vendor.taxels,
            _ => 0,
        }
    }
}
