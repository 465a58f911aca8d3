//! Whether one feed is alive, and what is wrong with it if not.

use super::stillness::Stillness;
use crate::monitor::{Cause, Finding};
use crate::sensing::{
    Feed, Lateness, OTHER_CLOCK, Pace, Rejection, Role, SLOWEST_STREAM, Sample, Silence, Stamps, Time,
    seconds_between,
};

/// A timeout should last this many of its feed's intervals, so that one lost message is no fault.
const INTERVALS_IN_A_TIMEOUT: f64 = 3.0;
/// Seconds between warnings of dropped samples, as ROS drivers commonly throttle theirs.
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
    pub role: Role,
    /// A force sensor's offsets and noise.
    pub values: Vec<(String, String)>,
}

pub struct Input {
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
    pace: Pace,
    stamps: Stamps,
    /// The seconds between the last three arrivals.
    gaps: [f64; 2],
    stillness: Stillness,
    /// The device's clock, and since when it has read that.
    device_clock: Option<(f64, Time)>,
    /// Since when the readings or the device's clock have been frozen.
    frozen_since: Option<Time>,
    /// When we resumed after a stall of our own, if nothing has come since.
    resumed: Option<Time>,
    warned: Option<Time>,
}

impl Input {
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
    pub fn on_stall(&mut self, now: Time) {
        self.timing.resumed.get_or_insert(now);
    }

    /// Gives the seconds since the feed's previous sample. `peer` is another device's newest stamp.
    pub fn on_accepted(&mut self, sample: &Sample, peer: Option<Time>, now: Time) -> f64 {
        self.note_hints(sample, now);
        self.problem = None;
        self.accepted += 1;
        let (timing, timeout) = (&mut self.timing, self.feed.timeout);
        let stamp = sample.stamp;
        let new_at = stamp.map_or(now, |stamp| timing.stamps.new_at(stamp, peer, now, timeout));
        timing.fresh_at = timing.fresh_at.max(Some(new_at));
        timing.resumed = None;

        let is_same_tick = |(tick, _): &(f64, Time)| Some(*tick) == sample.device_clock;
        let new_tick = sample.device_clock.map(|tick| (tick, now));
        timing.device_clock = timing.device_clock.filter(is_same_tick).or(new_tick);
        let ticked = timing.device_clock.map(|(_, since)| since);
        let still = sample
            .raw
            .and_then(|raw| timing.stillness.frozen_since(raw, timeout, now));
        timing.frozen_since = ticked
            .filter(|since| seconds_between(*since, now) > timeout)
            .or(still);

        let gap = timing
            .arrived
            .replace(now)
            .map(|arrived| seconds_between(arrived, now));
        timing.gaps = [gap.unwrap_or(0.0), timing.gaps[0]];
        timing.pace.interval(stamp, timeout, now).min(timeout)
    }

