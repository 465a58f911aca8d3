//! Sliding that shows in the history of the grasp's friction and squeeze, whatever `mu` is stated.
//!
//! A stuck grasp carries its load whatever the squeeze. Each sign begins with a ratio that climbs
//! to its highest under a squeeze that does not rise, so a grip that follows its load shows none.

use std::collections::VecDeque;

use crate::monitor::Cause;
use crate::sensing::SIGNIFICANT;

/// Seconds between entries. The counts below are of entries.
pub const SPACING: f64 = 0.01;
const MEMORY: usize = 300;
/// How far back a fall may have begun.
const WINDOWS: [usize; 11] = [4, 6, 9, 14, 20, 30, 45, 70, 100, 150, 200];
/// How far before that the climb is looked for.
const CLIMB: usize = 100;
/// A grip controller answers a lift within so many entries.
const FOLLOWING: usize = 25;
/// Log ratios. A fading squeeze must have raised the ratio by the first, or a load by the second.
const CLIMB_BY_FADING: f64 = 0.05;
const CLIMB_BY_LOADING: f64 = 0.15;
/// The fall of friction and squeeze together that convinces: 14 times a pad's creep in a second.
const FALL: f64 = 0.07;
/// The ratio is pinned if it moves by no more than this share of the fall, up to a fall of a quarter.
const SLACK: f64 = 0.3;
/// Kinetic friction can be this far under a ratio that was seen to stick.
const LEAST_KINETIC: f64 = 0.65;
/// A ratio within this share of the highest is at the top of the climb.
const AT_THE_TOP: f64 = 0.95;
/// A breakaway is a fall by this log ratio, which is complete in so many entries and then stays.
const BREAK: f64 = 0.13;
const BREAK_ENTRIES: usize = 7;
/// It follows a climb that went on in each of three spans of so many entries, by this log ratio.
const RAMP_ENTRIES: usize = 17;
const RAMP_STEP: f64 = 0.02;

/// Sums over the contacts, in newtons.
#[derive(Clone, Copy)]
pub struct Totals {
    pub squeeze: f64,
    /// On the stated friction.
    pub demand: f64,
    /// The standard deviation of the ratio of the two, as a share of it.
    pub noise: f64,
}

impl Totals {
    pub fn ratio(&self) -> f64 {
        self.demand / self.squeeze
    }
}

fn gain(from: f64, to: f64) -> f64 {
    (to / from).ln()
}

#[derive(Default)]
pub struct Breakaway {
    /// Newest first.
    history: VecDeque<Totals>,
    highest: f64,
}

impl Breakaway {
    /// Gives the sign that the grasp slides, if it does at `least_share` of its friction or more.
    pub fn push(&mut self, now: Totals, least_share: f64) -> Option<Cause> {
        self.history.truncate(MEMORY);
        self.history.push_front(now);
        self.highest = self
            .highest
            .max(now.ratio() * (1.0 - SIGNIFICANT * now.noise));
        if now.ratio() < least_share.max(LEAST_KINETIC * self.highest) {
            return None;
        }
        let mut windows = WINDOWS
            .into_iter()
            .filter(|window| *window < self.history.len());
        let falls = windows.find_map(|window| self.falls_over(window));
        falls.or_else(|| self.has_broken_away().then_some(Cause::Breakaway))
    }

    /// Friction and squeeze have fallen together from the top of a climb.
    fn falls_over(&self, window: usize) -> Option<Cause> {
        let (now, top) = (self.history[0], self.history[window]);
        let fall = gain(now.demand, top.demand).min(gain(now.squeeze, top.squeeze));
        let noise = now.noise.hypot(top.noise);
        if fall < FALL.max(SIGNIFICANT * noise) || top.ratio() < AT_THE_TOP * self.highest {
            return None;
        }
        if self.has_followed_its_load() {
            return None;
        }
        let climb = self.history.range(window..).take(CLIMB);
        let climbed = |least: f64, fade: f64| {
            climb.clone().any(|earlier| {
                gain(earlier.ratio(), top.ratio()) >= least + noise
                    && gain(top.squeeze, earlier.squeeze) >= fade
            })
        };
        let slack = SLACK * fall.min(0.25) + noise;
        let mut since_top = self.history.range(..=window);
        let is_pinned = since_top
            .clone()
            .all(|entry| gain(entry.ratio(), now.ratio()).abs() <= slack);
        if is_pinned && climbed(CLIMB_BY_FADING, CLIMB_BY_FADING) {
            return Some(Cause::LowFriction);
        }
        let is_flat = since_top.all(|entry| gain(top.ratio(), entry.ratio()) <= slack);
        let was_steady = climb.len() == CLIMB
            && climb
                .clone()
                .all(|earlier| gain(top.squeeze, earlier.squeeze).abs() < FALL);
        (is_flat && was_steady && climbed(CLIMB_BY_LOADING, -FALL)).then_some(Cause::SqueezeSags)
    }

