//! When a force sensor is known to be free, so that what it reads at rest is its offset.
//!
//! A finger that touches feels the jaws move. So a reading that stands still while they travel,
//! or at their open stop, is proven free. Without that proof only small, slow changes are followed.

use std::collections::VecDeque;

use crate::monitor::MonitorSettings;
use crate::monitor::contact::TrackedContact;
use crate::monitor::contact::signal::STEADY;
use crate::sensing::{ForceLimit, Resting, Time, seconds_between};

/// Seconds of the jaws' travel that are remembered.
const TRAVEL_MEMORY: f64 = 1.0;
/// Shares of the stroke: 2 mm of a 40 mm jaw, and more than any object gives at a steady force.
const TRAVEL: f64 = 0.05;
const LONG_TRAVEL: f64 = 0.2;
/// Newtons a second by which an unproven zero may rise. A gripper closes faster.
const DRIFT: f64 = 0.05;
/// Newtons by which it may rise at once: three times the slow noise of a PapillArray pad.
const WANDER: f64 = 0.15;

/// Seconds for which a lone finger must have read one force from the start: longer than a brush.
const LONE_REST: f64 = 0.6;

/// What the rest of the monitor knows of the hand.
#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// A grasp is held, or about to be.
    pub grips: bool,
    pub at_stake: bool,
    pub is_wide_open: bool,
}

/// A fingertip's own contact.
#[derive(Clone, Copy, Default)]
pub struct Finger {
    pub touches: bool,
    pub recent_grip: f64,
    /// No other finger reads anything, so this one cannot be holding an object.
    pub is_alone: bool,
    /// A palm or a hook carries things whatever the jaws do.
    pub is_passive: bool,
}

impl Finger {
    pub fn of_source(source: usize, tips: &[TrackedContact], settings: &MonitorSettings) -> Self {
        let is_quiet = |tip: &TrackedContact| {
            tip.presence.is_free() && tip.signal.force(STEADY).xyz().norm() < settings.contact_force
        };
        let own = tips.iter().find(|tip| tip.source == source);
        own.map_or(Self::default(), |contact| Self {
            touches: !contact.presence.is_free(),
            recent_grip: contact.presence.recent_grip,
            is_alone: tips.len() > 1
                && settings.min_contacts > 1
                && tips.iter().all(|tip| tip.source == source || is_quiet(tip)),
            is_passive: contact.touch.limit == ForceLimit::Unlimited,
        })
    }
}

#[derive(Default)]
pub struct Zeroing {
    closures: VecDeque<(Time, f64)>,
    /// For each source, the most that its unproven zero could be at a time.
    ceilings: Vec<Option<(f64, Time)>>,
}

impl Zeroing {
    pub fn on_joint(&mut self, closure: f64, now: Time) {
        let is_old = |(time, _): &(Time, f64)| seconds_between(*time, now) > TRAVEL_MEMORY;
        while self.closures.front().is_some_and(is_old) {
            self.closures.pop_front();
        }
        if self.closures.back().is_none_or(|(time, _)| *time < now) {
            self.closures.push_back((now, closure));
        }
    }

    /// How far the jaws have opened, and how far closed, while a reading rested.
    fn travel(&self, rest: &Resting) -> (f64, f64) {
        let present = self.closures.back().map_or(0.0, |(_, closure)| *closure);
        let during = self.closures.iter().filter(|(time, _)| *time >= rest.since);
        during.fold((0.0, 0.0), |(opened, closed), (_, closure)| {
            (
                f64::max(opened, closure - present),
                f64::max(closed, present - closure),
            )
        })
    }

