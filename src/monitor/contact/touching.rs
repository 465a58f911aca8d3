//! Whether one contact touches. Whether the hand holds anything is for the filter to say.

use super::signal::Smoothing::{Newest, Steady};
use super::signal::{LocalForce, Signal};
use crate::sensing::{MEMORY_SHARE, RESIDUE, SIGNIFICANT};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presence {
    #[default]
    Free,
    Touching,
    /// Not seen for so many seconds, which is too short to call it ended.
    Missing(f64),
}

impl Presence {
    /// Whether a force is more than the sensor reads with nothing on it. `signal` does not hold it yet.
    pub fn is_pressed(self, force: &LocalForce, signal: &Signal, contact_force: f64) -> bool {
        let recent = signal.errors.recent_push;
        // A light grip leaves a larger share of itself behind, up to what counts as a touch.
        let memory = (MEMORY_SHARE * recent).max((RESIDUE * recent).min(contact_force));
        let ends = memory.max(contact_force / 2.0);
        let surely = force.x - SIGNIFICANT * signal.force_noise(Newest);
        // Heavy shear can hide a pad's push.
        let telling = (RESIDUE * recent).max(2.0 * contact_force);
        match self {
            Self::Touching => force.x >= ends || force.y.hypot(force.z) >= telling,
            Self::Missing(..) => surely >= ends,
            Self::Free => surely.max(signal.force(Steady).x.min(force.x)) >= memory.max(contact_force),
        }
    }

    /// One sample ends nothing, however slow the sensor.
    pub fn missed(self, interval: f64, dropout_time: f64) -> Self {
        match self {
            Self::Touching => Self::Missing(interval),
            Self::Missing(time) if time + interval < dropout_time - 1e-6 => Self::Missing(time + interval),
            _ => Self::Free,
        }
    }
}
