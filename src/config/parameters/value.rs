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

/// The variants of [`Value`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    Bool,
    Integer,
    Double,
    Text,
    Numbers,
    Texts,
}

/// Names the key or the file, and the problem.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParameterError(pub String);

impl Value {
    pub(crate) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Double(number) => Some(*number),
            _ => None,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Double(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<const N: usize> From<[f64; N]> for Value {
    fn from(numbers: [f64; N]) -> Self {
        Self::Numbers(numbers.into())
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
