//! Whether the hand means to let go, from its services, its commands and the motion of its jaws.

use super::phase::Intent;
use crate::sensing::{JawReading, Time, after};

/// Seconds for which a command or a motion towards open goes on excusing the end of the contacts.
const OPENING_WINDOW: f64 = 0.5;
/// Stiff jaws lose their contacts before they have opened far. Once none touches, being this share
/// of the stroke wider than at the firm grip is a release, since jaws that lose their object close.
const BACKING_OFF: f64 = 0.005;

/// What the fingers feel.
#[derive(Clone, Copy, PartialEq)]
pub enum Feel {
    /// The measured squeeze is whole, so jaws that part are being pushed apart.
    Firm,
    /// It is falling, or is not measured.
    Yielding,
    /// The contacts have ended, after a slip or not.
    Gone { slipped: bool },
    /// They are missing for the moment.
    Unsure,
}

#[derive(Default)]
pub struct Release {
    pub jaws: JawReading,
    expected_until: Option<Time>,
    commanded_until: Option<Time>,
    opening_until: Option<Time>,
    /// That opening has been taken for a release.
    is_under_way: bool,
    is_told_to_close: bool,
    /// The closure at the last firm grip, and whether the jaws have opened far since.
    gripped_at: Option<f64>,
    has_opened_far: bool,
    /// The way that they last moved since then.
    last_step: f64,
    opened: bool,
    closed: bool,
}

impl Release {
    pub fn on_expected(&mut self, until: Option<Time>) {
        self.expected_until = until;
    }

    pub fn on_command(&mut self, reading: JawReading, now: Time) {
        if reading.opening {
            self.commanded_until = Some(after(now, OPENING_WINDOW));
            self.opened = true;
            self.is_told_to_close = false;
        } else if reading.closing {
            self.commanded_until = None;
            self.opening_until = None;
            self.is_told_to_close = true;
        }
    }

    pub fn on_joint(&mut self, reading: JawReading, is_gripping: bool, now: Time) {
        if reading.closure != self.jaws.closure {
            self.last_step = reading.closure - self.jaws.closure;
        }
        self.jaws = reading;
        if is_gripping {
            self.gripped_at = Some(reading.closure);
            self.has_opened_far = false;
            self.last_step = 0.0;
        }
        if reading.opening {
            self.opening_until = Some(after(now, OPENING_WINDOW));
            self.has_opened_far = true;
            self.opened = true;
        }
        self.closed |= reading.closing && !self.is_told_to_close;
    }

    /// Whether the jaws have opened, and whether they have closed unbidden, since the last call.
    pub fn take_events(&mut self) -> (bool, bool) {
        (
            std::mem::take(&mut self.opened),
            std::mem::take(&mut self.closed),
        )
    }

    pub fn intent(&mut self, feel: Feel, now: Time) -> Intent {
        let lasts = |until: Option<Time>| until.is_some_and(|until| now <= until);
        if lasts(self.expected_until) || lasts(self.commanded_until) {
            return Intent::Announced;
        }
        let is_opening = lasts(self.opening_until);
        let backs_off = self
            .gripped_at
            .is_some_and(|closure| closure - self.jaws.closure > BACKING_OFF);
        self.is_under_way &= is_opening;
        self.is_under_way |= match feel {
            Feel::Firm | Feel::Unsure => false,
            Feel::Yielding => is_opening,
            Feel::Gone { slipped } => {
                self.last_step <= 0.0 && (self.has_opened_far || (backs_off && !slipped))
            }
        };
        if self.is_under_way {
            Intent::Opening
        } else {
            Intent::Hold
        }
    }

    /// A grasp has begun or ended, so nothing that was said before excuses the next.
    pub fn on_grasp_change(&mut self) {
        *self = Self {
            jaws: self.jaws,
            ..Self::default()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(closures: &[(f64, bool)], is_touching: bool) -> Release {
        let mut release = Release::default();
        let reading = |closure, opening| JawReading {
            closure,
            opening,
            ..JawReading::default()
        };
        release.on_joint(reading(0.5, false), true, 0);
        for (closure, opening) in closures {
            release.on_joint(reading(*closure, *opening), is_touching, 0);
        }
        release
    }

    #[test]
    fn jaws_that_part_are_a_release_only_once_the_squeeze_yields() {
        let mut release = moved(&[(0.44, true)], true);
        assert_eq!(release.intent(Feel::Firm, 0), Intent::Hold);
        assert_eq!(release.intent(Feel::Yielding, 0), Intent::Opening);
        assert_eq!(release.intent(Feel::Yielding, after(0, 1.0)), Intent::Hold);
    }

    #[test]
    fn jaws_that_back_off_release_and_jaws_that_turn_round_do_not() {
        let gone = Feel::Gone { slipped: false };
        assert_eq!(
            moved(&[(0.49, false)], false).intent(gone, 0),
            Intent::Opening
        );
        assert_eq!(
            moved(&[(0.48, false), (0.49, false)], false).intent(gone, 0),
            Intent::Hold
        );
    }
}
