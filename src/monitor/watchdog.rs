//! Whether each feed is alive, and what is wrong with it if not.

use super::{Cause, Finding};
use crate::sensing::{
    Feed, Rejection, Role, Sample, Silence, StampProgress, Time, after, seconds_between,
};

/// Samples that queued up during a stall have all been delivered within this long.
const BACKLOG_TIME: f64 = 0.02;
/// Stamps further than this from our time come from another clock.
const OTHER_CLOCK: f64 = 5.0;
/// Stamps that advance by less than this share of our time would freeze the filters.
const SLOWEST_STAMPS: f64 = 0.01;
const WARNING_INTERVAL: f64 = 5.0;

/// One feed's figures, for the diagnostics.
#[derive(Clone, Debug)]
pub struct InputHealth {
    pub name: String,
    pub topic: String,
    /// Accepted samples a second, since health was last asked for.
    pub rate: f64,
    pub age: f64,
    pub accepted: u64,
    pub rejected: u64,
    pub fault: Option<String>,
    pub hint: Option<String>,
}

pub struct Watch {
    pub feed: Feed,
    timing: Timing,
    /// Why the newest message was not used.
    problem: Option<Rejection>,
    hint: Option<String>,
    /// Whether a hint about the stamps, and one about the data, has been logged.
    hinted: [bool; 2],
    accepted: u64,
    rejected: u64,
    last_health: Option<(Time, u64)>,
}

#[derive(Default)]
struct Timing {
    /// When the newest good sample was current.
    fresh_at: Option<Time>,
    arrived: Option<Time>,
    stamp: Option<Time>,
    progress: StampProgress,
    /// Whether the newest message was an earlier reading, sent again.
    repeated: bool,
    /// Until when samples may be left over from a stall, and how far stamps lagged before it.
    backlog: Option<(Time, Time)>,
    /// When we resumed after a stall of our own, if nothing has come since.
    resumed: Option<Time>,
    warned: Option<Time>,
}

impl Watch {
    pub fn new(feed: Feed) -> Self {
        Self {
            feed,
            timing: Timing::default(),
            problem: None,
            hint: None,
            hinted: [false; 2],
            accepted: 0,
            rejected: 0,
            last_health: None,
        }
    }

    pub fn restart(&mut self) {
        if self.feed.timeout.is_finite() {
            self.timing = Timing::default();
        }
        self.last_health = None;
    }

    /// Silence while we were not listening does not show that a contact ended.
    pub fn excuse_stall(&mut self, now: Time) {
        self.timing.resumed.get_or_insert(now);
    }

    /// Gives the seconds since the feed's previous sample. Stamps decide where they are plausible,
    /// because delivery bunches samples.
    pub fn accept(&mut self, sample: &Sample, now: Time) -> f64 {
        self.note_hints(sample, now);
        let (timing, timeout) = (&mut self.timing, self.feed.timeout);
        let stamp = sample.stamp.filter(|stamp| *stamp > 0);
        let gap = timing
            .arrived
            .map_or(f64::INFINITY, |arrived| seconds_between(arrived, now));
        if gap > timeout {
            let usual_lag = timing
                .arrived
                .zip(timing.stamp)
                .map(|(arrived, stamp)| arrived.saturating_sub(stamp));
            timing.backlog = usual_lag.map(|lag| (after(now, BACKLOG_TIME), lag));
        }
        let current_at = match timing.backlog.zip(stamp) {
            Some(((until, lag), stamp)) if now <= until => now.min(stamp.saturating_add(lag)),
            _ => now,
        };
        let by_stamps = timing
            .stamp
            .zip(stamp)
            .map(|(last, stamp)| seconds_between(last, stamp));
        let new_at = stamp.map_or(now, |stamp| timing.progress.new_at(stamp, now, timeout));
        timing.repeated = new_at < now;
        timing.fresh_at = timing.fresh_at.max(Some(current_at.min(new_at)));
        (timing.arrived, timing.stamp, timing.resumed) = (Some(now), stamp, None);
        self.problem = None;
        self.accepted += 1;
        by_stamps
            .filter(|interval| *interval > gap * SLOWEST_STAMPS && *interval <= gap + timeout)
            .unwrap_or(gap)
            .min(timeout)
    }

