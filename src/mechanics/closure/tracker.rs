//! Follows a margin from cycle to cycle, and spreads a long search over many of them.

use super::search::{MarginSearch, SLICE};
use super::warm_start::WarmStart;
use crate::mechanics::geometry::{Depth, Termination};
use crate::mechanics::model::WrenchSet;

/// A search on a set that has moved on ends at this gap, and the next starts when the gap for the
/// present set has doubled, unless that is only noise. So the gap stays under 10% meanwhile.
const SETTLED_GAP: f64 = 0.04;
/// A search is given up when the present set keeps less than this share of its bound.
const LEAST_KEPT: f64 = 0.7;
/// The most work on one set, which keeps a search to some tens of megabytes. A ball of 64
/// contacts settles in two thirds of it.
const MAX_WORK: usize = 30 * SLICE;
/// The average work a cycle for which a margin is kept at its full accuracy. Four fingers on a ball
/// need most of the first for 1%. Their exact epsilon, with its smaller mesh, fits in the second.
const ALLOWANCE: usize = SLICE / 4;
const EXACT_ALLOWANCE: usize = SLICE / 12;
/// The share of the promised gap that a search on a calm grasp aims for. Measured: a smaller one
/// saves no more, and outgrows the allowance of 32 contacts.
const AIMED_SHARE: f64 = 0.2;
/// Even bounds that are not stale are renewed, with one cycle in this many.
const RENEWAL: usize = 32;

/// What a cycle must find out about a margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// Its value, as accurately as is promised.
    Value,
    /// Whether it is over this threshold.
    Over(f64),
    /// Only true bounds.
    Bounds,
}

#[derive(Debug, Default)]
pub struct Tracker {
    warm_start: WarmStart,
    /// The set that `search` is about, which the present one may have moved from.
    snapshot: Option<WrenchSet>,
    search: MarginSearch,
    /// The cycles since that set was the present one.
    age: usize,
    /// The share of the bound that the first of them took. Noise takes as much from any snapshot.
    jitter: f64,
    /// The work of starting searches that the allowance has not yet paid for. Only accurate cycles
    /// earn it: the savings of the others would buy one accurate cycle in several.
    debt: usize,
    /// An earlier set and its bounds, which serve until `search` overtakes them.
    earlier: Option<(WrenchSet, Depth)>,
}

impl Tracker {
    /// Bounds for `set`. Beyond a slice, work is done only to meet the `demand`, and only within
    /// `termination.limit`.
    pub fn depth(&mut self, set: WrenchSet, termination: Termination, demand: Demand) -> Depth {
        let depth = match self.reuse(&set, termination, demand) {
            Some(depth) => depth,
            None => self.search_anew(set, termination, demand),
        };
        let allowance = if termination.is_approximate() {
            ALLOWANCE
        } else {
            EXACT_ALLOWANCE
        };
        if depth.converged {
            self.debt = self.debt.saturating_sub(allowance);
        }
        depth
    }

    /// The bounds of the last search, if they will do for `set`.
    fn reuse(
        &mut self,
        set: &WrenchSet,
        termination: Termination,
        demand: Demand,
    ) -> Option<Depth> {
        self.age += 1;
        if demand == Demand::Value || self.snapshot.is_none() {
            return None;
        }
        if self.age == 1 {
            self.jitter = 1.0 - self.kept_share(set);
        }
        let is_kept = self.is_worth_keeping(set);
        if is_kept {
            self.refine(set, termination);
        }
        let depth = self.bounds(set, termination);
        let will_do = depth.converged || (is_kept && !self.is_due(set, &depth));
        (will_do && is_answered(demand, &depth)).then_some(depth)
    }

    fn search_anew(&mut self, set: WrenchSet, termination: Termination, demand: Demand) -> Depth {
        let aim = self.with_headroom(termination, demand);
        let mending = if demand == Demand::Value {
            termination.limit
        } else {
            SLICE
        };
        let search = self
            .warm_start
            .start(&set, self.snapshot.as_ref(), aim, mending);
        self.debt = (self.debt + search.work).min(4 * SLICE);
        self.retire(&set, search);
        let polytope = &mut self.warm_start.polytope;
        let carried = self
            .earlier
            .as_ref()
            .map(|(earlier, depth)| carry(&set, earlier, depth));
        let mut depth = self.search.depth.tightened(carried.unwrap_or_default());
        while !is_answered(demand, &depth) && self.search.can_proceed(polytope, termination.limit) {
            self.search.proceed(&set, polytope, termination);
            depth = self.search.depth.tightened(depth);
        }
        self.snapshot = Some(set);
        depth.converged |= termination.is_met(&depth);
        depth
    }

