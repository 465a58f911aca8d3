//! The depth of the origin in a convex set: the question, when to stop, and the answer.

use super::Vec6;

/// A convex set, described by its support point in any unit direction.
pub struct ConvexSet<F> {
    pub support: F,
    /// The work of one call of `support`, in facets.
    pub cost: usize,
    pub planar: bool,
    /// No point is further from the origin.
    pub size: f64,
    /// A depth up to this share of `size` is none.
    pub precision: f64,
}

/// When to stop. Work is counted in facets made.
#[derive(Clone, Copy, Debug)]
pub struct Termination {
    /// The share of the upper bound by which the bounds may differ.
    pub gap: f64,
    /// Until this much work is done, they must meet.
    pub polish: usize,
    pub limit: usize,
    /// A lower bound that settles the question.
    pub enough: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Positive only if the origin is inside.
    pub lower: f64,
    /// Zero only if it is not.
    pub upper: f64,
    /// The unit direction in which the set reaches no further than `upper`.
    pub direction: Vec6,
    /// False if the work ran out first.
    pub converged: bool,
}
