//! The lines of the timeline that the page has room for.

use std::collections::BTreeMap;

use crate::picks::Picks;
use crate::view::timeline::Entry;

/// The mildest picks give up their events first. Some 500 picks have this many.
const MAX_ENTRIES: usize = 6000;
/// Of one pick, and of the pause after it. It keeps the first half and the last.
const MAX_ENTRIES_OF_A_PICK: usize = 600;

#[derive(Default)]
pub(super) struct Events {
    by_pick: BTreeMap<u32, Vec<Entry>>,
    /// The latest pick, or 0 before the first.
    pick: u32,
    pub left_out: usize,
}

impl Events {
    pub(super) fn add(&mut self, entry: Entry, picks: &Picks) {
        self.pick = entry.pick.unwrap_or(self.pick);
        let own = self.by_pick.entry(self.pick).or_default();
        if own.len() == MAX_ENTRIES_OF_A_PICK {
            own.remove(MAX_ENTRIES_OF_A_PICK / 2);
            self.left_out += 1;
        }
        own.push(entry);
        if self.by_pick.values().map(Vec::len).sum::<usize>() > MAX_ENTRIES {
            let others = self.by_pick.keys().filter(|id| **id != self.pick);
            let dropped = mildest(others.copied(), picks).and_then(|id| self.by_pick.remove(&id));
            self.left_out += dropped.map_or(0, |entries| entries.len());
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.by_pick.values().flatten()
    }
}

/// What came before the first pick is milder than any.
fn mildest(ids: impl Iterator<Item = u32>, picks: &Picks) -> Option<u32> {
    ids.max_by(|a, b| match (picks.find(*a), picks.find(*b)) {
        (Some(a), Some(b)) => a.worst_first(b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    })
}
