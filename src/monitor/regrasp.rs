//! The `regrasp_needed` flag.

use super::State;
use crate::sensing::{Time, seconds_between};

/// Seconds of `STABLE` that lower the flag.
const TRUSTED_AGAIN: f64 = 1.0;

#[derive(Default)]
pub struct RegraspFlag {
    pub needed: bool,
    pub count: u32,
    /// The gripper opened, or a reset came; this waits out `NO_DATA`.
    dismissed: bool,
    /// A grasp that alternates between `MARGINAL` and `NO_DATA` is no better than one that does not.
    doubted_since: Option<Time>,
    stable_since: Option<Time>,
}

impl RegraspFlag {
    pub fn dismiss(&mut self) {
        self.dismissed = self.needed;
        self.doubted_since = None;
    }

    pub fn restart_timers(&mut self) {
        self.doubted_since = None;
        self.stable_since = None;
    }

    pub fn update(&mut self, state: State, holding: bool, lasting: f64, now: Time) {
        let elapsed = |since: &mut Option<Time>, holds: bool| {
            *since = holds.then(|| since.unwrap_or(now));
            since.map_or(f64::NEG_INFINITY, |since| seconds_between(since, now))
        };
        let doubted = elapsed(
            &mut self.doubted_since,
            state == State::Marginal || (state == State::NoData && holding),
        );
        let stable = elapsed(&mut self.stable_since, state == State::Stable);
        if self.dismissed && state != State::NoData {
            self.needed = false;
            self.dismissed = false;
        } else if matches!(state, State::Slipping | State::Lost) || doubted >= lasting {
            self.count = self.count.wrapping_add(u32::from(!self.needed));
            self.needed = true;
        } else if stable >= TRUSTED_AGAIN {
            self.needed = false;
        }
    }
}