    fn note_hints(&mut self, sample: &Sample, now: Time) {
        let about_stamps = sample.stamp.and_then(|stamp| match stamp {
            ..=0 => Some("its stamps are not set, so arrival times are used"),
            _ if seconds_between(stamp, now).abs() > OTHER_CLOCK => Some(
                "its stamps come from another clock, so age goes by arrival; \
                 with a simulator or a bag, set use_sim_time",
            ),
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

    pub fn on_rejected(&mut self, rejection: Rejection, now: Time) {
        if rejection == Rejection::Unrelated {
            return;
        }
        // Transforms are always missing for a moment at the start, and the status names them.
        let is_recent = |warned| seconds_between(warned, now).abs() < WARNING_INTERVAL;
        if let Rejection::Invalid(problem) | Rejection::WrongSign(problem) = &rejection
            && !self.timing.warned.is_some_and(is_recent)
        {
            let (topic, name) = (&self.feed.topic, &self.feed.name);
            tracing::warn!("{topic} ({name}): dropping samples: {problem}");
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

    /// Messages come, whatever their age.
    fn is_speaking(&self, now: Time) -> bool {
        let is_recent = |arrived| seconds_between(arrived, now) <= self.feed.timeout;
        self.timing.arrived.is_some_and(is_recent)
            && self.timing.fresh_at < self.timing.arrived
            && self.age(self.timing.arrived.unwrap_or(now)) > self.feed.timeout / 2.0
    }

    /// What to set, if messages come steadily but further apart than the timeout.
    fn too_slow(&self) -> Option<String> {
        let [newer, older] = self.timing.gaps;
        let (shorter, longer) = (newer.min(older), newer.max(older));
        let is_slow = shorter > self.feed.timeout && longer < 2.0 * shorter;
        (is_slow && self.feed.silence == Silence::Fault).then(|| {
            let (group, enough) = (&self.feed.group, INTERVALS_IN_A_TIMEOUT * longer);
            format!("it sends only every {longer:.2} s, so set {group}.timeout to {enough:.2}")
        })
    }

    fn lateness(&self, now: Time) -> (Cause, String) {
        let age = self.age(now);
        match self.timing.stamps.lateness {
            Lateness::RepeatsOneStamp => (
                Cause::SourceSilent,
                format!("it has repeated one stamp for {age:.2} s"),
            ),
            Lateness::ResendsOldSamples => (
                Cause::SourceFrozen,
                format!("its stamps have gone back, and nothing new has come for {age:.2} s"),
            ),
            Lateness::FallsBehind => (
                Cause::SourceLagging,
                format!(
                    "its samples have fallen {age:.2} s behind; \
                     if a simulator stamps them, set use_sim_time, and publish or record its /clock"
                ),
            ),
        }
    }

    /// Whether a source that speaks only while it touches has stopped touching.
    pub fn has_let_go(&self, now: Time) -> bool {
        let is_recent = |resumed| seconds_between(resumed, now) <= self.feed.timeout;
        let listened = !self.timing.resumed.is_some_and(is_recent);
        self.feed.silence == Silence::NoContact
            && self.problem.is_none()
            && self.is_overdue(now)
            && !self.is_speaking(now)
            && listened
    }

    pub fn fault(&self, now: Time) -> Option<Finding> {
        let Feed {
            topic, name, role, ..
        } = &self.feed;
        let gap = self.timing.gaps[0];
        let is_streaming = *role != Role::Object && gap < SLOWEST_STREAM && self.age(now) < INTERVALS_IN_A_TIMEOUT * gap;
        // Transforms are missed where they are needed. Other values stand until they are replaced,
        // so a replacement that cannot be used leaves them unknown, unless another is about to come.
        let is_missed = match role {
            Role::Transforms | Role::StaticTransforms => return None,
            _ => self.is_overdue(now) || (self.feed.timeout.is_infinite() && !is_streaming),
        };
        let (cause, what) = match &self.problem {
            Some(Rejection::NoTransform(problem)) => (Cause::NoTransform, problem.clone()),
            Some(Rejection::WrongSign(problem)) => (Cause::WrongSign, problem.clone()),
            Some(Rejection::Invalid(problem)) if is_missed => {
                (Cause::SourceInvalid, problem.clone())
            }
            _ if self.timing.frozen_since.is_some() && !self.is_overdue(now) => {
                let still = seconds_between(self.timing.frozen_since.unwrap_or(now), now);
                let what = format!("its sensor has been frozen for {still:.2} s");
                (Cause::SourceFrozen, what)
            }
            _ if !self.is_overdue(now) || self.feed.silence == Silence::Normal => return None,
            _ if self.feed.silence == Silence::NoContact
                && (self.timing.fresh_at.is_none() || self.has_let_go(now)) =>
            {
                return None;
            }
            _ if self.is_speaking(now) => self.lateness(now),
            _ if self.timing.fresh_at.is_none() => {
                (Cause::SourceSilent, "nothing has arrived".into())
            }
            _ => {
                let advice = self.too_slow().map(|advice| format!("; {advice}"));
                let (age, advice) = (self.age(now), advice.unwrap_or_default());
                let what = format!("it has been silent for {age:.2} s{advice}");
                (Cause::SourceSilent, what)
            }
        };
        Some(Finding::new(cause, format!("{topic} ({name}): {what}")))
    }

    pub fn health(&mut self, now: Time) -> InputHealth {
        let last = self.last_health.replace((now, self.accepted));
        let (since, before) = last.unwrap_or((now, self.accepted));
        let span = seconds_between(since, now);
        let last_problem = match &self.problem {
            Some(Rejection::Invalid(problem)) => Some(problem.clone()),
            _ => None,
        };
        let hint = self.hint.clone().filter(|_| !self.has_let_go(now));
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
            hint: last_problem.or(self.too_slow()).or(hint),
            role: self.feed.role,
            values: Vec::new(),
        }
    }
}
