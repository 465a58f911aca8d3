//! An alarm that rises at once, and stays up between the peaks of something that keeps coming back.

use crate::monitor::Cause;

/// Seconds between peaks that are separate events. A longer gap keeps people's steady holds on a
/// uSkin pad `MARGINAL`, and this one bridges swings from 1.7 Hz up.
const LONGEST_GAP: f64 = 0.6;
/// The next peak may come this much later than the longest gap so far: half a period more.
const IRREGULARITY: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Alarm {
    raised: Option<Cause>,
    /// Seconds since the last trigger, and the longest such gap that ended in another.
    quiet: f64,
    longest_gap: f64,
}

impl Default for Alarm {
    fn default() -> Self {
        Self {
            raised: None,
            quiet: f64::INFINITY,
            longest_gap: 0.0,
        }
    }
}

impl Alarm {
    pub fn cause(&self) -> Option<Cause> {
        self.raised
    }

    pub fn trigger(&mut self, cause: Cause) {
        let recurs = self.quiet <= LONGEST_GAP;
        self.longest_gap = if recurs {
            self.longest_gap.max(self.quiet)
        } else {
            0.0
        };
        self.raised = Some(cause);
        self.quiet = 0.0;
    }

    /// Time passes without a trigger. With `is_near`, a raised alarm is not yet calming down.
    pub fn wait(&mut self, is_near: bool, interval: f64, recover_time: f64) {
        if is_near && self.raised.is_some() {
            self.quiet = 0.0;
            return;
        }
        self.quiet += interval;
        if self.quiet >= recover_time.max(IRREGULARITY * self.longest_gap) {
            self.raised = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_up_after(alarm: &mut Alarm, seconds: f64) -> bool {
        alarm.trigger(Cause::NearSlip);
        alarm.wait(false, seconds, 0.1);
        alarm.cause().is_some()
    }

    #[test]
    fn it_learns_the_gap_between_peaks_and_forgets_it_after_a_calm() {
        let mut alarm = Alarm::default();
        let stays = [0.3, 0.3, 0.3, 2.0, 0.3].map(|gap| is_up_after(&mut alarm, gap));
        assert_eq!(stays, [false, true, true, false, false]);
    }
}
