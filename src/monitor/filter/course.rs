//! Where the hand has been going in this grasp, as far as TF shows it.

use std::collections::VecDeque;

use nalgebra::Vector3;

use super::STEP;
use crate::sensing::{Travel, smoothing};

/// Metres a second that the jitter of TF can show: 0.1 mm in its window of 0.1 s.
const JITTER: f64 = 0.001;
/// A hand that goes down this fast, in m/s, may well be putting its object down. An arm that eases
/// to a stop lands at a few millimetres a second.
const LANDING_SPEED: f64 = 0.003;
/// A faster descent than this, in m/s, explains a landing no longer.
const PLAIN_DESCENT: f64 = 0.012;
/// Seconds for which a descent explains a landing, besides the lag of the load: an arm goes on
/// sinking for a moment, more slowly than TF shows.
const LANDING_TIME: f64 = 0.2;
/// Radians a second: a quarter turn in 15 s, which is slower than anyone pours.
const TILTING_SPEED: f64 = 0.1;
/// Metres of rise that take an object off its table, or of descent that may put it back.
const LIFT: f64 = 0.005;

#[derive(Default)]
pub struct Course {
    /// Where the hand was at the time of the newest load, which is known late, and where it is now.
    pub position: Vector3<f64>,
    pub newest_position: Vector3<f64>,
    /// The positions in between, newest first.
    positions: VecDeque<Vector3<f64>>,
    /// In m/s.
    pub speed: f64,
    pub descent: f64,
    recent_descent: f64,
    /// Seconds since it last went down.
    level_for: f64,
    /// From 0 to 1: how surely it has just been going down, and has risen and not come down since.
    pub landing: f64,
    pub aloft: f64,
    pub has_moved: bool,
    /// Seconds until the load is from after its last tilt.
    tilt_shows_for: f64,
    /// TF would show it if the hand moved.
    is_followed: bool,
}

impl Course {
    pub fn is_aloft(&self) -> bool {
        self.aloft > 0.5
    }

    pub fn has_stood_still(&self) -> bool {
        self.is_followed && !self.has_moved
    }

    pub fn is_tilting(&self) -> bool {
        self.tilt_shows_for > 0.0
    }

    pub fn is_landing(&self) -> bool {
        self.landing > 0.5
    }

    /// The load is known `lag` seconds late. A hand that `carries` its object after it has stopped
    /// going down is in the air. One that `is_pushed_up` rises only as far as its support gives.
    pub fn follow(&mut self, travel: Option<Travel>, lag: f64, carries: bool, is_pushed_up: bool) {
        self.is_followed = travel.is_some();
        let velocity = travel.map_or(Vector3::zeros(), |travel| travel.velocity);
        if let Some(travel) = travel {
            self.positions.truncate((lag / STEP) as usize);
            self.position = self.positions.back().copied().unwrap_or(travel.position);
            self.positions.push_front(travel.position);
            self.newest_position = travel.position;
        }
        self.tilt_shows_for -= STEP;
        if travel.is_some_and(|travel| travel.tilting > TILTING_SPEED) {
            self.tilt_shows_for = lag + STEP;
        }
        self.speed = (velocity.norm() - JITTER).max(0.0);
        self.descent = (-velocity.z - JITTER).max(0.0);
        self.recent_descent *= 1.0 - smoothing(STEP, LANDING_TIME + lag);
        self.recent_descent = self.recent_descent.max(self.descent.min(PLAIN_DESCENT));
        self.landing = 1.0 - (-(self.recent_descent / LANDING_SPEED).powi(2)).exp();
        self.has_moved |= self.speed > LANDING_SPEED;

        let rise = (velocity.z - JITTER).max(0.0) * f64::from(!is_pushed_up) - self.descent;
        self.aloft = (self.aloft + rise * STEP / LIFT).clamp(0.0, 1.0);
        self.level_for = (self.level_for + STEP) * f64::from(self.descent == 0.0);
        if self.has_moved && carries && self.level_for > lag {
            (self.aloft, self.recent_descent) = (1.0, 0.0);
        }
    }
}
