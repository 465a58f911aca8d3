//! Tells from a stream's stamps how old its readings are, whichever clock the stamps come from.
//!
//! The least delay from stamp to arrival is taken for the offset between the clocks. Any more
//! is lag, unless the stamps come from a clock that runs slow, as a simulator's does.

use super::{Time, after, seconds_between};

/// After this many prompt advances in a row, a stream's stamps are taken to mark its readings.
const ADVANCES_TO_TRUST: u32 = 10;
/// Seconds that the offset may grow in a second: ten times the error of a cheap crystal.
const CLOCK_DRIFT: f64 = 1e-3;
/// Seconds that stamps must run on after a break before their new offset is believed.
const PROBATION: f64 = 0.5;
/// Stamps that jump back again within these seconds are going round a loop.
const LONGEST_LOOP: f64 = 10.0;

/// Stamps further than these seconds from our time come from another clock: no queue is so long.
pub const OTHER_CLOCK: f64 = 5.0;

/// Why a reading is older than its arrival.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lateness {
    #[default]
    FallsBehind,
    RepeatsOneStamp,
    ResendsOldSamples,
}

/// The stamps have stepped back or paused, as after a restart of their driver.
struct Break {
    at: Time,
    lasts: f64,
    least_delay: Time,
    is_step_back: bool,
}

/// Follows one stream's stamps. Those that are unset, constant or coarse show nothing.
#[derive(Default)]
pub struct Stamps {
    /// The last stamp, when it first came, and when it last came.
    last: Option<(Time, Time, Time)>,
    prompt_advances: u32,
    offset: Time,
    recent_break: Option<Break>,
    stepped_back: Option<Time>,
    /// When the first stamp came, and whether the stamps were still on time a while later.
    began: Time,
    has_kept_pace: Option<bool>,
    pub lateness: Lateness,
}

impl Stamps {
    /// When the reading that arrives `now` with this stamp was new. `peer` is the newest stamp of
    /// a stream that another device sends.
    pub fn new_at(&mut self, stamp: Time, peer: Option<Time>, now: Time, timeout: f64) -> Time {
        if stamp <= 0 {
            return now;
        }
        let delay = now.saturating_sub(stamp);
        let Some((last, first_came, last_came)) = self.last else {
            self.last = Some((stamp, now, now));
            self.offset = delay;
            self.began = now;
            return now;
        };
        let is_repeat = stamp == last;
        self.last = Some((stamp, if is_repeat { first_came } else { now }, now));
        // The greater of two delays, so that one wild stamp does not move the offset.
        let steady_delay = delay.max(first_came.saturating_sub(last));
        // A coarse stamp stands for several readings, and must leave them time to be fresh.
        let is_coarse = first_came < last_came;
        let is_prompt =
            seconds_between(first_came, now) <= if is_coarse { timeout / 2.0 } else { timeout };

        if self.prompt_advances < ADVANCES_TO_TRUST {
            if self.prompt_advances == 0 || steady_delay < self.offset {
                self.offset = steady_delay;
            }
            if !is_repeat {
                self.prompt_advances = if is_prompt {
                    self.prompt_advances + 1
                } else {
                    0
                };
            }
            return now;
        }

        let drift = CLOCK_DRIFT * seconds_between(last_came, now);
        // The node holds its clock while it reads a backlog, and those delays are not real.
        if now > last_came {
            self.offset = after(self.offset, drift).min(steady_delay);
        }
        if stamp < last {
            self.on_step_back(delay, now);
        } else if !is_repeat && seconds_between(first_came, now) > timeout {
            self.begin_break(delay, PROBATION, false, now);
        }
        self.follow_break(delay, now);
        if !is_repeat && self.is_slow_clock(stamp, peer, now, timeout) {
            self.offset = steady_delay;
        }
        self.lateness = match &self.recent_break {
            _ if is_repeat => Lateness::RepeatsOneStamp,
            Some(Break { is_step_back, .. }) if *is_step_back => Lateness::ResendsOldSamples,
            _ => Lateness::FallsBehind,
        };
        now.min(stamp.saturating_add(self.offset))
    }

