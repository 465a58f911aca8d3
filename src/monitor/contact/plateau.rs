//! The test for friction that is lower than stated.
//!
//! A stuck contact carries its load whatever the squeeze, so a fading squeeze raises its ratio. A
//! sliding one stays at one ratio, and its friction falls with the squeeze.

use super::friction::{BAND, FRICTION_SPREAD};
use crate::sensing::{NOTABLE_CHANGE, SIGNIFICANT, smoothing};

/// Seconds in which an object that friction no longer holds has left any pad: with a tenth of its
/// weight unborne it falls 12 cm.
const SLIDE_TIME: f64 = 0.5;
/// Seconds for which a grip that has risen with its load may ease with it, as people's do on a
/// uSkin pad after a lift.
const FOLLOWING_TIME: f64 = 3.0;

/// A contact's normal force, and the normal force that its stated friction needs. In newtons.
#[derive(Clone, Copy, Default)]
pub struct Forces {
    pub push: f64,
    pub demand: f64,
}

impl Forces {
    pub fn ratio(&self) -> f64 {
        self.demand / self.push
    }

    /// Whether both are notably less than the other's, beyond this share of noise.
    fn is_under(&self, other: &Self, noise: f64) -> bool {
        let kept = 1.0 - NOTABLE_CHANGE - SIGNIFICANT / 2.0 * noise;
        self.push < kept * other.push && self.demand < kept * other.demand
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Slides,
    /// The object has stayed under the lighter load, so it was the load that eased.
    Refuted,
}

#[derive(Default)]
pub struct Plateau {
    /// The present span at one ratio: its mean, its seconds and its largest forces.
    pub mean: f64,
    pub time: f64,
    top: Forces,
    /// The firmest grip that has carried the present load.
    firmest: Forces,
    /// The forces when the load last rose, and the seconds for which the grip is taken to follow it.
    loaded: Forces,
    follows_for: f64,
    /// The highest ratio that a fading squeeze has led to, and how many seconds ago.
    faded_to: Option<(f64, f64)>,
    /// A slide that is yet to be borne out: the least demand in it, its top, and the seconds since.
    slide: Option<(f64, f64, f64)>,
}

impl Plateau {
    /// `now` is as little smoothed as its `noise` allows, which is a share of its ratio.
    pub fn update(
        &mut self,
        now: Forces,
        steady: Forces,
        noise: f64,
        interval: f64,
    ) -> Option<Finding> {
        self.follow_fade(steady, interval);
        if (now.ratio() / self.mean - 1.0).abs() > BAND + 2.0 * noise || self.mean == 0.0 {
            self.time = 0.0;
            self.top = now;
        }
        self.time += interval;
        self.mean += (now.ratio() - self.mean) * interval / self.time.max(f64::MIN_POSITIVE);
        // An object that has stayed while both eased over seconds was not sliding.
        let fading = smoothing(interval, 2.0 * SLIDE_TIME);
        self.top.push += (now.push - self.top.push) * fading;
        self.top.demand += (now.demand - self.top.demand) * fading;
        if now.push > self.top.push {
            self.top = now;
        }

        let is_at_the_top = |(ratio, _)| self.mean >= FRICTION_SPREAD * ratio;
        let is_falling = self
            .slide
            .is_none_or(|(least, ..)| now.demand < least * (1.0 - noise));
        if self.faded_to.is_some_and(is_at_the_top) && now.is_under(&self.top, noise) && is_falling
        {
            self.slide = Some((now.demand, self.top.demand, 0.0));
            self.faded_to = self.faded_to.map(|(ratio, _)| (ratio, 0.0));
            return Some(Finding::Slides);
        }
        let (_, top, since) = self.slide.as_mut()?;
        *since += interval;
        let is_caught = steady.demand >= *top * (1.0 - BAND);
        let is_refuted = *since > SLIDE_TIME && !is_caught;
        if is_refuted || is_caught {
            self.slide = None;
            self.top = now;
        }
        is_refuted.then_some(Finding::Refuted)
    }

    fn follow_fade(&mut self, steady: Forces, interval: f64) {
        let is_heavier = |than: Forces| steady.demand > (1.0 + NOTABLE_CHANGE) * than.demand;
        self.follows_for -= interval;
        if is_heavier(self.loaded) {
            // A grip that follows its load gains at least half of the share that the load does.
            let is_firmer = steady.push > (1.0 + NOTABLE_CHANGE / 2.0) * self.loaded.push;
            if is_firmer && self.loaded.push > 0.0 {
                self.follows_for = FOLLOWING_TIME;
            }
            self.loaded = steady;
        }
        if is_heavier(self.firmest) || steady.push > self.firmest.push {
            self.firmest = steady;
        }
        // A grip that follows its load down keeps its ratio.
        let has_climbed = self.firmest.ratio() < FRICTION_SPREAD * steady.ratio();
        let has_faded = has_climbed && self.follows_for <= 0.0;
        let earlier = self.faded_to.map(|(ratio, age)| (ratio, age + interval));
        self.faded_to = match earlier {
            Some((ratio, age)) if steady.ratio() <= ratio || !has_faded => {
                earlier.filter(|_| age < 2.0 * SLIDE_TIME)
            }
            _ => has_faded.then_some((steady.ratio(), 0.0)),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What six seconds of a push and a demand give, each finding once.
    fn findings(forces: impl Fn(f64) -> (f64, f64)) -> Vec<Finding> {
        let mut plateau = Plateau::default();
        let step = |step: i32| {
            let (push, demand) = forces(f64::from(step) / 100.0);
            let now = Forces { push, demand };
            plateau.update(now, now, 0.003, 0.01)
        };
        let mut findings: Vec<_> = (0..600).filter_map(step).collect();
        findings.dedup();
        findings
    }

    #[test]
    fn friction_that_falls_with_a_fading_squeeze_is_a_slide_unless_the_object_then_stays() {
        let fading = |least: f64| {
            findings(|t| {
                let push = (20.0 - 3.0 * t).max(least);
                (push, (push / 2.0).min(4.0))
            })
        };
        assert_eq!(fading(0.0), [Finding::Slides]);
        assert_eq!(fading(6.0), [Finding::Slides, Finding::Refuted]);
    }

    #[test]
    fn a_grip_that_rose_gradually_with_its_load_may_ease_with_it() {
        let easing = |t: f64| {
            let push = (5.0 + 10.0 * t).min(10.0).min(14.0 - 4.0 * t).max(5.5);
            (push, (2.0 + 4.0 * t).min(4.0).min(0.6 * push))
        };
        assert_eq!(findings(easing), []);
    }

    #[test]
    fn a_grip_that_follows_its_load_and_a_fade_under_any_sway_are_none() {
        let load = |t: f64| 2.0 + 6.0 * (t * 1.05).sin().max(0.0);
        assert_eq!(findings(|t| (2.0 * load(t), load(t))), []);
        for hertz in [0.1, 0.2, 0.35, 0.5, 1.0, 3.0] {
            let sway = |t: f64| 1.0 + 0.05 * (std::f64::consts::TAU * hertz * t).sin();
            assert_eq!(
                findings(|t| (20.0 - 2.0 * t, 4.0 * sway(t))),
                [],
                "{hertz} Hz"
            );
        }
    }
}
