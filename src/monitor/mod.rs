//! Slip, staleness and the state machine. Takes inputs with their time; gives statuses and events.

mod advice;
mod commands;
mod contacts;
mod filter;
mod grasp;
mod job;
mod margins;
mod pinned;
mod question;
mod readout;
mod regrasp;
mod report;
mod settings;
mod slip;
mod status;
mod steady;
mod track;
mod verdict;
mod watchdog;

use std::collections::VecDeque;

pub use commands::Command;
pub use job::{Job, Solution, Solver};
pub use settings::{MonitorSettings, SlipSettings};
pub use status::*;
pub use watchdog::InputHealth;

use crate::sensing::{Feed, Loads, Reading, Rejection, Role, Sample, Time, after, seconds_between};
use grasp::{Ending, Grasp};
use margins::Judged;
use question::{Questioner, scene_touches};
use regrasp::RegraspFlag;
use verdict::{Finding, Verdict};
use watchdog::Watch;

pub struct Monitor {
    settings: MonitorSettings,
    watches: Vec<Watch>,
    grasp: Grasp,
    loads: Result<Loads, Finding>,
    questioner: Questioner,
    judged: Option<Judged>,
    /// An analysis from before this time is of another grasp, or of data that was missing.
    trusted_since: Time,
    collapsed_since: Option<Time>,
    verdict: Verdict,
    regrasp: RegraspFlag,
    paused: bool,
    clock_stopped: bool,
    next_cycle: Time,
    job: Option<Job>,
    solving: bool,
    events: VecDeque<Event>,
}

impl Monitor {
    pub fn new(settings: MonitorSettings, feeds: Vec<Feed>) -> Self {
        Self {
            settings,
            watches: feeds.into_iter().map(Watch::new).collect(),
            grasp: Grasp::default(),
            loads: Ok(Loads::default()),
            questioner: Questioner::default(),
            judged: None,
            trusted_since: Time::MIN,
            collapsed_since: None,
            verdict: Verdict::default(),
            regrasp: RegraspFlag::default(),
            paused: false,
            clock_stopped: false,
            next_cycle: Time::MIN,
            job: None,
            solving: false,
            events: VecDeque::new(),
        }
    }

    pub fn settings(&self) -> &MonitorSettings {
        &self.settings
    }

    pub fn next_cycle(&self) -> Time {
        self.next_cycle
    }

    pub fn poll_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Takes in what one feed's message gave. [`Self::evaluate`] draws the conclusions.
    pub fn take(&mut self, feed: usize, outcome: Result<Sample, Rejection>, now: Time) {
        let watch = &mut self.watches[feed];
        let sample = match outcome {
            Ok(sample) => sample,
            Err(rejection) => return watch.reject(rejection, now),
        };
        let interval = watch.accept(&sample, now);
        match (sample.reading, watch.feed.role) {
            (Reading::Touches(touches), Role::Source(source)) => {
                self.grasp
                    .take_touches(source, touches, interval, &self.settings)
            }
            (Reading::Jaws(jaws), role) => {
                self.grasp.take_jaws(jaws, role, now);
                if jaws.opening {
                    self.regrasp.dismiss();
                }
            }
            (Reading::NewObject, _) => self.grasp.friction_estimate = None,
            _ => {}
        }
    }

