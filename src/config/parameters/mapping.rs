//! The parameters of a `mapped` source: field paths, scales and taxels.

use nalgebra::Vector3;

use super::Value;
use super::reader::{ANY, NOT_NEGATIVE, Range};
use super::sources::Source;
use crate::sensing::{MappedPaths, Mapping, SourceKind};

const MAX_GRID_SIDE: usize = 64;

impl Source<'_, '_> {
    pub fn mapped(&mut self) -> SourceKind {
        let message_type = self.reader.message_type(&self.key("message_type"));
        let (force, normal_force) = (
            self.three_paths("fields.force"),
            self.reader.text(&self.key("fields.normal_force")),
        );
        if self.reader.is_given(&self.key("fields.force")) == normal_force.is_some() {
            self.reader.refuse(
                &self.key("fields.force"),
                "give either this, as three paths, or fields.normal_force, as one",
            );
        }
        let paths = MappedPaths {
            force: force.unwrap_or(normal_force.into_iter().collect()),
            torque: self.three_paths("fields.torque").unwrap_or_default(),
            slip: self.reader.text(&self.key("fields.slip")),
            touching: self.reader.text(&self.key("fields.touching")),
            friction: self.reader.text(&self.key("fields.friction")),
        };
        let tip = self.fingertip(!paths.torque.is_empty());
        let taxels = self.taxels();
        let is_array = paths.force.iter().any(|path| path.contains("[]"));
        if is_array == taxels.is_empty() {
            self.reader.refuse(
                &self.key("taxels"),
                "a force path with [] needs the taxels' places, and only such a path has taxels",
            );
        }
        if !paths.torque.is_empty() && (is_array || paths.force.len() != 3) {
            self.reader.refuse(
                &self.key("fields.torque"),
                "goes only with a resultant of three force components",
            );
        }
        let mapping = Mapping {
            message_type: self.reader.require(
                &self.key("message_type"),
                message_type,
                "the topic's type, such as package/msg/Name",
            ),
            paths,
            force_scale: self.scale("force_scale"),
            torque_scale: self.scale("torque_scale"),
            slip_value: self.reader.number(&self.key("slip_value"), ANY),
            taxels,
            taxel_min_force: self.reader.number_or(
                &self.key("taxel_min_force"),
                0.05,
                NOT_NEGATIVE,
            ),
        };
        SourceKind::Mapped(tip, Box::new(mapping))
    }

    fn three_paths(&mut self, leaf: &str) -> Option<Vec<String>> {
        self.reader.get(
            &self.key(leaf),
            "three field paths, for x, y and z",
            |value| match value {
                Value::Texts(paths) if paths.len() == 3 => Some((paths.clone(), value.clone())),
                _ => None,
            },
        )
    }

    fn scale(&mut self, leaf: &str) -> Vector3<f64> {
        let key = self.key(leaf);
        let found = self
            .reader
            .per_axis(&key, Range(-1e6, 1e6, "a number from -1e6 to 1e6"));
        if found.is_some_and(|scale| scale.contains(&0.0)) {
            self.reader.refuse(&key, "must not be zero");
        }
        self.reader
            .default_to(&key, found, [1.0; 3], Value::Double(1.0))
            .into()
    }

    /// A list of places, or a grid in reading order about the source's position.
    fn taxels(&mut self) -> Vec<Vector3<f64>> {
        let [group, listed, rows, columns, down, across] = [
            "taxels",
            "taxels.positions",
            "taxels.rows",
            "taxels.columns",
            "taxels.row_step",
            "taxels.column_step",
        ]
        .map(|leaf| self.key(leaf));
        let places = self.reader.group(&group, |reader| {
            let is_places = |numbers: &[f64]| {
                numbers.len().is_multiple_of(3) && numbers.len() <= 3 * MAX_GRID_SIDE.pow(2)
            };
            if let Some(numbers) = reader.numbers(
                &listed,
                "x, y and z for each of at most 4096 taxels, in one flat list",
                is_places,
            ) {
                return numbers.chunks(3).map(Vector3::from_column_slice).collect();
            }
            let [rows, columns] = [rows, columns].map(|key| {
                let count = reader.count(&key, 1, MAX_GRID_SIDE);
                reader.require(&key, count, "the size of the grid")
            });
            let [down, across] = [down, across].map(|key| {
                let step = reader.point(&key);
                reader
                    .require(
                        &key,
                        step,
                        "the vector from one taxel to the next, in metres",
                    )
                    .coords
            });
            let from_middle = |index: usize, count: usize| index as f64 - (count - 1) as f64 / 2.0;
            (0..rows * columns)
                .map(|index| {
                    down * from_middle(index / columns, rows)
                        + across * from_middle(index % columns, columns)
                })
                .collect()
        });
        places.unwrap_or_default()
    }
}