    /// Friction and squeeze have lately risen together, so a controller may as well lower them together.
    fn has_followed_its_load(&self) -> bool {
        let pairs = self.history.iter().zip(self.history.iter().skip(FOLLOWING));
        pairs.into_iter().any(|(newer, older)| {
            let rise = gain(older.squeeze, newer.squeeze).min(gain(older.demand, newer.demand));
            rise >= FALL.max(SIGNIFICANT * newer.noise.hypot(older.noise))
        })
    }

    /// A load that grew steadily has dropped from static to kinetic friction. An arm's swing
    /// falls no faster than it rose.
    fn has_broken_away(&self) -> bool {
        let top_at = 2 * BREAK_ENTRIES;
        let Some(start) = self.history.get(top_at + 3 * RAMP_ENTRIES) else {
            return false;
        };
        let rise = |older: usize, newer: usize| {
            gain(self.history[older].ratio(), self.history[newer].ratio())
        };
        let (top, drop) = (self.history[top_at], -rise(top_at, BREAK_ENTRIES));
        let ramps = (0..3)
            .map(|span| top_at + span * RAMP_ENTRIES)
            .all(|newer| rise(newer + RAMP_ENTRIES, newer) >= RAMP_STEP);
        let is_smooth = || {
            (top_at..top_at + 3 * RAMP_ENTRIES - 3)
                .all(|newer| rise(newer + 3, newer) > -drop / SIGNIFICANT)
        };
        drop >= BREAK.max(SIGNIFICANT * top.noise)
            && top.ratio() >= AT_THE_TOP * self.highest
            && (0..BREAK_ENTRIES).all(|newer| rise(BREAK_ENTRIES, newer).abs() < drop / SIGNIFICANT)
            && [start, &self.history[0]]
                .iter()
                .all(|entry| gain(top.squeeze, entry.squeeze).abs() < FALL)
            && ramps
            && is_smooth()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first sign in three seconds of a squeeze and a demand.
    fn sign(forces: impl Fn(f64) -> (f64, f64)) -> Option<Cause> {
        let mut breakaway = Breakaway::default();
        (0..300).find_map(|step| {
            let (squeeze, demand) = forces(f64::from(step) * SPACING);
            breakaway.push(
                Totals {
                    squeeze,
                    demand,
                    noise: 0.003,
                },
                0.3,
            )
        })
    }

    #[test]
    fn each_way_to_slide_under_the_stated_friction_has_its_sign() {
        let fading = |t: f64| (20.0 - 6.0 * t, (10.0 - 3.0 * t).min(4.0));
        assert_eq!(sign(fading), Some(Cause::LowFriction));
        let breaking = |t: f64| (20.0, if t < 2.0 { 2.0 + 4.0 * t } else { 8.0 });
        assert_eq!(sign(breaking), Some(Cause::Breakaway));
        let sagging = |t: f64| {
            let left = 1.0 - 0.3 * (t - 2.0).max(0.0);
            (20.0 * left, (2.0 + 4.0 * t).min(10.0) * left)
        };
        assert_eq!(sign(sagging), Some(Cause::SqueezeSags));
    }

    #[test]
    fn a_grip_that_follows_its_load_a_swing_and_a_fade_have_none() {
        let load = |t: f64| 2.0 + 6.0 * (t * 1.05).sin().max(0.0);
        assert_eq!(sign(|t| (2.0 * load(t), load(t))), None);
        assert_eq!(sign(|t| (20.0, 8.0 + 3.0 * (4.0 * t).sin())), None);
        assert_eq!(sign(|t| (20.0 - 4.0 * t, 4.0)), None);
    }
}
