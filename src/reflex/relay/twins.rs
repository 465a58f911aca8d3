//! Makes one stream of a topic that is heard twice.
//!
//! A reliable subscription loses nothing, but does not hear a best-effort publisher. So the relay
//! has one of each, and a reliable publisher's message usually comes through both.

use std::collections::VecDeque;

/// Seconds after which a twin is no longer expected. Fast DDS repairs a loss well within this.
const TWIN_DELAY: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    Reliable,
    BestEffort,
}

pub struct Twins<T> {
    /// The lane that is ahead.
    leader: Lane,
    /// What only that lane has brought, and when.
    awaited: VecDeque<(T, f64)>,
}

impl<T> Default for Twins<T> {
    fn default() -> Self {
        Self {
            leader: Lane::Reliable,
            awaited: VecDeque::new(),
        }
    }
}

impl<T: Clone + PartialEq> Twins<T> {
    /// Whether the message is to be passed on.
    pub fn is_new(&mut self, message: &T, lane: Lane, now: f64) -> bool {
        self.awaited.retain(|(_, time)| now - time < TWIN_DELAY);
        if lane != self.leader {
            if let Some(index) = self.awaited.iter().position(|(it, _)| it == message) {
                self.awaited.drain(..=index);
                return false;
            }
            // This may be older than what is awaited, which must then pass again to stand last.
            self.awaited.clear();
            self.leader = lane;
        }
        self.awaited.push_back((message.clone(), now));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A capital comes reliably, and a small letter by best effort.
    fn passed(arrivals: &str) -> String {
        let mut twins = Twins::default();
        let passes = |letter: &char| {
            let lanes = [Lane::BestEffort, Lane::Reliable];
            let lane = lanes[usize::from(letter.is_uppercase())];
            twins.is_new(&letter.to_ascii_lowercase(), lane, 0.0)
        };
        let letters = arrivals.chars().filter(passes);
        letters.collect::<String>().to_lowercase()
    }

    #[test]
    fn each_message_passes_once_and_the_last_stands() {
        for (arrivals, expected) in [
            ("CcOo", "co"),
            ("coCO", "co"),
            ("COco", "co"),
            ("CcCcOoOo", "ccoo"),
            ("coo", "coo"),
            ("Cco", "co"),
            ("coC", "co"),
            ("COo", "co"),
            ("oCO", "oco"),
        ] {
            assert_eq!(passed(arrivals), expected, "{arrivals}");
        }
    }
}
