//! Finds the force sensors in a message type by the names of its fields.

use nalgebra::Vector3;

use crate::config::{Parameters, Value};
use crate::mechanics::Wrench;
use crate::sensing::{Fields, Schemas};
use crate::setup::names::{mentions, words};

/// A longer array is of taxels, and a shorter one of fingers. The Inspire hand has six values.
pub const MOST_FINGERS: usize = 6;
const FORCE_WORDS: [&str; 7] = [
    "force", "newton", "taxel", "tactile", "pillar", "pressure", "load",
];
const TORQUE_WORDS: [&str; 3] = ["torque", "moment", "metre"];
/// Fields that look like forces but are not readings.
const OTHER_WORDS: [&str; 9] = [
    "target", "desired", "command", "limit", "_set", "max", "pos", "displ", "accel",
];

/// One sensor of a `mapped` source.
#[derive(Clone, Default, PartialEq)]
pub struct VendorSensor {
    /// Three paths, or one for the normal force.
    pub force: Vec<String>,
    pub torque: Vec<String>,
    /// 0 for a resultant.
    pub taxels: usize,
    /// Further keys under `fields`, with their paths.
    pub extras: Vec<(&'static str, String)>,
}

/// The path without its axis, and the axis: `gfx`, `gfY`, `force.z`.
fn split_axis(path: &str) -> Option<(&str, usize)> {
    let axis = "xyz".find(path.chars().last()?.to_ascii_lowercase())?;
    Some((&path[..path.len() - 1], axis))
}

/// Each x, y and z that belong together, after what their paths share.
fn triples(paths: &[String]) -> Vec<(&str, Vec<String>)> {
    let stems = paths.iter().filter_map(|path| split_axis(path));
    let triple = |stem: &str| {
        let on_axis = |axis| {
            paths
                .iter()
                .find(|path| split_axis(path) == Some((stem, axis)))
        };
        (0..3)
            .map(|axis| on_axis(axis).cloned())
            .collect::<Option<_>>()
    };
    (stems.filter(|(_, axis)| *axis == 0))
        .filter_map(|(stem, _)| Some((stem, triple(stem)?)))
        .collect()
}

fn last_word_is(stem: &str, choices: &[&str]) -> bool {
    words(stem)
        .last()
        .is_some_and(|last| choices.contains(&last.as_str()))
}

fn is_torque(stem: &str) -> bool {
    mentions(stem, &TORQUE_WORDS) || last_word_is(stem, &["t", "gt", "m"])
}

fn is_force(stem: &str) -> bool {
    // A log's taxels come as a polygon's points.
    if stem == "polygon.points[]." {
        return true;
    }
    // A pillar's `dx` is its displacement.
    let is_other = is_torque(stem) || mentions(stem, &OTHER_WORDS) || last_word_is(stem, &["d"]);
    !is_other && (mentions(stem, &FORCE_WORDS) || last_word_is(stem, &["f", "gf"]))
}

/// Up to the last array that the path goes through.
fn scope(path: &str) -> &str {
    path.rfind("[]").map_or("", |index| &path[..index])
}

/// The sensors in one message. A resultant is preferred to taxels, whose places are unknown.
pub fn discover(schemas: &Schemas, message_type: &str, bytes: &[u8]) -> Vec<VendorSensor> {
    let paths = schemas.number_paths(message_type).unwrap_or_default();
    let count = |path: &str| {
        let fields = Fields::new(schemas, message_type, vec![path.into()]).ok()?;
        Some(fields.read(bytes).ok()?.columns[0].len())
    };
    let triples = triples(&paths);
    let forces = triples.iter().filter(|(stem, _)| is_force(stem));
    let best =
        forces.min_by_key(|(stem, _)| (stem.matches("[]").count(), !mentions(stem, &["force"])));
    let lone = || {
        let is_lone = |path: &&String| is_force(path) && mentions(path, &["force", "pressure"]);
        paths.iter().find(is_lone).map(|path| vec![path.clone()])
    };
    let Some(mut force) = best.map(|(_, paths)| paths.clone()).or_else(lone) else {
        return Vec::new();
    };
    if let [path] = &force[..]
        && let Some(array) = path.strip_suffix("force[]")
        && count(path) == Some(3)
    {
        force = (0..3).map(|axis| format!("{array}force[{axis}]")).collect();
    }
    let torque = (triples.iter())
        .find(|(stem, _)| is_torque(stem) && force.len() == 3 && scope(stem) == scope(&force[0]));
    let extras = [
        ("friction", &["friction", "friction_est"][..]),
        ("slip", &["slip", "slipping", "slip_state"]),
        ("touching", &["in_contact"]),
        ("clock", &["tus"]),
    ];
    let extras = extras.into_iter().filter_map(|(key, names)| {
        let is_named = |path: &&String| {
            path.rsplit('.')
                .next()
                .is_some_and(|leaf| names.contains(&leaf))
        };
        Some((key, paths.iter().find(is_named)?.clone()))
    });
    let sensor = VendorSensor {
        torque: torque.map(|(_, paths)| paths.clone()).unwrap_or_default(),
        force,
        taxels: 0,
        extras: extras.collect(),
    };
    sensor.split(&count)
}

impl VendorSensor {
    /// Turns an array of sensors into one sensor for each element.
    fn split(mut self, count: &dyn Fn(&str) -> Option<usize>) -> Vec<Self> {
        let path = self.force[0].clone();
        let Some(length) = count(&path) else {
            return Vec::new();
        };
        let Some((array, rest)) = path.split_once("[]") else {
            return vec![self];
        };
        let is_taxels = length > MOST_FINGERS || mentions(array, &["taxel", "pillar"]);
        if is_taxels && !rest.contains("[]") {
            self.taxels = length;
            self.torque.clear();
            return vec![self];
        }
        let element = |index: usize| {
            let pick = |path: &String| {
                path.replacen(&format!("{array}[]"), &format!("{array}[{index}]"), 1)
            };
            Self {
                force: self.force.iter().map(pick).collect(),
                torque: self.torque.iter().map(pick).collect(),
                taxels: 0,
                extras: self
                    .extras
                    .iter()
                    .map(|(key, path)| (*key, pick(path)))
                    .collect(),
            }
        };
        (0..MOST_FINGERS)
            .flat_map(|index| element(index).split(count))
            .collect()
    }

    /// The paths that the user's file gives for this source.
    pub fn stated(parameters: &Parameters, source: &str) -> Self {
        let paths = |leaf: &str| match parameters.get(&format!("sources.{source}.fields.{leaf}")) {
            Some(Value::Texts(paths)) => paths.clone(),
            Some(Value::Text(path)) => vec![path.clone()],
            _ => Vec::new(),
        };
        Self {
            force: [paths("force"), paths("normal_force")].concat(),
            torque: paths("torque"),
            ..Self::default()
        }
    }

    pub fn fields(&self, schemas: &Schemas, message_type: &str) -> Result<Fields, String> {
        Fields::new(
            schemas,
            message_type,
            [&self.force[..], &self.torque].concat(),
        )
    }

    /// The sum of what [`Self::fields`] picked. A lone normal force is along z.
    pub fn resultant(&self, columns: &[Vec<f64>]) -> Wrench {
        let vector = |columns: &[Vec<f64>]| match columns {
            [x, y, z] => Vector3::from([x, y, z].map(|column| column.iter().sum())),
            [z] => Vector3::z() * z.iter().sum::<f64>(),
            _ => Vector3::zeros(),
        };
        let (force, torque) = columns.split_at(self.force.len());
        Wrench {
            force: vector(force),
            torque: vector(torque),
        }
    }
}
