//! Tells a new reading from an old one that is sent again.

use super::{Time, seconds_between};

/// After this many prompt changes in a row, a stream's stamps are taken to mark its readings.
const CHANGES_TO_TRUST: u32 = 10;

/// Follows one stream's stamps. Those that are unset, constant or coarse show nothing.
#[derive(Default)]
pub struct StampProgress {
    /// The newest stamp, and when it first came.
    newest: Option<(Time, Time)>,
    prompt_changes: u32,
}

impl StampProgress {
    /// When the reading that arrives `now` with this stamp was new.
    pub fn new_at(&mut self, stamp: Time, now: Time, timeout: f64) -> Time {
        if stamp <= 0 {
            return now;
        }
        let trusted = self.prompt_changes >= CHANGES_TO_TRUST;
        match self.newest {
            Some((newest, since)) if newest == stamp => return if trusted { since } else { now },
            Some(_) if trusted => {}
            Some((_, since)) if seconds_between(since, now) <= timeout / 2.0 => {
                self.prompt_changes += 1;
            }
            _ => self.prompt_changes = 0,
        }
        self.newest = Some((stamp, now));
        now
    }
}
