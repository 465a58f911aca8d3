//! Picks numbers out of any message by paths such as `sensors[0].forces[].x`, `data[2::3]`
//! or `position[name=finger_joint]`.

use std::sync::OnceLock;

pub use super::path::selects_many;
use super::path::{Absent, Path, field_names};
use super::schema::Kind;
pub use super::walk::Picked;
use super::walk::{MAX_PATHS, Steps, pick};
use crate::sensing::reading::check_numbers;
use crate::sensing::{Rejection, Schemas};

/// How many of a message's names are listed beside one that it lacks.
const NAMES_SHOWN: usize = 8;

/// Reads a few paths from one message type, and keeps nothing else.
pub struct Fields {
    root: Kind,
    texts: Vec<String>,
    paths: Vec<Path>,
    /// The steps of every path, if none goes by name.
    fixed: Option<Vec<Steps>>,
    /// Set once a message had every name. Those without are then another publisher's.
    names_seen: OnceLock<()>,
    /// How many of the paths, from the first, lead to physical quantities.
    bounded: usize,
}

impl Fields {
    pub fn new(schemas: &Schemas, message_type: &str, texts: Vec<String>) -> Result<Self, String> {
        if texts.len() > MAX_PATHS {
            let count = texts.len();
            return Err(format!(
                "{count} field paths are more than the limit of {MAX_PATHS}"
            ));
        }
        let root = Kind::Message(schemas.layout(message_type)?);
        let to_number = |text: &String| {
            let path = Path::parse(&root, text).and_then(|path| match &path.end {
                Kind::Number(_) => Ok(path),
                Kind::Message(layout) => Err(format!(
                    "it ends short of a number; {}",
                    field_names(layout)
                )),
                _ => Err("it leads to text, not to a number".into()),
            });
            path.map_err(|problem| {
                format!("the path {text:?} does not fit {message_type}: {problem}")
            })
        };
        let paths: Vec<Path> = texts.iter().map(to_number).collect::<Result<_, _>>()?;
        let fixed_steps = |path: &Path| path.selectors.is_empty().then(|| path.steps.clone());
        Ok(Self {
            fixed: paths.iter().map(fixed_steps).collect(),
            bounded: texts.len(),
            root,
            texts,
            paths,
            names_seen: OnceLock::new(),
        })
    }

    /// The last path leads to a clock, which may read any number.
    pub fn with_unbounded_last(mut self) -> Self {
        self.bounded -= 1;
        self
    }

    /// No column of the result is empty.
    pub fn read(&self, bytes: &[u8]) -> Result<Picked, Rejection> {
        let picked = match &self.fixed {
            Some(steps) => pick(&self.root, steps, bytes)?,
            None => pick(&self.root, &self.resolve(bytes)?, bytes)?,
        };
        for (index, (path, column)) in self.texts.iter().zip(&picked.columns).enumerate() {
            if column.is_empty() {
                return Err(Rejection::Invalid(format!(
                    "a message has nothing at {path}"
                )));
            }
            if index < self.bounded {
                check_numbers(path, column)?;
            }
        }
        Ok(picked)
    }

    fn resolve(&self, bytes: &[u8]) -> Result<Vec<Steps>, Rejection> {
        let resolve = |path: &Path| {
            path.resolve(&self.root, bytes)?
                .map_err(|absent| self.refuse(absent))
        };
        let steps = self.paths.iter().map(resolve).collect::<Result<_, _>>()?;
        self.names_seen.get_or_init(|| ());
        Ok(steps)
    }

    fn refuse(&self, Absent { name, mut present }: Absent) -> Rejection {
        if self.names_seen.get().is_some() {
            return Rejection::Unrelated;
        }
        present.sort_by_cached_key(|other| strsim::levenshtein(other, &name));
        present.truncate(NAMES_SHOWN);
        present.sort();
        let only = if present.is_empty() { "" } else { ", only " };
        Rejection::Invalid(format!(
            "a message has no {name}{only}{:.400}",
            present.join(", ")
        ))
    }
}

#[cfg(test)]
mod tests {
    use byteorder::BigEndian;

    use super::super::cdr::encode;
    use super::*;

    const BUNDLE: &str = "Header header # when\nuint8 LIMIT = 3\nstring<=8 model \"a=b\"\n\
        Cell[] cells\nint16[2] pair\n====\nMSG: hand/Cell\nbool on\nfloat64 z 0.5\n";

    fn fields(paths: &[&str]) -> Result<Fields, String> {
        let mut schemas = Schemas::default();
        schemas.add_bundle("hand/msg/Skin", BUNDLE);
        Fields::new(
            &schemas,
            "hand/msg/Skin",
            paths.iter().map(|path| path.to_string()).collect(),
        )
    }

    #[test]
    fn picks_elements_and_whole_arrays_from_a_big_endian_message() {
        let message = (
            (7i32, 0u32, "tip"),
            "x",
            vec![(true, 1.5f64), (false, 2.5)],
            [-4i16, 9],
        );
        let bytes = [
            vec![0; 4],
            cdr_encoding::to_vec::<_, BigEndian>(&message).unwrap(),
        ]
        .concat();
        let picked = fields(&["cells[].z", "cells[0].on", "pair[0]"])
            .unwrap()
            .read(&bytes)
            .unwrap();
        assert_eq!(picked.columns, [vec![1.5, 2.5], vec![1.0], vec![-4.0]]);
        assert_eq!(picked.header.unwrap().frame_id, "tip");
        let missing = fields(&["cells[2].z"]).unwrap().read(&bytes).err();
        assert_eq!(
            missing,
            Some(Rejection::invalid("a message has nothing at cells[2].z"))
        );
    }

