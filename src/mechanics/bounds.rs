//! A number with its uncertainty.

/// A number that lies between two others. Infinite bounds mean that it is unbounded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The number is no less.
    pub lower: f64,
    /// The number is no more.
    pub upper: f64,
    /// False if a work limit or a solver's failure left the bounds wider than is promised.
    pub converged: bool,
}