    fn note_hints(&mut self, sample: &Sample, now: Time) {
        let about_stamps = sample.stamp.and_then(|stamp| match stamp {
            ..=0 => Some("its stamps are not set, so arrival times are used"),
            _ if seconds_between(stamp, now).abs() > OTHER_CLOCK => {
                Some("its stamps come from another clock, so age goes by arrival; with a simulator or a bag, set use_sim_time")
            }
            _ => None,
        });
        let hints = [about_stamps, sample.hint.as_deref()];
        for (hint, hinted) in hints.iter().zip(&mut self.hinted) {
            if let Some(hint) = hint.filter(|_| !*hinted) {
                tracing::warn!("{} ({}): {hint}", self.feed.topic, self.feed.name);
                *hinted = true;
            }
        }
        self.hint = hints[1].or(hints[0]).map(String::from);
    }

    pub fn reject(&mut self, rejection: Rejection, now: Time) {
        if rejection == Rejection::Unrelated {
            return;
        }
        // Transforms are always missing for a moment at the start, and the status names them.
        if let Rejection::Invalid(problem) | Rejection::WrongSign(problem) = &rejection
            && self
                .timing
                .warned
                .is_none_or(|warned| seconds_between(warned, now).abs() >= WARNING_INTERVAL)
        {
            tracing::warn!(
                "{} ({}): dropping samples: {problem}",
                self.feed.topic,
                self.feed.name
            );
            self.timing.warned = Some(now);
        }
        self.rejected += 1;
        self.problem = Some(rejection);
    }

    fn age(&self, now: Time) -> f64 {
        self.timing
            .fresh_at
            .map_or(f64::INFINITY, |fresh_at| seconds_between(fresh_at, now))
    }

    fn is_overdue(&self, now: Time) -> bool {
        self.timing.fresh_at.is_none() || self.age(now) > self.feed.timeout
    }

    fn is_repeating(&self, now: Time) -> bool {
        let is_recent = |arrived| seconds_between(arrived, now) <= self.feed.timeout;
        self.timing.repeated && self.timing.arrived.is_some_and(is_recent)
    }

    /// Whether a source that speaks only while it touches has stopped touching.
    pub fn has_let_go(&self, now: Time) -> bool {
        let listened = self
            .timing
            .resumed
            .is_none_or(|resumed| seconds_between(resumed, now) > self.feed.timeout);
        self.feed.silence == Silence::NoContact
            && self.problem.is_none()
            && self.is_overdue(now)
            && !self.is_repeating(now)
            && listened
    }

    pub fn fault(&self, now: Time) -> Option<Finding> {
        let Feed {
            topic, name, role, ..
        } = &self.feed;
        // Transforms are missed where they are needed. Other values stand until they are replaced,
        // so a replacement that cannot be used leaves them unknown.
        let is_missed = match role {
            Role::Transforms | Role::StaticTransforms => return None,
            _ => self.is_overdue(now) || self.feed.timeout.is_infinite(),
        };
        let (cause, what) = match &self.problem {
            Some(Rejection::NoTransform(problem)) => (Cause::NoTransform, problem.clone()),
            Some(Rejection::WrongSign(problem)) => (Cause::WrongSign, problem.clone()),
            Some(Rejection::Invalid(problem)) if is_missed => {
                (Cause::SourceInvalid, problem.clone())
            }
            _ if !self.is_overdue(now) || self.feed.silence == Silence::Normal => return None,
            _ if self.feed.silence == Silence::NoContact
                && (self.timing.fresh_at.is_none() || self.has_let_go(now)) =>
            {
                return None;
            }
            _ if self.is_repeating(now) => (
                Cause::SourceSilent,
                format!("it has repeated one stamp for {:.2} s", self.age(now)),
            ),
            _ if self.timing.fresh_at.is_none() => {
                (Cause::SourceSilent, "nothing has arrived".into())
            }
            _ => (
                Cause::SourceSilent,
                format!("it has been silent for {:.2} s", self.age(now)),
            ),
        };
        Some(Finding::new(cause, format!("{topic} ({name}): {what}")))
    }

    pub fn health(&mut self, now: Time) -> InputHealth {
        let (since, before) = self
            .last_health
            .replace((now, self.accepted))
            .unwrap_or((now, self.accepted));
        let span = seconds_between(since, now);
        let last_problem = match &self.problem {
            Some(Rejection::Invalid(problem)) => Some(problem.clone()),
            _ => None,
        };
        InputHealth {
            name: self.feed.name.clone(),
            topic: self.feed.topic.clone(),
            rate: if span > 0.0 {
                (self.accepted - before) as f64 / span
            } else {
                0.0
            },
            age: self.age(now),
            accepted: self.accepted,
            rejected: self.rejected,
            fault: self.fault(now).map(|finding| finding.reason),
            hint: last_problem.or_else(|| self.hint.clone()),
        }
    }
}