    /// A search that goes a little further than it must has bounds that serve the next cycles too.
    /// Where noise takes the headroom in one cycle, a narrower gap would be wasted.
    fn with_headroom(&self, mut termination: Termination, demand: Demand) -> Termination {
        if demand != Demand::Value {
            termination.enough *= 1.0 + SETTLED_GAP;
            let headroom = (1.0 - AIMED_SHARE) * termination.gap;
            if self.snapshot.is_some() && 2.0 * self.jitter < headroom {
                termination.gap *= AIMED_SHARE;
            }
        }
        termination
    }

    /// Puts a new search in the place of the last, whose bounds are kept if they are the best.
    fn retire(&mut self, set: &WrenchSet, search: MarginSearch) {
        let last = std::mem::replace(&mut self.search, search).depth;
        let candidates = self
            .earlier
            .take()
            .into_iter()
            .chain(self.snapshot.take().map(|snapshot| (snapshot, last)));
        let kept = |(earlier, depth): &(WrenchSet, Depth)| set.carried_depth(earlier, depth.lower);
        if !self.search.depth.converged {
            self.earlier = candidates.max_by(|a, b| kept(a).total_cmp(&kept(b)));
        }
        self.age = 0;
    }

    /// A search that ended within its first slice is simply done again, while that can be afforded.
    fn is_worth_keeping(&self, set: &WrenchSet) -> bool {
        let was_quick =
            self.search.depth.converged && self.search.work <= SLICE && self.debt <= 2 * SLICE;
        self.snapshot.as_ref().is_some_and(|snapshot| {
            snapshot == set || (!was_quick && self.kept_share(set) >= LEAST_KEPT)
        })
    }

    /// The share of the search's lower bound that holds for `set`, beside the set's size.
    fn kept_share(&self, set: &WrenchSet) -> f64 {
        let lower = self.search.depth.lower;
        let share = |snapshot: &WrenchSet| {
            set.carried_depth(snapshot, lower) / set.size() / (lower / snapshot.size())
        };
        self.snapshot
            .as_ref()
            .filter(|_| lower > 0.0)
            .map_or(0.0, share)
    }

    /// The gap that is worth reaching for the snapshot: twice what the motion since takes from it.
    fn goal(&self, set: &WrenchSet) -> f64 {
        (2.0 * (1.0 - self.kept_share(set))).min(SETTLED_GAP)
    }

    fn is_unfinished(&self, set: &WrenchSet) -> bool {
        self.search.can_proceed(&self.warm_start.polytope, MAX_WORK)
            && self.search.depth.gap() > self.goal(set)
    }

    fn refine(&mut self, set: &WrenchSet, termination: Termination) {
        if self.is_unfinished(set)
            && let Some(snapshot) = &self.snapshot
        {
            let gap = termination.gap.max(self.goal(set));
            self.search.proceed(
                snapshot,
                &mut self.warm_start.polytope,
                Termination { gap, ..termination },
            );
        }
    }

    fn bounds(&self, set: &WrenchSet, termination: Termination) -> Depth {
        let searched = self
            .snapshot
            .iter()
            .map(|snapshot| (snapshot, &self.search.depth));
        let earlier = self.earlier.iter().map(|(earlier, depth)| (earlier, depth));
        let carried = searched
            .chain(earlier)
            .map(|(from, depth)| carry(set, from, depth));
        let mut depth = carried.fold(Depth::default(), Depth::tightened);
        let is_exact = self.snapshot.as_ref() == Some(set)
            && self.search.depth.converged
            && self.search.depth.gap() <= termination.gap.max(1e-6);
        depth.converged = is_exact || termination.is_met(&depth);
        depth
    }

    /// Whether to start on the present set.
    fn is_due(&self, set: &WrenchSet, depth: &Depth) -> bool {
        if self.is_unfinished(set) {
            return false;
        }
        if self.snapshot.as_ref() == Some(set) {
            // It ended at bounds that would do then, and do not now.
            return self.search.depth.converged;
        }
        depth.gap() > SETTLED_GAP + SETTLED_GAP.max(2.0 * self.jitter)
            || self.age * SLICE > RENEWAL * self.search.work
    }
}

fn is_answered(demand: Demand, depth: &Depth) -> bool {
    match demand {
        Demand::Value => false,
        Demand::Over(threshold) => depth.lower > threshold || depth.upper <= threshold,
        Demand::Bounds => true,
    }
}

/// What the bounds for an `earlier` set say about `set`.
fn carry(set: &WrenchSet, earlier: &WrenchSet, depth: &Depth) -> Depth {
    if set == earlier {
        return *depth;
    }
    let convex = set.convex();
    let mut carried = Depth::default();
    carried.probe(&convex, depth.direction);
    let lower = set.carried_depth(earlier, depth.lower);
    if lower > convex.zero() {
        carried.lower = lower;
    }
    carried.settled(convex.zero())
}
