//! One statement says all there is to say about a parameter, and reads it:
//!
//! ```text
//! reader.declare("rate", HERTZ).means("Hz of the full analysis").or(100.0)
//! ```
//!
//! docs/parameters.md and the node's `describe_parameters` are made from these statements.

use super::Reader;
use super::kind::Kind;
use crate::config::parameters::{Value, ValueType};

#[derive(Clone, Debug)]
pub struct Declaration {
    pub key: String,
    pub value_type: ValueType,
    /// The values that it takes, in words that complete "must be ...".
    pub expected: String,
    /// The least and the greatest, for a number.
    pub bounds: Option<(f64, f64)>,
    pub fallback: Fallback,
    pub meaning: String,
    /// It cannot be changed while the node runs.
    pub is_fixed: bool,
}

/// What happens when a parameter is not given.
#[derive(Clone, Debug)]
pub enum Fallback {
    Unset,
    Required,
    Default(Value),
}

#[must_use = "end it with `or`, `optional` or `required`"]
pub struct Statement<'r, 'a, T> {
    reader: &'r mut Reader<'a>,
    key: String,
    kind: Kind<T>,
    meaning: String,
    is_fixed: bool,
}

impl<'a> Reader<'a> {
    pub fn declare<T>(&mut self, key: &str, kind: impl Into<Kind<T>>) -> Statement<'_, 'a, T> {
        Statement {
            reader: self,
            key: key.into(),
            kind: kind.into(),
            meaning: String::new(),
            is_fixed: false,
        }
    }
}

impl<T> Statement<'_, '_, T> {
    /// It is also read alone, in `ros2 param describe`: give the unit, and no link.
    pub fn means(mut self, meaning: &str) -> Self {
        self.meaning = meaning.into();
        self
    }

    /// For what is read once at the start, such as a topic.
    pub fn fixed(mut self) -> Self {
        self.is_fixed = true;
        self
    }

    /// `default` is written as a user would write it.
    pub fn or(self, default: impl Into<Value>) -> T {
        let (default, canonical) =
            (self.kind.convert)(&default.into()).expect("a default is a valid value");
        self.read(Fallback::Default(canonical)).unwrap_or(default)
    }

    pub fn optional(self) -> Option<T> {
        self.read(Fallback::Unset)
    }

    pub fn required(self) -> T
    where
        T: Default,
    {
        self.read(Fallback::Required).unwrap_or_default()
    }

    fn read(self, fallback: Fallback) -> Option<T> {
        let declaration = Declaration {
            key: self.key,
            value_type: self.kind.value_type,
            expected: self.kind.expected,
            bounds: self.kind.bounds,
            fallback,
            meaning: self.meaning,
            is_fixed: self.is_fixed,
        };
        self.reader.read(declaration, self.kind.convert)
    }
}
