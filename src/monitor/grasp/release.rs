//! Whether the hand means to let go, from its services, its commands and the motion of its jaws.

use super::phase::Intent;
use crate::sensing::{JawReading, Time, after};

/// Seconds for which a command or a motion towards open goes on excusing the end of the contacts:
/// the slowest release of the simulated picks.
const OPENING_WINDOW: f64 = 0.5;
/// The share of the stroke by which stiff jaws have opened when their contacts end: just over one
/// of a Robotiq's 227 counts. Jaws that lose their object close.
const BACKING_OFF: f64 = 0.005;

/// What has become of the squeeze.
#[derive(Clone, Copy, PartialEq)]
pub enum Squeeze {
    /// It is measured and near its recent level, or its contacts are missing only for the moment.
    Firm,
    /// It is falling, or is not measured.
    Falling,
    /// The contacts have ended, after a slip or not.
    Ended { slipped: bool },
}

#[derive(Default)]
pub struct Release {
    pub jaws: JawReading,
    expected_until: Option<Time>,
    commanded_until: Option<Time>,
    /// The jaws have opened far since the squeeze was last whole.
    opening_until: Option<Time>,
    /// Their closure just before it last was.
    gripped_at: Option<f64>,
    has_opened: bool,
}

impl Release {
    pub fn on_expected(&mut self, until: Option<Time>) {
        self.expected_until = until;
    }

    pub fn on_command(&mut self, reading: JawReading, now: Time) {
        self.jaws.is_told_to_close = reading.is_told_to_close;
        if reading.opening {
            self.commanded_until = Some(after(now, OPENING_WINDOW));
            self.has_opened = true;
        } else if reading.closing {
            self.commanded_until = None;
            self.opening_until = None;
        }
    }

    /// Jaws that part while the squeeze `is_whole` are being pushed apart.
    pub fn on_joint(&mut self, reading: JawReading, is_whole: bool, now: Time) {
        if is_whole {
            self.gripped_at = Some(self.jaws.closure);
            self.opening_until = None;
        }
        self.jaws = reading;
        if reading.opening {
            self.opening_until = Some(after(now, OPENING_WINDOW));
            self.has_opened = true;
        }
    }

    /// Whether the jaws have opened, or were told to, since the last call.
    pub fn take_opening(&mut self) -> bool {
        std::mem::take(&mut self.has_opened)
    }

    pub fn intent(&self, squeeze: Squeeze, now: Time) -> Intent {
        let lasts = |until: Option<Time>| until.is_some_and(|until| now <= until);
        let backs_off = self
            .gripped_at
            .is_some_and(|closure| closure - self.jaws.closure > BACKING_OFF);
        let is_opening = lasts(self.opening_until) && backs_off;
        let is_shown = match squeeze {
            Squeeze::Firm => false,
            Squeeze::Falling => is_opening,
            Squeeze::Ended { slipped } => is_opening || (backs_off && !slipped),
        };
        let is_announced = lasts(self.expected_until) || lasts(self.commanded_until);
        if is_announced || (is_shown && !self.jaws.is_told_to_close) {
            Intent::Release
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

    /// After a grip at a closure of 0.5, the jaws go to each closure, with the squeeze whole or not.
    fn moved(steps: &[(f64, bool)], is_told_to_close: bool) -> Release {
        let mut release = Release::default();
        for (closure, is_whole) in [(0.5, true); 2].iter().chain(steps) {
            let reading = JawReading {
                closure: *closure,
                opening: *closure < 0.45,
                is_told_to_close,
                ..JawReading::default()
            };
            release.on_joint(reading, *is_whole, 0);
        }
        release
    }

    const ENDED: Squeeze = Squeeze::Ended { slipped: false };

    #[test]
    fn jaws_that_part_are_a_release_only_as_the_squeeze_falls() {
        let release = moved(&[(0.44, true)], false);
        assert_eq!(release.intent(Squeeze::Firm, 0), Intent::Hold);
        assert_eq!(release.intent(Squeeze::Falling, 0), Intent::Release);
        assert_eq!(
            release.intent(Squeeze::Falling, after(0, 1.0)),
            Intent::Hold
        );
        let pushed_apart = moved(&[(0.44, true); 2], false);
        assert_eq!(pushed_apart.intent(ENDED, 0), Intent::Hold);
    }

    #[test]
    fn jaws_that_back_off_release_unless_they_turn_round_or_are_told_to_close() {
        let intent = |steps: &[_], is_told| moved(steps, is_told).intent(ENDED, 0);
        assert_eq!(intent(&[(0.49, false)], false), Intent::Release);
        assert_eq!(intent(&[(0.49, false), (0.51, false)], false), Intent::Hold);
        assert_eq!(intent(&[(0.3, false)], true), Intent::Hold);
    }
}
