//! Whether a contact touches.

use super::signal::Smoothing::{Newest, Steady};
use super::signal::{LocalForce, Signal};
use crate::monitor::MonitorSettings;
use crate::sensing::{CLOSING_TIME, LINGERING_SHARE, RESIDUE, SIGNIFICANT, smoothing};

/// Seconds in which a pad's memory of a grip is taken to fade. It is half as long again as was
/// measured, so that the threshold stays above the memory.
const RECOVERY_TIME: f64 = 1.5;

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
    recent_grip: f64,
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
            CLOSING_TIME
        } else {
            RECOVERY_TIME
        };
        self.recent_grip += (push.max(0.0) - self.recent_grip) * smoothing(interval, time);
    }

    /// Whether a measured force shows a touch. `signal` does not hold that force yet.
    pub fn is_pressed(&self, force: &LocalForce, signal: &Signal, contact_force: f64) -> bool {
        // A light grip leaves a larger share of itself behind, up to what counts as a touch.
        let residue = (RESIDUE * self.recent_grip).min(contact_force);
        let ends = (LINGERING_SHARE * self.recent_grip).max(contact_force / 2.0);
        let begins = 2.0 * ends;
        let ends = ends.max(residue);
        let surely = force.x - SIGNIFICANT * signal.force_noise(Newest);
        // Heavy shear can hide a pad's push.
        let telling = (RESIDUE * self.recent_grip).max(2.0 * contact_force);
        match self.state {
            State::Touching => force.x >= ends || force.y.hypot(force.z) >= telling,
            State::Missing(..) => surely >= ends,
            State::Free => surely.max(signal.force(Steady).x.min(force.x)) >= begins,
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
        assert!(!is_pressed_after(3.0, [0.4, 0.0]));
        assert!(is_pressed_after(1.0, [0.4, 0.0]));
    }

    #[test]
    fn a_pad_whose_shear_hides_its_push_still_touches() {
        assert!(is_pressed_after(15.0, [-3.2, 11.0]));
    }
}
