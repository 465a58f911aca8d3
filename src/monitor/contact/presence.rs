//! Whether a contact touches.

use super::signal::{LocalForce, NEWEST, STEADY, Signal};
use crate::monitor::MonitorSettings;
use crate::sensing::{SIGNIFICANT, smoothing};

/// A touch ends under this share of the recent grip. Pads keep about 3% of it after a release, and
/// a closing may dip to 30%.
const LINGERING_SHARE: f64 = 0.08;
/// A touch begins at this many times the force at which it ends.
const HYSTERESIS: f64 = 2.0;
/// Seconds in which a pad takes on the memory of a grip, and in which it loses it. The second is
/// longer than the one second that was measured, so that the threshold stays above the memory.
const CREEP_TIME: f64 = 0.3;
const RECOVERY_TIME: f64 = 1.5;
/// Heavy shear can hide a pad's push. Shear of this share of the recent grip is still a touch.
const TELLING_SHEAR: f64 = 0.3;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Free,
    Touching,
    /// Not seen for so many seconds and samples, which is too few to call it ended.
    Missing(f64, u32),
}

#[derive(Default)]
pub struct Presence {
    state: State,
    /// The recent push, as an elastic pad remembers it.
    pub recent_grip: f64,
}

impl Presence {
    pub fn is_touching(&self) -> bool {
        self.state == State::Touching
    }

    pub fn is_free(&self) -> bool {
        self.state == State::Free
    }

    pub fn remember(&mut self, push: f64, interval: f64) {
        let time = if push > self.recent_grip {
            CREEP_TIME
        } else {
            RECOVERY_TIME
        };
        self.recent_grip += (push.max(0.0) - self.recent_grip) * smoothing(interval, time);
    }

    /// Whether a measured force shows a touch. `signal` does not hold that force yet.
    pub fn is_pressed(&self, force: &LocalForce, signal: &Signal, contact_force: f64) -> bool {
        let lingering = LINGERING_SHARE * self.recent_grip;
        let ends = lingering.max(contact_force / HYSTERESIS);
        let surely = force.x - SIGNIFICANT * signal.force_noise(NEWEST);
        let telling = (TELLING_SHEAR * self.recent_grip).max(HYSTERESIS * contact_force);
        match self.state {
            State::Touching => force.x >= ends || force.y.hypot(force.z) >= telling,
            State::Missing(..) => surely >= ends,
            State::Free => surely.max(signal.force(STEADY).x.min(force.x)) >= HYSTERESIS * ends,
        }
    }

    pub fn on_seen(&mut self) {
        self.state = State::Touching;
    }

    /// One sample ends nothing, however slow the sensor.
    pub fn on_missed(&mut self, interval: f64, settings: &MonitorSettings) {
        let (time, samples) = match self.state {
            State::Free => return,
            State::Touching => (interval, 1),
            State::Missing(time, samples) => (time + interval, samples + 1),
        };
        let has_ended = time >= settings.dropout_time - 1e-6 && samples >= 2;
        self.state = if has_ended {
            State::Free
        } else {
            State::Missing(time, samples)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_pressed_after(grip: f64, force: [f64; 2]) -> bool {
        let mut presence = Presence::default();
        presence.on_seen();
        presence.remember(grip, 10.0);
        let force = LocalForce::new(force[0], force[1], 0.0, 0.0);
        presence.is_pressed(&force, &Signal::default(), 0.5)
    }

    #[test]
    fn what_stays_of_a_firm_grip_is_no_touch_and_a_light_grip_is() {
        assert!(!is_pressed_after(30.0, [0.9, 0.0]));
        assert!(is_pressed_after(1.0, [0.9, 0.0]));
    }

    #[test]
    fn a_pad_whose_shear_hides_its_push_still_touches() {
        assert!(is_pressed_after(15.0, [-3.2, 11.0]));
    }
}
