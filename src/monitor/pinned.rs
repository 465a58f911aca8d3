//! Recognises sliding under the stated friction: the friction force falls in step with the squeeze.
//!
//! A stuck contact carries its load whatever the squeeze, and an object that is put down unloads
//! it whatever the squeeze. Only on the edge of the true cone are the two tied together.

use std::collections::VecDeque;

use super::track::LEAST_SLIDING_SHARE;

/// Seconds between entries.
pub const SPACING: f64 = 0.01;
const MEMORY: usize = 300;
const WINDOWS: [usize; 11] = [4, 6, 9, 14, 20, 30, 45, 70, 100, 150, 200];
/// The fall that convinces after a fading squeeze drove the ratio to its highest, and otherwise.
const FALL_AFTER_CLIMB: f64 = 0.07;
const FALL_ALONE: f64 = 0.25;
/// The ratio is pinned if it moves by no more than this share of the fall.
const SLACK: f64 = 0.3;
/// Kinetic friction can be this far under a ratio that was seen to stick.
const LEAST_OF_HIGHEST: f64 = 0.7;

/// Sums over the contacts, in newtons.
#[derive(Clone, Copy)]
pub struct Totals {
    pub squeeze: f64,
    pub demand: f64,
    /// The standard deviation of the ratio of the two, as a share of it.
    pub noise: f64,
}

impl Totals {
    fn ratio(&self) -> f64 {
        self.demand / self.squeeze
    }
}

#[derive(Default)]
pub struct PinnedRatio {
    /// Newest first.
    history: VecDeque<Totals>,
    highest: f64,
}

impl PinnedRatio {
    /// Gives the share of the stated friction at which the grasp slides, if it does.
    pub fn push(&mut self, now: Totals) -> Option<f64> {
        self.history.truncate(MEMORY);
        self.history.push_front(now);
        self.highest = self.highest.max(now.ratio() * (1.0 - 3.0 * now.noise));
        if now.ratio() < LEAST_SLIDING_SHARE.max(LEAST_OF_HIGHEST * self.highest) {
            return None;
        }
        let window = WINDOWS
            .into_iter()
            .filter(|window| *window < self.history.len())
            .find(|window| self.is_pinned_over(*window))?;
        Some(
            self.history
                .range(..=window)
                .map(Totals::ratio)
                .sum::<f64>()
                / (window + 1) as f64,
        )
    }

    fn is_pinned_over(&self, window: usize) -> bool {
        let (now, start) = (self.history[0], self.history[window]);
        let fall = (start.demand / now.demand)
            .ln()
            .min((start.squeeze / now.squeeze).ln());
        let noise = now.noise.hypot(start.noise);
        if fall < FALL_AFTER_CLIMB.max(5.0 * noise) {
            return false;
        }
        let climbed = start.ratio() >= 0.95 * self.highest
            && self.history.range(window..).any(|earlier| {
                earlier.squeeze > 1.15 * start.squeeze && 1.1 * earlier.ratio() < start.ratio()
            });
        let stays = |entry: &Totals| {
            (entry.ratio() / now.ratio()).ln().abs() <= SLACK * fall.min(FALL_ALONE) + noise
        };
        (climbed || fall >= FALL_ALONE) && self.history.range(..=window).all(stays)
    }
}