    #[test]
    fn slices_take_their_part_of_a_flat_array() {
        let message = encode(&(0u32, 0u32, (0..10).collect::<Vec<i16>>()));
        let read = |path: &str| {
            let array = "std_msgs/msg/Int16MultiArray";
            let fields = Fields::new(&Schemas::default(), array, vec![path.into()]).unwrap();
            assert!(selects_many(path));
            fields.read(&message).map(|picked| picked.columns.concat())
        };
        assert_eq!(read("data[3:6]").unwrap(), [3.0, 4.0, 5.0]);
        assert_eq!(read("data[2::3]").unwrap(), [2.0, 5.0, 8.0]);
        assert_eq!(read("data[:5:4]").unwrap(), [0.0, 4.0]);
        assert_eq!(read("data[8:20]").unwrap(), [8.0, 9.0]);
        let beyond = Rejection::invalid("a message has nothing at data[10:]");
        assert_eq!(read("data[10:]"), Err(beyond));
        assert!(!selects_many("data[3]") && !selects_many("values[name=a::b].x"));
    }

    #[test]
    fn a_wrong_path_says_what_exists() {
        for (path, expected) in [
            ("cell[].z", "hand/Skin has header, model, cells[], pair[]"),
            ("cells[].x", "hand/Cell has on, z"),
            ("cells[0]", "hand/Cell has on, z"),
            ("cells.z", "cells is an array"),
            ("pair[2]", "pair has no element 2"),
            ("pair[0:3]", "pair has only 2 elements"),
            ("pair[2:]", "selects nothing"),
            ("cells[-1:].z", "a slice is [start:end:stride]"),
            ("cells[::0].z", "stride > 0"),
            ("cells[0:1:1:1].z", "a slice is"),
            ("model", "text"),
            ("pair[0].x", "has no fields"),
        ] {
            let error = fields(&[path]).err().unwrap();
            assert!(error.contains(expected), "{path}: {error}");
        }
    }

    #[test]
    fn too_many_paths_are_refused() {
        assert!(fields(&["pair[0]"; MAX_PATHS]).is_ok());
        let error = fields(&["pair[0]"; 70]).err().unwrap();
        assert_eq!(error, "70 field paths are more than the limit of 32");
    }

    const STATES: &str = "string[] joints\nValues[] states\nEntry[] entries\n\
        ====\nMSG: hand/Values\nstring[] names\nfloat64[] values\n\
        ====\nMSG: hand/Entry\nstring name\nint32 value";

    fn by_name(path: &str) -> Result<Fields, String> {
        let mut schemas = Schemas::default();
        schemas.add_bundle("hand/msg/States", STATES);
        Fields::new(&schemas, "hand/msg/States", vec![path.into()])
    }

    fn states(joints: [&str; 2]) -> Vec<u8> {
        let states = vec![
            (vec!["position", "flag"], vec![1.0, 2.0]),
            (vec!["flag", "position"], vec![3.0, 4.0]),
        ];
        encode(&(joints.to_vec(), states, vec![("a", 5), ("b.c/d", 6)]))
    }

    #[test]
    fn elements_are_selected_by_name_wherever_they_stand() {
        let read = |path, joints| {
            by_name(path)
                .unwrap()
                .read(&states(joints))
                .unwrap()
                .columns
        };
        let flag = "states[joints=jaw].values[names=flag]";
        assert_eq!(read(flag, ["jaw", "arm"]), [[2.0]]);
        assert_eq!(read(flag, ["arm", "jaw"]), [[3.0]]);
        assert_eq!(read("entries[name=b.c/d].value", ["", ""]), [[6.0]]);
        assert_eq!(
            read("states[0].values[joints='jaw']", ["arm", "jaw"]),
            [[2.0]]
        );
        for (path, expected) in [
            ("states[joint=jaw].values[0]", "joint is neither"),
            ("states[].values[names=flag]", "cannot follow []"),
        ] {
            assert!(by_name(path).err().unwrap().contains(expected));
        }
    }

    #[test]
    fn a_missing_name_is_a_fault_until_it_has_been_seen() {
        let fields = by_name("states[joints=jaw].values[0]").unwrap();
        let other = states(["elbow", "knee"]);
        let expected = Rejection::invalid("a message has no jaw, only elbow, knee");
        assert_eq!(fields.read(&other).err(), Some(expected));
        assert!(fields.read(&states(["jaw", "arm"])).is_ok());
        assert_eq!(fields.read(&other).err(), Some(Rejection::Unrelated));
    }

    #[test]
    fn plain_numbers_of_every_width_need_no_definition() {
        let read = |name: &str, path: &str, bytes: Vec<u8>| {
            let fields = Fields::new(&Schemas::default(), name, vec![path.into()]).unwrap();
            fields.read(&bytes).unwrap().columns
        };
        assert_eq!(read("std_msgs/msg/UInt8", "data", encode(&3u8)), [[3.0]]);
        assert_eq!(read("std_msgs/msg/Int64", "data", encode(&-7i64)), [[-7.0]]);
        let array = encode(&(0u32, 0u32, vec![4i16, 5]));
        assert_eq!(
            read("std_msgs/msg/Int16MultiArray", "data[1]", array),
            [[5.0]]
        );
    }

    #[test]
    fn a_type_that_contains_itself_is_refused() {
        let mut schemas = Schemas::default();
        schemas.add_bundle("hand/msg/Knot", "Knot left\nKnot right");
        assert!(
            Fields::new(&schemas, "hand/msg/Knot", vec![])
                .err()
                .unwrap()
                .contains("nested deeper")
        );
    }
}
