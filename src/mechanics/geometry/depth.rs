//! The radius of the largest ball about the origin inside a set. A polytope of support points
//! grows only where it is nearest the origin, so most of the hull is never built.

use std::cell::Cell;

use super::Vec6;
use super::mesh::Mesh;
use super::search::{Search, Trail};

const MAX_KEPT_FACETS: usize = 50_000;

/// A convex set, described by its support point in any unit direction.
pub struct Probe<F> {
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
pub struct Effort {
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

/// Memory that one search leaves to the next.
#[derive(Debug, Default)]
pub struct Expander {
    planar: Mesh<3>,
    spatial: Mesh<6>,
    trail: Trail,
}

impl Expander {
    /// Lends this thread's memory, since touching fresh pages costs a third of a small search.
    /// Memory that a large search has grown is given back.
    pub fn borrow<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SPARE: Cell<Option<Box<Expander>>> = const { Cell::new(None) };
        }
        let mut expander = SPARE.take().unwrap_or_default();
        let result = work(&mut expander);
        if expander.planar.capacity() + expander.spatial.capacity() <= MAX_KEPT_FACETS {
            SPARE.set(Some(expander));
        }
        result
    }

    pub fn depth(&mut self, set: &Probe<impl Fn(&Vec6) -> Vec6>, effort: Effort) -> Depth {
        let mut search = Search::new(set, effort, &mut self.trail);
        match set.planar {
            true => search.start(&mut self.planar),
            false => search.start(&mut self.spatial),
        }
        search.finish()
    }

    /// Goes on from the last search's polytope, whose vertices have moved to these points of `set`.
    /// `None` if that polytope is of no use any more.
    pub fn resume(
        &mut self,
        set: &Probe<impl Fn(&Vec6) -> Vec6>,
        effort: Effort,
        vertices: &[Vec6],
    ) -> Option<Depth> {
        let mut search = Search::new(set, effort, &mut self.trail);
        match set.planar {
            true => search.resume(&mut self.planar, vertices),
            false => search.resume(&mut self.spatial, vertices),
        }?;
        Some(search.finish())
    }

    /// For each vertex of the last polytope, the direction whose support point it was.
    /// Empty unless that polytope is whole and surrounds the origin.
    pub fn directions(&self) -> &[Vec6] {
        &self.trail.directions
    }

    /// The work of the last search.
    pub fn work(&self) -> usize {
        self.trail.work
    }
}
