//! Picks numbers out of any message by paths such as `sensors[0].forces[].x`.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

use super::cdr::decode_with;
use super::messages::Header;
use super::schema::{HEADER, Kind, Layout, Number};
use crate::sensing::reading::check_numbers;
use crate::sensing::{Rejection, Schemas};

/// The most values that one path may pick from a message.
const MAX_VALUES: usize = 4096;

/// Reads a few paths from one message type, in one pass that keeps nothing else.
pub struct Fields {
    root: Kind,
    paths: Vec<String>,
    /// For each path, the field or element taken at each depth; `None` takes every element.
    steps: Vec<Vec<Option<usize>>>,
}

pub struct Picked {
    pub header: Option<Header>,
    /// The values of each path, in order. None is empty.
    pub columns: Vec<Vec<f64>>,
}

impl Fields {
    /// There may be 32 paths at most.
    pub fn new(schemas: &Schemas, message_type: &str, paths: Vec<String>) -> Result<Self, String> {
        let layout = schemas.layout(message_type)?;
        let steps = paths
            .iter()
            .map(|path| {
                steps(&layout, path).map_err(|problem| {
                    format!("the path {path:?} does not fit {message_type}: {problem}")
                })
            })
            .collect::<Result<_, _>>()?;
        Ok(Self {
            root: Kind::Message(layout),
            paths,
            steps,
        })
    }

    pub fn read(&self, bytes: &[u8]) -> Result<Picked, Rejection> {
        let mut picked = Picked {
            header: None,
            columns: vec![Vec::new(); self.paths.len()],
        };
        decode_with(
            bytes,
            Walk {
                kind: &self.root,
                depth: 0,
                following: (1 << self.paths.len()) - 1,
                steps: &self.steps,
                picked: &mut picked,
            },
        )?;
        for (path, column) in self.paths.iter().zip(&picked.columns) {
            if column.is_empty() {
                return Err(Rejection::Invalid(format!(
                    "a message has nothing at {path}"
                )));
            }
            check_numbers(path, column)?;
        }
        Ok(picked)
    }
}

fn field_names(layout: &Layout) -> String {
    let names: Vec<_> = layout
        .fields
        .iter()
        .map(|(name, kind)| {
            if matches!(kind, Kind::List(..)) {
                format!("{name}[]")
            } else {
                name.clone()
            }
        })
        .collect();
    format!("{} has {}", layout.name, names.join(", "))
}

fn steps(root: &Arc<Layout>, path: &str) -> Result<Vec<Option<usize>>, String> {
    let mut kind = Kind::Message(root.clone());
    let mut steps = Vec::new();
    for part in path.split('.') {
        let (name, index) = match part.strip_suffix(']').and_then(|part| part.split_once('[')) {
            Some((name, index)) => (name, Some(index)),
            None => (part, None),
        };
        let Kind::Message(layout) = &kind else {
            return Err(format!("what comes before {name} has no fields"));
        };
        let field = layout.fields.iter().position(|(known, _)| known == name);
        let field = field.ok_or_else(|| format!("there is no {name}; {}", field_names(layout)))?;
        steps.push(Some(field));
        kind = match (layout.fields[field].1.clone(), index) {
            (Kind::List(element, _), Some("")) => {
                steps.push(None);
                *element
            }
            (Kind::List(element, length), Some(index)) => {
                let within = index
                    .parse()
                    .ok()
                    .filter(|index| length.is_none_or(|length| *index < length));
                steps.push(Some(
                    within.ok_or_else(|| format!("{name} has no element {index}"))?,
                ));
                *element
            }
            (Kind::List(..), None) => {
                return Err(format!(
                    "{name} is an array: write {name}[0] for one element or {name}[] for all"
                ));
            }
            (_, Some(_)) => return Err(format!("{name} is not an array")),
            (other, None) => other,
        };
    }
    match kind {
        Kind::Number(_) => Ok(steps),
        Kind::Message(layout) => Err(format!(
            "it ends short of a number; {}",
            field_names(&layout)
        )),
        _ => Err("it leads to text, not to a number".into()),
    }
}

