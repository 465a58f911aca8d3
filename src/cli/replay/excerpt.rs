//! `--pick`: the events of one pick, and a little around it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::monitor::Event;
use crate::picks::Picks;
use crate::sensing::{Time, after};
use crate::view::{AROUND_A_PICK, time_of};

pub(super) struct Excerpt {
    pub id: u32,
    /// Nobody knows that a pick is coming until it has begun.
    waiting: VecDeque<Event>,
}

impl Excerpt {
    pub(super) fn new(id: u32) -> Self {
        Self {
            id,
            waiting: VecDeque::new(),
        }
    }

    /// As far as it is known yet.
    pub(super) fn span(&self, picks: &Picks) -> Option<RangeInclusive<Time>> {
        let pick = picks.find(self.id)?;
        Some(after(pick.start, -AROUND_A_PICK)..=after(pick.end, AROUND_A_PICK))
    }

    /// The events to show now. `picks` must have seen this one.
    pub(super) fn admit(&mut self, event: &Event, picks: &Picks) -> Vec<Event> {
        self.waiting.push_back(event.clone());
        if let Some(span) = self.span(picks) {
            let events = self.waiting.drain(..);
            return events.filter(|e| span.contains(&time_of(e))).collect();
        }
        let oldest = after(time_of(event), -AROUND_A_PICK);
        while self.waiting.front().is_some_and(|e| time_of(e) < oldest) {
            self.waiting.pop_front();
        }
        Vec::new()
    }
}
