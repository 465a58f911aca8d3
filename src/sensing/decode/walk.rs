//! Decodes a message by its definition, and keeps only what some paths lead to.

use std::fmt;
use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

use super::built_in::HEADER;
use super::cdr::decode_with;
use super::messages::Header;
use super::schema::{Kind, Number};
use crate::sensing::Rejection;

/// The most values that one path may pick from a message.
const MAX_VALUES: usize = 4096;
/// Each path has a bit in one word. A source needs ten at most.
pub(super) const MAX_PATHS: usize = 32;

/// The field or the elements that a path takes at one depth.
#[derive(Clone, Copy)]
pub(super) enum Step {
    One(usize),
    /// As Python's `start:end:stride`.
    Slice {
        start: usize,
        end: usize,
        stride: NonZeroUsize,
    },
}

pub(super) type Steps = Vec<Step>;

impl Step {
    pub const ALL: Self = Self::Slice {
        start: 0,
        end: usize::MAX,
        stride: NonZeroUsize::MIN,
    };

    fn takes(self, index: usize) -> bool {
        match self {
            Self::One(wanted) => index == wanted,
            Self::Slice { start, end, stride } => {
                (start..end).contains(&index) && (index - start) % stride == 0
            }
        }
    }
}

pub struct Picked {
    pub header: Option<Header>,
    /// The numbers of each path, in order.
    pub columns: Vec<Vec<f64>>,
    /// What any path that ends in text led to.
    pub(super) texts: Vec<String>,
}

/// Follows up to [`MAX_PATHS`] paths in one pass. Each must end in a number or a text.
pub(super) fn pick(root: &Kind, steps: &[Steps], bytes: &[u8]) -> Result<Picked, Rejection> {
    let mut picked = Picked {
        header: None,
        columns: vec![Vec::new(); steps.len()],
        texts: Vec::new(),
    };
    let walk = Walk {
        kind: root,
        depth: 0,
        following: (1 << steps.len()) - 1,
        steps,
        picked: &mut picked,
    };
    decode_with(bytes, walk)?;
    Ok(picked)
}

/// Decodes one value, and hands it to each path that leads to it.
struct Walk<'a> {
    kind: &'a Kind,
    depth: usize,
    /// A bit for each path that has led this far.
    following: u64,
    steps: &'a [Steps],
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
            .filter(|&path| self.steps[path][self.depth].takes(index))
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
            Kind::Text => {
                let text = String::deserialize(from)?;
                if self.following != 0 {
                    self.picked.texts.push(text);
                }
                Ok(())
            }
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