    /// Checks the timeouts, and starts a cycle if one is due.
    pub fn handle_timeout(&mut self, loads: Result<Loads, Rejection>, now: Time) {
        self.loads = loads.map_err(|rejection| match rejection {
            Rejection::NoTransform(problem) => {
                Finding::new(Cause::NoTransform, format!("gravity is unknown: {problem}"))
            }
            _ => Finding::new(Cause::NoLoad, "the load is unknown"),
        });
        self.grasp.wrist_loaded = self
            .loads
            .as_ref()
            .ok()
            .and_then(|loads| loads.wrist.map(|_| loads.wrist_loaded));
        for watch in self.watches.iter().filter(|watch| watch.has_let_go(now)) {
            self.grasp
                .contacts
                .tracks
                .retain(|track| Role::Source(track.source) != watch.feed.role);
        }
        if let Some(scene) = self.settings.scene.as_ref().filter(|_| {
            self.grasp.contacts.tracks.is_empty() && self.grasp.ending != Ending::Dropped
        }) {
            self.grasp
                .take_touches(0, scene_touches(scene), 0.0, &self.settings);
        }
        let touching = self.grasp.contacts.touching().count();
        let can_analyse = !self.solving && touching > 0 && self.blindness(now).is_none();
        // At a low rate, a finger that comes or goes must not wait for the next cycle.
        let analysed = self
            .judged
            .as_ref()
            .map_or(0, |judged| judged.solution.contacts.len());
        if now >= self.next_cycle {
            let period = 1.0 / self.settings.rate;
            let on_time = Some(after(self.next_cycle, period)).filter(|next| *next > now);
            self.next_cycle = on_time.unwrap_or(after(now, period));
        } else if !can_analyse || touching == analysed {
            return self.evaluate(now);
        }
        // With a job out, the cycle's status waits for the solution.
        self.conclude(!can_analyse, now);
        if let Some(loads) = self.loads.as_ref().ok().filter(|_| can_analyse) {
            self.job = Some(Job {
                time: now,
                question: self.questioner.ask(&self.grasp, loads, &self.settings),
            });
            self.solving = true;
        }
    }

    pub fn handle_solution(&mut self, solution: Solution, now: Time) {
        self.solving = false;
        if solution.time <= now {
            let judged = Judged::new(solution, self.judged.as_ref(), &self.settings);
            judged.model(
                &mut self.grasp.contacts,
                self.grasp.held,
                1.0 / self.settings.rate,
                &self.settings,
            );
            self.note_collapse(judged.has_collapsed(), now);
            self.judged = Some(judged);
        }
        self.conclude(true, now);
    }

    /// Objects that have been moving for long are no longer where the scene says.
    fn note_collapse(&mut self, collapsed: bool, now: Time) {
        let watched = self.grasp.held && !self.paused && !self.grasp.is_releasing(now);
        self.collapsed_since = (collapsed && watched).then(|| self.collapsed_since.unwrap_or(now));
        if self
            .collapsed_since
            .is_some_and(|since| seconds_between(since, now) >= self.settings.lasting)
        {
            self.grasp.end(Ending::Dropped);
            self.grasp.contacts.tracks.clear();
        }
    }

    /// Sends a status if the state has changed.
    pub fn evaluate(&mut self, now: Time) {
        self.conclude(false, now);
    }

    fn conclude(&mut self, always_report: bool, now: Time) {
        let blindness = self.blindness(now);
        if blindness.is_none() {
            self.grasp.advance(&self.settings, self.paused, now);
            self.grasp.has_been_empty |= self.grasp.gathered_since.is_none();
        } else if !self.grasp.held {
            self.grasp.gathered_since = None;
        }
        if blindness.is_some() || self.grasp.contacts.lingering().next().is_none() {
            (self.judged, self.questioner) = (None, Questioner::default());
        }
        if blindness.is_some() || self.grasp.gathered_since.is_none() && !self.grasp.held {
            self.trusted_since = now.saturating_add(1);
        }
        self.announce_slips(now);

        let before = (self.verdict.state, self.regrasp.needed, self.regrasp.count);
        self.verdict = self.decide(blindness, now);
        self.regrasp.update(
            self.verdict.state,
            self.grasp.held,
            self.settings.lasting,
            now,
        );
        if always_report || before != (self.verdict.state, self.regrasp.needed, self.regrasp.count)
        {
            let status = self.status(now);
            let risen = (self.regrasp.count != before.2).then(|| Event::Regrasp(status.clone()));
            self.events
                .extend([Event::Status(status)].into_iter().chain(risen));
        }
    }

    fn watch_of(&self, source: usize) -> Option<&Watch> {
        self.watches
            .iter()
            .find(|watch| watch.feed.role == Role::Source(source))
    }
}
