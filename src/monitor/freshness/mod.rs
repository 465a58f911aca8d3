//! Whether each input is alive and on time, for the node and `replay` alike.

mod input;
mod stillness;

pub use input::{Input, InputHealth};

use crate::monitor::{Cause, Finding};
use crate::sensing::{Feed, Role, Sample, Time};

pub struct Freshness {
    /// One for each feed, in their order.
    pub inputs: Vec<Input>,
    pub source_count: usize,
    pub is_clock_stopped: bool,
    /// The newest stamps of the contact sensors, and of the robot's own devices.
    newest_stamps: [Option<Time>; 2],
}

impl Freshness {
    pub fn new(feeds: Vec<Feed>) -> Self {
        let is_source = |feed: &&Feed| matches!(feed.role, Role::Source(_));
        Self {
            source_count: feeds.iter().filter(is_source).count(),
            inputs: feeds.into_iter().map(Input::new).collect(),
            is_clock_stopped: false,
            newest_stamps: [None; 2],
        }
    }

    /// Gives the seconds since the feed's previous sample.
    pub fn on_accepted(&mut self, feed: usize, sample: &Sample, now: Time) -> f64 {
        let input = &mut self.inputs[feed];
        let is_source = matches!(input.feed.role, Role::Source(_) | Role::Wrist);
        let own = &mut self.newest_stamps[usize::from(!is_source)];
        *own = sample.stamp.or(*own);
        input.on_accepted(sample, self.newest_stamps[usize::from(is_source)], now)
    }

    /// The first thing that is missing, stale or invalid.
    pub fn fault(&self, now: Time) -> Option<Finding> {
        if self.is_clock_stopped {
            let reason = "use_sim_time is set, and /clock is not advancing";
            return Some(Finding::new(Cause::ClockStopped, reason));
        }
        self.inputs.iter().find_map(|input| input.fault(now))
    }

    pub fn is_source_fresh(&self, source: usize, now: Time) -> bool {
        let mut own = self
            .inputs
            .iter()
            .filter(|input| input.feed.role == Role::Source(source));
        !self.is_clock_stopped && own.all(|input| input.fault(now).is_none())
    }

    /// The sources that speak only while they touch, and have stopped.
    pub fn sources_that_let_go(&self, now: Time) -> impl Iterator<Item = usize> {
        self.inputs
            .iter()
            .filter_map(move |input| match input.feed.role {
                Role::Source(source) if input.has_let_go(now) => Some(source),
                _ => None,
            })
    }
}