    pub fn is_fingertip_free(
        &mut self,
        source: usize,
        rest: &Resting,
        hand: Hand,
        finger: Finger,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        let (opened, closed) = self.travel(rest);
        let is_small = rest.change < settings.max_offset;
        let is_proven = if finger.is_passive {
            false
        } else if hand.is_wide_open {
            // A thumb may be pressing on an open hand.
            !rest.is_zeroed || rest.load < settings.max_offset
        } else if hand.grips {
            let has_let_go = opened >= TRAVEL && rest.load < finger.recent_grip / 2.0;
            is_small && (has_let_go || (opened.max(closed) >= LONG_TRAVEL && !hand.at_stake))
        } else {
            // If that force was a touch after all, the bare reading is near nothing once it ends.
            let was_always_so = !rest.is_zeroed && seconds_between(rest.since, now) >= LONE_REST;
            let has_ended =
                rest.raw_push.abs() < settings.contact_force && rest.load < -settings.contact_force;
            (opened.max(closed) >= TRAVEL && (is_small || !rest.is_zeroed))
                || (finger.is_alone && (was_always_so || has_ended))
        };

        if self.ceilings.len() <= source {
            self.ceilings.resize(source + 1, None);
        }
        let ceiling = &mut self.ceilings[source];
        // A grasp may leave an offset behind, so the first rest after it sets the ceiling anew.
        if is_proven || hand.grips {
            *ceiling = is_proven.then_some((rest.raw_push + WANDER, now));
            return is_proven;
        }
        if finger.touches || !is_small || rest.load >= settings.contact_force {
            return false;
        }
        let risen = ceiling.map(|(push, then)| push + DRIFT * seconds_between(then, now));
        let limit = risen.unwrap_or(f64::INFINITY);
        *ceiling = Some((limit.min(rest.raw_push + WANDER), now));
        rest.raw_push <= limit
    }

    /// With `fingers_are_free`, force sensors show that the hand is empty.
    pub fn is_wrist_free(
        &self,
        rest: &Resting,
        hand: Hand,
        fingers_are_free: bool,
        min_load: f64,
    ) -> bool {
        let (opened, closed) = self.travel(rest);
        let is_empty = opened.max(closed) >= TRAVEL
            || rest.load < min_load
            || (fingers_are_free && !rest.is_zeroed);
        hand.is_wide_open || (is_empty && !hand.grips)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resting(load: f64) -> Resting {
        Resting {
            since: 0,
            change: load.abs(),
            load,
            raw_push: load,
            is_zeroed: true,
        }
    }

    fn is_free(load: f64, closures: [f64; 2], grips: bool, recent_grip: f64) -> bool {
        let mut zeroing = Zeroing::default();
        zeroing.on_joint(closures[0], 1);
        zeroing.on_joint(closures[1], 2);
        let hand = Hand {
            grips,
            ..Hand::default()
        };
        let finger = Finger {
            touches: load > 0.5,
            recent_grip,
            is_alone: false,
            is_passive: false,
        };
        zeroing.is_fingertip_free(
            0,
            &resting(load),
            hand,
            finger,
            &MonitorSettings::for_tests(),
            2,
        )
    }

    #[test]
    fn a_force_that_the_jaws_travel_does_not_change_is_an_offset() {
        assert!(is_free(1.5, [0.2, 0.3], false, 0.0));
        assert!(is_free(1.5, [0.5, 0.4], true, 10.0));
        assert!(!is_free(1.5, [0.3, 0.3], false, 0.0));
    }

    #[test]
    fn a_light_grip_is_never_an_offset_though_its_object_gives() {
        for closures in [[0.5, 0.5], [0.5, 0.6], [0.5, 0.4]] {
            assert!(!is_free(0.8, closures, true, 0.8), "{closures:?}");
        }
    }

    #[test]
    fn drift_is_followed_and_a_slow_closing_is_not() {
        let follows = |rate: f64| {
            let (mut zeroing, settings) = (Zeroing::default(), MonitorSettings::for_tests());
            (0..30).all(|step| {
                let rest = Resting {
                    raw_push: rate * f64::from(step) / 10.0,
                    ..resting(0.05)
                };
                zeroing.is_fingertip_free(
                    0,
                    &rest,
                    Hand::default(),
                    Finger::default(),
                    &settings,
                    Time::from(step) * 100_000_000,
                )
            })
        };
        assert!(follows(0.03) && !follows(0.2));
    }
}
