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

/// What the contacts amount to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// Enough of them touch.
    Full,
    /// Enough did until a moment ago.
    Interrupted,
    Partial,
    /// The pads press on each other.
    Shut,
    None,
}

/// Whether the hand means to let go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Hold,
    /// The jaws move open, or a command, a service or a pause says so.
    Release,
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub grip: Grip,
    pub intent: Intent,
    /// The object would fall if the contacts ended.
    pub would_fall: bool,
    /// A sensor shows the hand carrying something.
    pub carries_load: bool,
    /// The object has gone, although the contacts have not.
    pub vanished: bool,
    /// Since the last observation.
    pub jaws_opened: bool,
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
        let is_full = seen.grip == Grip::Full;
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

            Self::Held if seen.intent == Intent::Release => Self::Releasing,
            Self::Held if seen.vanished => lost,
            Self::Held => match seen.grip {
                Grip::Full | Grip::Interrupted => self,
                Grip::Partial if seen.would_fall => self,
                _ if seen.would_fall => lost,
                _ => Self::Released,
            },

            Self::Releasing => match seen.grip {
                _ if seen.intent == Intent::Hold => Self::Held,
                Grip::Full | Grip::Interrupted => self,
                _ => Self::Released,
            },

            Self::Lost { .. } if seen.jaws_opened => Self::Empty,
            Self::Lost { is_clear, .. } if is_full && (is_clear || seen.carries_load) => {
                settling(true)
            }
            Self::Lost { since, is_clear } => Self::Lost {
                since,
                is_clear: is_clear || (seen.grip == Grip::None && age(since) >= SHUTTING_TIME),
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

    /// The next phase at one second, given the grip and whichever facts are named.
    fn next(phase: Phase, grip: Grip, facts: &str) -> Phase {
        let seen = Observation {
            grip,
            intent: if facts.contains("release") {
                Intent::Release
            } else {
                Intent::Hold
            },
            would_fall: facts.contains("falls"),
            carries_load: facts.contains("load"),
            vanished: facts.contains("vanished"),
            jaws_opened: facts.contains("opened"),
        };
        phase.next(&seen, 0.1, SECOND)
    }

    #[test]
    fn the_table() {
        let (just_lost, just_met) = (lost(SECOND, false), settling(SECOND, false));
        let (releasing, released) = (Phase::Releasing, Phase::Released);
        for (phase, grip, facts, expected) in [
            (Phase::Empty, Grip::Partial, "", Phase::Empty),
            (Phase::Empty, Grip::Shut, "", Phase::Empty),
            (Phase::Released, Grip::Full, "", settling(SECOND, false)),
            (just_met, Grip::Full, "", just_met),
            (settling(0, false), Grip::Full, "", Phase::Held),
            (settling(0, false), Grip::Interrupted, "falls", Phase::Empty),
            (settling(0, true), Grip::None, "", just_lost),
            (Phase::Held, Grip::Interrupted, "falls", Phase::Held),
            (Phase::Held, Grip::Partial, "falls", Phase::Held),
            (Phase::Held, Grip::Partial, "", Phase::Released),
            (Phase::Held, Grip::None, "", Phase::Released),
            (Phase::Held, Grip::None, "falls", just_lost),
            (Phase::Held, Grip::Shut, "falls", just_lost),
            (Phase::Held, Grip::Shut, "", Phase::Released),
            (Phase::Held, Grip::Full, "vanished", just_lost),
            (Phase::Held, Grip::Full, "falls release", Phase::Releasing),
            (Phase::Releasing, Grip::Full, "", Phase::Held),
            (releasing, Grip::None, "falls release", released),
            (just_lost, Grip::Full, "", just_lost),
            (just_lost, Grip::None, "", just_lost),
            (just_lost, Grip::Full, "load", settling(SECOND, true)),
            (just_lost, Grip::Full, "opened", Phase::Empty),
            (lost(0, false), Grip::None, "", lost(0, true)),
            (lost(0, true), Grip::Full, "", settling(SECOND, true)),
        ] {
            let found = next(phase, grip, facts);
            assert_eq!(found, expected, "{phase:?}, {grip:?}, {facts}");
        }
    }
}
