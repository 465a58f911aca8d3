//! Parameters as ROS has them: dotted names with plain values.

use std::collections::BTreeMap;
use std::fmt;

pub type Parameters = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Double(f64),
    Text(String),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

/// Names the key or the file, and the problem.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParameterError(pub String);

impl Value {
    pub(super) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Double(number) => Some(*number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(formatter),
            Self::Integer(number) => number.fmt(formatter),
            Self::Double(number) => write!(formatter, "{number:?}"),
            Self::Text(text) => write!(formatter, "{text:?}"),
            Self::Numbers(numbers) => write!(formatter, "{numbers:?}"),
            Self::Texts(texts) => write!(formatter, "{texts:?}"),
        }
    }
}
