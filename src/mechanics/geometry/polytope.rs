//! The radius of the largest ball about the origin inside a set. A polytope of support points
//! grows only where it is nearest the origin, so most of the hull is never built.

use std::cell::Cell;

use super::mesh::Mesh;
use super::search::{Search, SearchState};
use super::{ConvexSet, Depth, Termination, Vec6};

/// About 6 MB for each thread.
const MAX_KEPT_FACETS: usize = 50_000;

/// A search that can be taken up again, and whose memory serves the next.
#[derive(Debug, Default)]
pub struct Polytope {
    planar: Mesh<3>,
    spatial: Mesh<6>,
    state: SearchState,
}

impl Polytope {
    /// One that is built so that it can be mended.
    pub fn for_keeping() -> Self {
        let mut polytope = Self::default();
        polytope.state.is_kept = true;
        polytope
    }

    /// Lends this thread's memory, since touching fresh pages costs a third of a small search.
    /// Memory that a large search has grown is given back.
    pub fn borrow<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SPARE: Cell<Option<Box<Polytope>>> = const { Cell::new(None) };
        }
        let mut polytope = SPARE.take().unwrap_or_default();
        let result = work(&mut polytope);
        if polytope.planar.capacity() + polytope.spatial.capacity() <= MAX_KEPT_FACETS {
            SPARE.set(Some(polytope));
        }
        result
    }

    /// Searches a new set.
    pub fn start(&mut self, set: &ConvexSet<impl Fn(&Vec6) -> Vec6>, termination: Termination) {
        let mut search = Search::new(set, termination, &mut self.state);
        if set.planar {
            search.start(&mut self.planar);
        } else {
            search.start(&mut self.spatial);
        }
        search.finish();
    }

    /// Goes on with the set of the last `start`, for up to `termination.limit` more work.
    pub fn proceed(
        &mut self,
        set: &ConvexSet<impl Fn(&Vec6) -> Vec6>,
        termination: Termination,
    ) -> Depth {
        let mut search = Search::continued(set, termination, &mut self.state);
        if set.planar {
            search.grow(&mut self.planar);
        } else {
            search.grow(&mut self.spatial);
        }
        search.finish()
    }

    /// Goes on from the last search's polytope, whose vertices have moved to these points of `set`.
    /// `None` if that polytope is of no use any more.
    pub fn mend(
        &mut self,
        set: &ConvexSet<impl Fn(&Vec6) -> Vec6>,
        termination: Termination,
        vertices: Vec<Vec6>,
    ) -> Option<Depth> {
        let weakest = self.state.depth.direction;
        let mut search = Search::new(set, termination, &mut self.state);
        if set.planar {
            search.mend(&mut self.planar, vertices, weakest)?;
        } else {
            search.mend(&mut self.spatial, vertices, weakest)?;
        }
        Some(search.finish())
    }

    /// For each vertex of the last polytope, the direction whose support point it was.
    /// Empty unless that polytope is whole and surrounds the origin.
    pub fn directions(&self) -> &[Vec6] {
        if self.state.depth.lower > 0.0 && self.can_proceed() {
            &self.state.directions
        } else {
            &[]
        }
    }

    /// False once rounding has torn every mesh that was tried.
    pub fn can_proceed(&self) -> bool {
        self.state.simplex.is_some()
    }

    /// The bounds so far.
    pub fn depth(&self) -> Depth {
        self.state.depth
    }

    /// What the last `mend` took beside its `work`.
    pub fn upkeep(&self) -> usize {
        self.state.upkeep
    }

    /// The work since the last `start` or `mend`.
    pub fn work(&self) -> usize {
        self.state.work
    }
}