    /// A backlog builds on one link, in a stream that was on time. So another clock is itself slow
    /// if it has never kept pace with ours, or if two devices fall behind together.
    fn is_slow_clock(&mut self, stamp: Time, peer: Option<Time>, now: Time, timeout: f64) -> bool {
        let lag = seconds_between(stamp.saturating_add(self.offset), now);
        let is_late = lag > timeout / 2.0;
        if is_late || seconds_between(self.began, now) >= 2.0 * PROBATION {
            self.has_kept_pace.get_or_insert(!is_late);
        }
        let is_shared = peer.is_some_and(|peer| seconds_between(peer, stamp).abs() < timeout);
        let is_other_clock = seconds_between(0, self.offset).abs() > OTHER_CLOCK;
        is_late
            && is_other_clock
            && self.recent_break.is_none()
            && (is_shared || self.has_kept_pace == Some(false))
    }

    /// A loop of old samples must never outlast its probation.
    fn on_step_back(&mut self, delay: Time, now: Time) {
        let period = self.stepped_back.replace(now);
        let period = period.map(|before| seconds_between(before, now));
        let period = period.filter(|period| *period < LONGEST_LOOP);
        self.begin_break(delay, PROBATION.max(2.0 * period.unwrap_or(0.0)), true, now);
    }

    fn begin_break(&mut self, least_delay: Time, lasts: f64, is_step_back: bool, at: Time) {
        self.recent_break = Some(Break {
            at,
            lasts,
            least_delay,
            is_step_back,
        });
    }

    fn follow_break(&mut self, delay: Time, now: Time) {
        let Some(recent) = &mut self.recent_break else {
            return;
        };
        recent.least_delay = recent.least_delay.min(delay);
        if seconds_between(recent.at, now) >= recent.lasts {
            self.offset = recent.least_delay;
            self.recent_break = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The age of the last reading, of four seconds at 100 Hz whose stamps go wrong after one.
    fn age(stamp_at: impl Fn(f64) -> f64) -> (f64, Lateness) {
        let mut stamps = Stamps::default();
        let mut age = 0.0;
        for step in 0..400 {
            let t = f64::from(step) / 100.0;
            let stamp = if t < 1.0 { t } else { stamp_at(t) };
            let now = after(0, 5000.0 + t);
            age = seconds_between(stamps.new_at(after(0, 100.0 + stamp), None, now, 0.1), now);
        }
        (age, stamps.lateness)
    }

    #[test]
    fn an_offset_a_step_drift_and_one_wild_stamp_leave_readings_fresh() {
        let wild = |t: f64| if (t - 3.9).abs() < 0.005 { 1e6 } else { t };
        let cases: [&dyn Fn(f64) -> f64; 5] =
            [&|t| t, &|t| t - 50.0, &|t| t + 50.0, &|t| 0.9995 * t, &wild];
        for (index, stamp_at) in cases.into_iter().enumerate() {
            assert!(age(stamp_at).0 < 0.02, "case {index}");
        }
    }

    #[test]
    fn a_backlog_that_is_read_on_a_held_clock_leaves_later_readings_fresh() {
        let mut stamps = Stamps::default();
        for step in 1..200 {
            let stamp = after(0, f64::from(step) / 100.0);
            let now = if (100..130).contains(&step) {
                after(0, 1.0)
            } else {
                stamp
            };
            assert_eq!(stamps.new_at(stamp, None, now, 0.1), now, "step {step}");
        }
    }

    #[test]
    fn lag_a_repeat_and_a_loop_are_each_old_and_named() {
        let cases: [(&dyn Fn(f64) -> f64, _); 4] = [
            (&|t| 0.5 + 0.5 * t, Lateness::FallsBehind),
            (&|_| 1.0, Lateness::RepeatsOneStamp),
            (&|t| 0.9 + t % 0.1, Lateness::ResendsOldSamples),
            (&|t| t % 1.0, Lateness::ResendsOldSamples),
        ];
        for (stamp_at, lateness) in cases {
            let found = age(stamp_at);
            assert!(found.0 > 1.0 && found.1 == lateness, "{found:?}");
        }
    }
}
