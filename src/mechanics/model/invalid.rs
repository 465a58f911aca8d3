//! Why input is refused.

/// A value that the mechanics cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct Invalid {
    /// The path to the value, such as `contacts[2].mu`.
    pub place: String,
    /// What is wrong with it.
    pub cause: String,
}

impl Invalid {
    pub(crate) fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            cause: cause.into(),
        }
    }

    /// The same fault, for a value that is a part of `parent`.
    pub(super) fn within(self, parent: &str, index: usize) -> Self {
        Self::new(format!("{parent}[{index}].{}", self.place), self.cause)
    }
}
