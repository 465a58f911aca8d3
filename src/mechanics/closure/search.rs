//! One margin of one wrench set, by whichever method suits the set.

use crate::mechanics::geometry::{Cover, Depth, Polytope, Termination};
use crate::mechanics::model::WrenchSet;

/// The work between two choices of method, in facets: about a millisecond. The polytope alone
/// gets the first, in which it finishes for most grasps of up to five fingers.
pub const SLICE: usize = 25_000;
/// A mesh of more than a slice outgrows the cache, and its facets take this much longer.
const LARGE_MESH_COST: usize = 2;

/// Bounds that get no worse for as long as the same set is worked on. The polytope is passed in,
/// because its memory outlives the search.
#[derive(Debug, Default)]
pub struct MarginSearch {
    cover: Option<Cover>,
    pub depth: Depth,
    pub work: usize,
}

impl MarginSearch {
    /// The whole search, within `termination.limit`.
    pub fn run(set: &WrenchSet, polytope: &mut Polytope, termination: Termination) -> Depth {
        let mut search = Self::start(set, polytope, termination);
        while search.can_proceed(polytope, termination.limit) {
            search.proceed(set, polytope, termination);
        }
        search.depth
    }

    /// Does the first slice of work, and any polishing.
    pub fn start(set: &WrenchSet, polytope: &mut Polytope, termination: Termination) -> Self {
        let limit = SLICE.max(termination.polish).min(termination.limit);
        polytope.start(
            &set.convex(),
            Termination {
                limit,
                ..termination
            },
        );
        Self::of(polytope)
    }

    /// As far as the polytope has come.
    pub fn of(polytope: &Polytope) -> Self {
        Self {
            cover: None,
            depth: polytope.depth(),
            work: polytope.work() + polytope.upkeep(),
        }
    }

    pub fn can_proceed(&self, polytope: &Polytope, limit: usize) -> bool {
        !self.depth.converged && self.work < limit && polytope.can_proceed()
    }

    /// Does another slice.
    pub fn proceed(&mut self, set: &WrenchSet, polytope: &mut Polytope, termination: Termination) {
        let set = set.convex();
        let termination = Termination {
            limit: SLICE,
            ..termination
        };
        let is_coverable = !set.planar && termination.is_approximate() && self.depth.lower > 0.0;
        let is_cover_cheaper = self.cover.as_ref().is_none_or(|cover| {
            price(cover.work, cover.depth.lower, self.depth.upper)
                < price(
                    LARGE_MESH_COST * polytope.work(),
                    polytope.depth().lower,
                    self.depth.upper,
                )
        });
        let found = if is_coverable && is_cover_cheaper {
            let cover = self
                .cover
                .get_or_insert_with(|| Cover::new(&set, self.depth));
            cover.proceed(&set, termination);
            cover.depth
        } else {
            polytope.proceed(&set, termination)
        };
        self.depth = self.depth.tightened(found);
        self.depth.converged = found.converged || termination.is_met(&self.depth);
        self.work += SLICE;
    }
}

/// In proportion to the work that a method needs for a given gap. Both cover a sphere of five
/// dimensions with patches whose error grows with the square of their width.
fn price(work: usize, lower: f64, upper: f64) -> f64 {
    let gap = (1.0 - lower / upper).max(0.0);
    work as f64 * gap * gap * gap.sqrt()
}
