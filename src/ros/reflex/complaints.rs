//! Logs a lasting trouble without flooding the log.

use std::collections::HashMap;
use std::time::{Duration, Instant};

/// It is chosen so that a trouble shows in any part of a pick's log.
const PERIOD: Duration = Duration::from_secs(5);

/// When each was last logged.
#[derive(Default)]
pub struct Complaints(HashMap<String, Instant>);

impl Complaints {
    pub fn once(&mut self, text: String) {
        if !self.0.contains_key(&text) {
            self.repeat(text);
        }
    }

    pub fn repeat(&mut self, text: String) {
        if self
            .0
            .get(&text)
            .is_none_or(|time| time.elapsed() >= PERIOD)
        {
            tracing::warn!("{text}");
            self.0.insert(text, Instant::now());
        }
    }
}
