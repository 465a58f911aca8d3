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

impl<F> ConvexSet<F> {
    /// A depth up to this is none.
    pub fn zero(&self) -> f64 {
        self.precision * self.size
    }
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

impl Termination {
    /// Whether the gap is wide enough for methods that close in on a depth but never meet it.
    pub fn is_approximate(&self) -> bool {
        self.gap >= 1e-3
    }

    pub fn is_met(&self, depth: &Depth) -> bool {
        depth.upper == 0.0
            || (depth.lower > 0.0 && (depth.gap() <= self.gap || depth.lower >= self.enough))
    }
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

impl Default for Depth {
    /// Nothing is known.
    fn default() -> Self {
        Self {
            lower: 0.0,
            upper: f64::INFINITY,
            direction: Vec6::ZERO,
            converged: false,
        }
    }
}

impl Depth {
    /// The share of the upper bound by which the bounds differ.
    pub fn gap(&self) -> f64 {
        if self.upper > 0.0 {
            1.0 - self.lower / self.upper
        } else {
            0.0
        }
    }

    /// The support point along a unit `direction`, which also bounds the depth from above.
    #[inline(always)]
    pub fn probe(&mut self, set: &ConvexSet<impl Fn(&Vec6) -> Vec6>, direction: Vec6) -> Vec6 {
        let point = (set.support)(&direction);
        let height = point.dot(&direction);
        if height < self.upper {
            self.upper = height;
            self.direction = direction;
        }
        point
    }

    /// With the better of each bound.
    pub fn tightened(self, other: Self) -> Self {
        let nearer = if other.upper < self.upper {
            other
        } else {
            self
        };
        Self {
            lower: self.lower.max(other.lower).min(nearer.upper),
            converged: self.converged,
            ..nearer
        }
    }

    /// With the bounds in order, and exactly 0 if the upper one is at most `zero`.
    pub fn settled(self, zero: f64) -> Self {
        if self.upper <= zero {
            return Self {
                lower: 0.0,
                upper: 0.0,
                converged: true,
                ..self
            };
        }
        Self {
            lower: self.lower.min(self.upper),
            ..self
        }
    }
}
