//! Reads the filter's word on the object, and holds it back while a slower input may yet change it.

use super::Grasp;
use super::phase::Object;
use crate::monitor::MonitorSettings;
use crate::monitor::evidence::Jaws;
use crate::monitor::filter::{Hypothesis, SURE};
use crate::sensing::{Time, after};

/// Seconds that jaws may take to show an opening after the contacts have ended: under three samples
/// at 15 Hz if fingers felt the object hang, and otherwise a slow opening's.
const QUICK_OPENING: f64 = 0.18;
const SLOW_OPENING: f64 = 0.3;

impl Grasp {
    /// `is_announced`: a service or a pause, and not only the jaws' motion, means a release.
    /// `lag` is the seconds by which the sensors show a loss late.
    pub(super) fn judge_object(
        &mut self,
        means_to_release: bool,
        is_announced: bool,
        lag: f64,
        settings: &MonitorSettings,
        now: Time,
    ) -> Object {
        let held = self.filter.held();
        let is_gone = self.filter.chance(Hypothesis::Gone) > self.filter.chance(Hypothesis::Empty);
        // Fingers that feel may go on touching for long, as an object is let go slowly.
        let is_doubted = held
            < if settings.senses_touch {
                1.0 - SURE
            } else {
                SURE
            };
        self.doubted_since = is_doubted.then(|| self.doubted_since.unwrap_or(after(now, -lag)));
        let is_gone = is_gone && !(means_to_release && self.phase.holds());
        // A grip that fades lets a soft object push the jaws apart, which begins like a release.
        let may_have_faded = self.phase.holds() && self.would_fall() && !is_announced;
        if held >= SURE {
            Object::Held
        } else if held >= 1.0 - SURE
            || self.is_answer_awaited(is_gone, may_have_faded, settings, now)
        {
            Object::Unsure
        } else if is_gone {
            Object::Gone
        } else {
            Object::Absent
        }
    }

    /// The jaws or a command may yet show a loss to be a release, or a fading grip to be a loss.
    fn is_answer_awaited(
        &self,
        is_gone: bool,
        may_have_faded: bool,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        let Some(since) = self.doubted_since else {
            return false;
        };
        let witnesses = &self.witnesses;
        let is_limp = witnesses.effort.has_ended();
        let jaws = witnesses.jaws.as_ref();
        let jaws = jaws.filter(|jaws| jaws.may_yet_answer(is_limp));
        let is_due = jaws.is_some_and(|jaws| self.is_answer_due(jaws, since, settings));
        let may_open = jaws.is_some_and(Jaws::is_opening)
            || witnesses.command.is_awaited(since, now)
            || witnesses.is_command_doubted
            || witnesses.vacuum.may_yet_vent;
        (is_due && (is_gone || may_have_faded)) || (may_open && is_gone)
    }

    /// Jaws that have no command may yet show, by opening or by running shut, how the object left.
    fn is_answer_due(&self, jaws: &Jaws, doubted_since: Time, settings: &MonitorSettings) -> bool {
        let is_felt = settings.senses_touch && self.contacts.measure_force();
        if is_felt && !self.is_untouched && jaws.has_parted() {
            return true;
        }
        let delay = if settings.senses_touch && self.would_fall() {
            QUICK_OPENING
        } else {
            SLOW_OPENING
        };
        let is_gripped = is_felt && self.witnesses.squeeze.is_firm();
        jaws.read_at < after(doubted_since, delay) && !is_gripped
    }
}