/// Decodes one value, and hands it to each path that leads to it.
struct Walk<'a> {
    kind: &'a Kind,
    depth: usize,
    /// A bit for each path that has led this far.
    following: u64,
    steps: &'a [Vec<Option<usize>>],
    picked: &'a mut Picked,
}

impl Walk<'_> {
    fn followers(&self) -> impl Iterator<Item = usize> + use<> {
        let following = self.following;
        (0..self.steps.len()).filter(move |path| following >> path & 1 == 1)
    }

    fn child<'b>(&'b mut self, kind: &'b Kind, index: usize) -> Walk<'b> {
        let following = self
            .followers()
            .filter(|&path| self.steps[path][self.depth].is_none_or(|step| step == index))
            .map(|path| 1 << path)
            .sum();
        Walk {
            kind,
            depth: self.depth + 1,
            following,
            steps: self.steps,
            picked: self.picked,
        }
    }
}

fn number<'de, D: Deserializer<'de>>(number: Number, from: D) -> Result<f64, D::Error> {
    Ok(match number {
        Number::U8 => u8::deserialize(from)?.into(),
        Number::I8 => i8::deserialize(from)?.into(),
        Number::U16 => u16::deserialize(from)?.into(),
        Number::I16 => i16::deserialize(from)?.into(),
        Number::U32 => u32::deserialize(from)?.into(),
        Number::I32 => i32::deserialize(from)?.into(),
        Number::U64 => u64::deserialize(from)? as f64,
        Number::I64 => i64::deserialize(from)? as f64,
        Number::F32 => f32::deserialize(from)?.into(),
        Number::F64 => f64::deserialize(from)?,
    })
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.kind {
            Kind::Number(kind) => {
                let value = number(*kind, from)?;
                for path in self.followers() {
                    let column = &mut self.picked.columns[path];
                    if column.len() == MAX_VALUES {
                        return Err(Error::custom(format!(
                            "an array is longer than the limit of {MAX_VALUES}"
                        )));
                    }
                    column.push(value);
                }
                Ok(())
            }
            Kind::Text => String::deserialize(from).map(drop),
            Kind::Message(layout)
                if self.depth == 1 && self.following == 0 && layout.name == HEADER =>
            {
                self.picked.header = Some(Header::deserialize(from)?);
                Ok(())
            }
            Kind::Message(layout) => from.deserialize_tuple(layout.fields.len(), self),
            Kind::List(_, Some(length)) => from.deserialize_tuple(*length, self),
            Kind::List(_, None) => from.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a message or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<(), A::Error> {
        for index in 0.. {
            let kind = match self.kind {
                Kind::Message(layout) => layout.fields.get(index).map(|(_, kind)| kind),
                Kind::List(element, _) => Some(&**element),
                _ => None,
            };
            let Some(kind) = kind else { break };
            if parts.next_element_seed(self.child(kind, index))?.is_none() {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use byteorder::BigEndian;

    use super::*;

    const BUNDLE: &str = "Header header # when\nuint8 LIMIT = 3\nstring<=8 model \"a=b\"\nCell[] cells\nint16[2] pair\n\
        ====\nMSG: hand/Cell\nbool on\nfloat64 z 0.5\n";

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
    fn a_wrong_path_says_what_exists() {
        for (path, expected) in [
            ("cell[].z", "hand/Skin has header, model, cells[], pair[]"),
            ("cells[].x", "hand/Cell has on, z"),
            ("cells[0]", "hand/Cell has on, z"),
            ("cells.z", "cells is an array"),
            ("pair[2]", "pair has no element 2"),
            ("model", "text"),
            ("pair[0].x", "has no fields"),
        ] {
            let error = fields(&[path]).err().unwrap();
            assert!(error.contains(expected), "{path}: {error}");
        }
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
