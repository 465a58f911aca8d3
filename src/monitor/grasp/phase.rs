//! Where a grasp is in its life. One table, `Phase::next`, serves force sensors and bare jaws.

use crate::sensing::{Time, seconds_between};

/// Seconds in which fingers that have lost their object close on each other: the field trial's
/// middle-sized jaws need 0.85 s for their stroke.
const SHUTTING_TIME: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Empty,
    /// Empty after a release.
    Released,
    Settling {
        since: Time,
        after_loss: bool,
    },
    Held,
    Releasing,
    /// `is_clear`: the hand has since been seen with nothing between its fingers.
    Lost {
        since: Time,
        is_clear: bool,
    },
}

/// What the filter says of the object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Object {
    Held,
    #[default]
    Unsure,
    Absent,
    Gone,
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub object: Object,
    /// Enough contacts touch for a grasp.
    pub is_full: bool,
    pub is_untouched: bool,
    /// The jaws move open, or a command, a service or a pause says so.
    pub means_to_release: bool,
}

impl Phase {
    pub fn holds(self) -> bool {
        matches!(self, Self::Held | Self::Releasing)
    }

    /// A grasp is held, or about to be.
    pub fn grips(self) -> bool {
        self.holds() || matches!(self, Self::Settling { .. })
    }

    pub fn is_lost(self) -> bool {
        match self {
            Self::Settling { after_loss, .. } => after_loss,
            _ => matches!(self, Self::Lost { .. }),
        }
    }

    pub fn next(self, seen: &Observation, settle_time: f64, now: Time) -> Self {
        let age = |since: Time| seconds_between(since, now);
        let is_full = seen.is_full && seen.object == Object::Held;
        let lost = Self::Lost {
            since: now,
            is_clear: false,
        };
        let settling = |after_loss| Self::Settling {
            since: now,
            after_loss,
        };
        match self {
            Self::Empty | Self::Released if is_full => settling(false),
            Self::Empty | Self::Released => self,

            Self::Settling { since, .. } if is_full && age(since) >= settle_time => Self::Held,
            Self::Settling { .. } if is_full => self,
            Self::Settling { after_loss, .. } if after_loss => lost,
            Self::Settling { .. } => Self::Empty,

            Self::Held | Self::Releasing => match seen.object {
                Object::Gone => lost,
                Object::Absent => Self::Released,
                _ if seen.means_to_release => Self::Releasing,
                _ => Self::Held,
            },

            Self::Lost { .. } if seen.object == Object::Absent => Self::Empty,
            Self::Lost { .. } if is_full => settling(true),
            Self::Lost { since, is_clear } => Self::Lost {
                since,
                is_clear: is_clear || (seen.is_untouched && age(since) >= SHUTTING_TIME),
            },
        }
    }

    /// The clock has jumped back. What was in the hand is unknown, but a loss stays a loss.
    pub fn after_clock_jump(self, now: Time) -> Self {
        if self.is_lost() {
            Self::Lost {
                since: now,
                is_clear: false,
            }
        } else {
            Self::Empty
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Time = 1_000_000_000;

    fn lost(since: Time, is_clear: bool) -> Phase {
        Phase::Lost { since, is_clear }
    }

    fn settling(since: Time, after_loss: bool) -> Phase {
        Phase::Settling { since, after_loss }
    }

    #[test]
    fn the_table() {
        use Object::{Absent, Gone, Held, Unsure};
        let (just_lost, just_met) = (lost(SECOND, false), settling(SECOND, false));
        for (phase, object, facts, expected) in [
            (Phase::Empty, Unsure, "full", Phase::Empty),
            (Phase::Empty, Held, "", Phase::Empty),
            (Phase::Released, Held, "full", just_met),
            (just_met, Held, "full", just_met),
            (settling(0, false), Held, "full", Phase::Held),
            (settling(0, false), Gone, "", Phase::Empty),
            (settling(0, true), Unsure, "full", just_lost),
            (Phase::Held, Unsure, "untouched", Phase::Held),
            (Phase::Held, Absent, "", Phase::Released),
            (Phase::Held, Gone, "full", just_lost),
            (Phase::Held, Held, "release", Phase::Releasing),
            (Phase::Releasing, Held, "", Phase::Held),
            (just_lost, Gone, "full", just_lost),
            (just_lost, Held, "full", settling(SECOND, true)),
            (just_lost, Absent, "full", Phase::Empty),
            (lost(0, false), Gone, "untouched", lost(0, true)),
        ] {
            let seen = Observation {
                object,
                is_full: facts == "full",
                is_untouched: facts == "untouched",
                means_to_release: facts == "release",
            };
            let found = phase.next(&seen, 0.1, SECOND);
            assert_eq!(found, expected, "{phase:?}, {object:?}, {facts}");
        }
    }
}
