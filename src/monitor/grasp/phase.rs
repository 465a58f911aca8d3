//! Where a grasp is in its life. One table serves force sensors and bare jaws; docs/monitor.md draws it.

use crate::sensing::{Time, seconds_between};

/// Seconds in which fingers that have lost their object close on each other.
const SHUTTING_TIME: f64 = 1.0;
/// Seconds after a release in which jaws that snap shut show that they were only pushed apart.
const RECALL_TIME: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Empty,
    /// Empty after a release. One that only the jaws' motion showed can be recalled for a moment.
    Released {
        in_mid_air: Option<Time>,
    },
    Settling {
        since: Time,
        after_loss: bool,
    },
    Held {
        began_shut: bool,
    },
    Releasing {
        began_shut: bool,
    },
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
    /// The jaws move open.
    Opening,
    /// A command, a service or a pause says so.
    Announced,
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub grip: Grip,
    pub intent: Intent,
    /// The object would fall if the contacts ended.
    pub at_stake: bool,
    /// A sensor shows the hand carrying something.
    pub carries_load: bool,
    /// The object has gone, although the contacts have not.
    pub vanished: bool,
    pub jaws_are_shut: bool,
    /// Since the last observation.
    pub jaws_opened: bool,
    pub jaws_closed_unbidden: bool,
}

impl Phase {
    pub fn holds(self) -> bool {
        matches!(self, Self::Held { .. } | Self::Releasing { .. })
    }

    /// A grasp is held, or about to be.
    pub fn grips(self) -> bool {
        self.holds() || matches!(self, Self::Settling { .. })
    }

    pub fn is_lost(self) -> bool {
        matches!(
            self,
            Self::Lost { .. }
                | Self::Settling {
                    after_loss: true,
                    ..
                }
        )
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
        let released = |in_mid_air: bool| Self::Released {
            in_mid_air: in_mid_air.then_some(now),
        };
        match self {
            Self::Released {
                in_mid_air: Some(since),
            } if seen.jaws_closed_unbidden && age(since) <= RECALL_TIME => lost,
            Self::Empty | Self::Released { .. } if is_full => settling(false),
            Self::Empty | Self::Released { .. } => self,

            Self::Settling { since, .. } if is_full && age(since) >= settle_time => Self::Held {
                began_shut: seen.jaws_are_shut,
            },
            Self::Settling { .. } if is_full => self,
            Self::Settling {
                after_loss: true, ..
            } => lost,
            Self::Settling { .. } => Self::Empty,

            Self::Held { began_shut } if seen.intent != Intent::Hold => {
                Self::Releasing { began_shut }
            }
            Self::Held { .. } if seen.vanished => lost,
            Self::Held { began_shut } => match seen.grip {
                Grip::Full | Grip::Interrupted => self,
                Grip::Partial if seen.at_stake => self,
                Grip::Shut if !began_shut => lost,
                _ if seen.at_stake => lost,
                _ => released(false),
            },

            Self::Releasing { began_shut } => match seen.grip {
                _ if seen.intent == Intent::Hold => Self::Held { began_shut },
                Grip::Full | Grip::Interrupted => self,
                _ => released(seen.at_stake && seen.intent == Intent::Opening),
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
    const HELD: Phase = Phase::Held { began_shut: false };
    const RELEASING: Phase = Phase::Releasing { began_shut: false };
    const RELEASED: Phase = Phase::Released { in_mid_air: None };

    fn lost(since: Time, is_clear: bool) -> Phase {
        Phase::Lost { since, is_clear }
    }

    fn settling(since: Time, after_loss: bool) -> Phase {
        Phase::Settling { since, after_loss }
    }

    /// The next phase at one second, given the grip and whichever facts are named.
    fn next(phase: Phase, grip: Grip, facts: &str) -> Phase {
        let intents = [
            ("opening", Intent::Opening),
            ("announced", Intent::Announced),
        ];
        let intent = intents.into_iter().find(|(name, _)| facts.contains(name));
        let seen = Observation {
            grip,
            intent: intent.map_or(Intent::Hold, |(_, intent)| intent),
            at_stake: facts.contains("stake"),
            carries_load: facts.contains("load"),
            vanished: facts.contains("vanished"),
            jaws_are_shut: false,
            jaws_opened: facts.contains("opened"),
            jaws_closed_unbidden: facts.contains("snapped"),
        };
        phase.next(&seen, 0.1, SECOND)
    }

    #[test]
    fn the_table() {
        let in_mid_air = |since| Phase::Released {
            in_mid_air: Some(since),
        };
        let just_lost = lost(SECOND, false);
        for (phase, grip, facts, expected) in [
            (Phase::Empty, Grip::Partial, "", Phase::Empty),
            (Phase::Empty, Grip::Shut, "", Phase::Empty),
            (RELEASED, Grip::Full, "", settling(SECOND, false)),
            (
                settling(SECOND, false),
                Grip::Full,
                "",
                settling(SECOND, false),
            ),
            (settling(0, false), Grip::Full, "", HELD),
            (settling(0, false), Grip::Interrupted, "stake", Phase::Empty),
            (settling(0, true), Grip::None, "", just_lost),
            (HELD, Grip::Interrupted, "stake", HELD),
            (HELD, Grip::Partial, "stake", HELD),
            (HELD, Grip::Partial, "", RELEASED),
            (HELD, Grip::None, "", RELEASED),
            (HELD, Grip::None, "stake", just_lost),
            (HELD, Grip::Shut, "", just_lost),
            (Phase::Held { began_shut: true }, Grip::Shut, "", RELEASED),
            (HELD, Grip::Full, "vanished", just_lost),
            (HELD, Grip::Full, "stake announced", RELEASING),
            (RELEASING, Grip::Full, "", HELD),
            (RELEASING, Grip::None, "stake announced", RELEASED),
            (RELEASING, Grip::None, "stake opening", in_mid_air(SECOND)),
            (in_mid_air(SECOND), Grip::None, "snapped", just_lost),
            (in_mid_air(0), Grip::None, "snapped", in_mid_air(0)),
            (just_lost, Grip::Full, "", just_lost),
            (just_lost, Grip::None, "", just_lost),
            (just_lost, Grip::Full, "load", settling(SECOND, true)),
            (just_lost, Grip::Full, "opened", Phase::Empty),
            (lost(0, false), Grip::None, "", lost(0, true)),
            (lost(0, true), Grip::Full, "", settling(SECOND, true)),
        ] {
            assert_eq!(
                next(phase, grip, facts),
                expected,
                "{phase:?}, {grip:?}, {facts}"
            );
        }
    }
}
