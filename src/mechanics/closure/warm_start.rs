//! Starts a search from the polytope of the last one.

use super::search::MarginSearch;
use crate::mechanics::geometry::{Polytope, Termination, Vec6};
use crate::mechanics::model::{Local, WrenchSet};

/// A polytope is mended for this many times the work that built it, which bounds its size.
const LIFETIME: usize = 2;

/// Each vertex of the polytope is a choice of one edge at each contact, so it stays a point of
/// the set however the contacts, limits and load change.
#[derive(Debug)]
pub struct WarmStart {
    pub polytope: Polytope,
    /// For each vertex in turn, each contact's edge, or zero.
    edges: Vec<Local>,
    /// The work that first built the polytope.
    fresh_work: usize,
    /// The work that has gone into mending it since; `None` before the first time.
    mending_work: Option<usize>,
}

impl Default for WarmStart {
    fn default() -> Self {
        Self {
            polytope: Polytope::for_keeping(),
            edges: Vec::new(),
            fresh_work: 0,
            mending_work: None,
        }
    }
}

impl WarmStart {
    /// Starts on `set`. If the polytope is that of `earlier`, it is mended within `limit`.
    pub fn start(
        &mut self,
        set: &WrenchSet,
        earlier: Option<&WrenchSet>,
        termination: Termination,
        limit: usize,
    ) -> MarginSearch {
        let earlier = earlier.filter(|earlier| earlier.is_like(set));
        let mending = Termination {
            limit,
            ..termination
        };
        if earlier.is_some_and(|earlier| self.mend(set, earlier, mending)) {
            return MarginSearch::of(&self.polytope);
        }
        self.edges.clear();
        self.mending_work = None;
        MarginSearch::start(set, &mut self.polytope, termination)
    }

    /// Whether the mended polytope gives the margin.
    fn mend(&mut self, set: &WrenchSet, earlier: &WrenchSet, termination: Termination) -> bool {
        if self.mending_work.is_none() {
            self.fresh_work = self.polytope.work();
        }
        let spent = self.mending_work.unwrap_or(0);
        let directions = self.polytope.directions();
        let contacts = set.contacts();
        if directions.is_empty() || spent >= LIFETIME * self.fresh_work {
            return false;
        }
        for direction in &directions[self.edges.len() / contacts..] {
            earlier.push_edges(direction, &mut self.edges);
        }
        let vertices: Vec<Vec6> = self
            .edges
            .chunks(contacts)
            .map(|edges| set.point(edges))
            .collect();
        let limit = termination.limit.min(self.fresh_work);
        let depth = self.polytope.mend(
            &set.convex(),
            Termination {
                limit,
                ..termination
            },
            vertices,
        );
        self.mending_work = Some(spent + self.polytope.work());
        depth.is_some_and(|depth| depth.converged)
    }
}
