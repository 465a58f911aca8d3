//! One HTML page about a recording. It loads nothing: plotly.js and the data are part of it.

mod data;
mod page;
mod panels;
mod remedy;
#[cfg(test)]
mod tests;
mod trace;

use std::collections::{BTreeMap, VecDeque};

use super::contact_slots::ContactSlots;
use super::timeline::{Entry, Timeline};
use crate::monitor::{Event, Status};
use crate::picks::{Pick, Picks};
use crate::sensing::Time;
use trace::{Bucket, Trace};

/// The mildest picks give up their events and close-ups first. Some 500 picks have this many events.
const MAX_ENTRIES: usize = 6000;
const MAX_CLOSE_UPS: usize = 30;
/// Of one pick, and of the pause after it. It keeps the first half and the last.
const MAX_ENTRIES_OF_A_PICK: usize = 600;
/// Points of all close-ups' curves together, which a hand of many contacts reaches first.
const MAX_CLOSE_UP_POINTS: usize = 400_000;
/// Seconds of a close-up before and after the trouble.
const CLOSE_UP: (f64, f64) = (2.5, 1.5);

/// What the page says about where its data came from.
pub(crate) struct Provenance<'a> {
    pub title: &'a str,
    pub warnings: &'a [String],
    /// Each name with its value as YAML.
    pub parameters: &'a [(String, String)],
}

struct CloseUp {
    trouble: Time,
    trace: Trace,
}

/// Collects what the page shows, in memory that does not grow with the recording.
#[derive(Default)]
pub(crate) struct Report {
    timeline: Timeline,
    slots: ContactSlots,
    whole: Trace,
    recent: VecDeque<Bucket>,
    /// Both go by the `grasp_id`.
    close_ups: BTreeMap<u32, CloseUp>,
    entries: BTreeMap<u32, Vec<Entry>>,
    entries_left_out: usize,
    grasp_id: u32,
}

impl Report {
    /// `picks` must have seen the event.
    pub(crate) fn observe(&mut self, event: &Event, picks: &Picks) {
        let entry = self.timeline.observe(event, picks);
        if let Event::Status(status) = event {
            self.grasp_id = status.grasp_id;
            self.begin_close_up(status, picks);
            self.add_sample(status);
        }
        if let Some(entry) = entry {
            self.add_entry(entry, picks);
        }
    }

    fn begin_close_up(&mut self, status: &Status, picks: &Picks) {
        let diagnosis = picks.find(self.grasp_id).and_then(|p| p.diagnosis.as_ref());
        if diagnosis.is_none_or(|found| found.time != status.time) {
            return;
        }
        let mut trace = Trace::default();
        self.recent.iter().for_each(|sample| trace.add(sample));
        let trouble = status.time;
        let close_up = CloseUp { trouble, trace };
        self.close_ups.insert(self.grasp_id, close_up);
        // The present pick may yet turn out the worst, so it is not counted.
        self.limit_close_ups(picks, Some(self.grasp_id));
    }

    fn limit_close_ups(&mut self, picks: &Picks, spared: Option<u32>) {
        loop {
            let others = || self.close_ups.iter().filter(|(id, _)| Some(**id) != spared);
            let points: usize = others().map(|(_, kept)| kept.trace.points()).sum();
            let count = others().count();
            if count <= 1 || (count <= MAX_CLOSE_UPS && points <= MAX_CLOSE_UP_POINTS) {
                return;
            }
            let mildest = mildest(others().map(|(id, _)| *id), picks);
            self.close_ups.retain(|id, _| Some(*id) != mildest);
        }
    }

    fn add_sample(&mut self, status: &Status) {
        let seconds = self.timeline.seconds_at(status.time);
        let sample = Bucket::new(seconds, status, &mut self.slots);
        self.whole.add(&sample);
        for close_up in self.close_ups.values_mut() {
            if seconds <= self.timeline.seconds_at(close_up.trouble) + CLOSE_UP.1 {
                close_up.trace.add(&sample);
            }
        }
        let is_old = |oldest: &Bucket| oldest.seconds < seconds - CLOSE_UP.0;
        while self.recent.front().is_some_and(is_old) {
            self.recent.pop_front();
        }
        self.recent.push_back(sample);
    }

    fn add_entry(&mut self, entry: Entry, picks: &Picks) {
        let own = self.entries.entry(self.grasp_id).or_default();
        if own.len() == MAX_ENTRIES_OF_A_PICK {
            own.remove(MAX_ENTRIES_OF_A_PICK / 2);
            self.entries_left_out += 1;
        }
        own.push(entry);
        if self.entries.values().map(Vec::len).sum::<usize>() > MAX_ENTRIES {
            let others = self.entries.keys().filter(|id| **id != self.grasp_id);
            let dropped = mildest(others.copied(), picks).and_then(|id| self.entries.remove(&id));
            self.entries_left_out += dropped.map_or(0, |entries| entries.len());
        }
    }
}

/// What came before the first pick is milder than any.
fn mildest(ids: impl Iterator<Item = u32>, picks: &Picks) -> Option<u32> {
    ids.max_by(|a, b| match (picks.find(*a), picks.find(*b)) {
        (Some(a), Some(b)) => Pick::worst_first(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    })
}
