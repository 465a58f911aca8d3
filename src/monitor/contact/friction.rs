//! A contact's interval of possible friction. Values are shares of the stated friction.
//!
//! Stuck or sliding, a contact obeys Coulomb's law, so every ratio that it shows is a lower bound.

use crate::monitor::MonitorSettings;
use crate::sensing::Touch;

/// Under this share, no error in the stated friction is believed to explain a slip: it is a pad's
/// worst cross-talk over a usual `mu`.
const LEAST_SLIDING_SHARE: f64 = 0.3;
/// The least that one pad's friction is of itself, sliding or under another load: a PapillArray
/// showed 0.29 over 2 N and 0.37 under 0.5 N.
pub const FRICTION_SPREAD: f64 = 0.77;
/// A sliding contact's ratio stays within this share of its mean, as in the simulated slides.
pub const BAND: f64 = 0.06;

#[derive(Clone, Default)]
pub struct FrictionInterval {
    /// The most that was carried in this grasp.
    proven: f64,
    /// What an array's sliding rim shows.
    revealed: Option<f64>,
    slid_at: Option<f64>,
    /// The coefficient that the last slip or the device gave. It outlasts the grasp.
    pub estimate: Option<f64>,
    /// The highest coefficient that it kept up while it slipped, and the most that it surely showed.
    best_plateau: Option<f64>,
    peak: f64,
}

impl FrictionInterval {
    /// The friction that the margins use, and the most that it could be.
    pub fn bounds(&self, touch: &Touch, settings: &MonitorSettings) -> [f64; 2] {
        let estimated = self.estimate.filter(|_| settings.use_friction_estimate);
        let estimated = estimated.map(|mu| mu / touch.contact.friction.mu[0]);
        let estimated = estimated.filter(|share| share.is_finite());
        let Some([least, most]) = touch.friction_range else {
            let ceiling = if settings.allow_friction_increase {
                f64::INFINITY
            } else {
                1.0
            };
            return [estimated.unwrap_or(1.0).min(ceiling); 2];
        };
        if let Some(share) = self.slid_at {
            return [share.min(most); 2];
        }
        let low = self.proven.clamp(least, most);
        let high = self.revealed.map_or(most, |share| share / FRICTION_SPREAD);
        [low, high.clamp(low, most)].map(|share| share.min(estimated.unwrap_or(share)))
    }

    /// The friction at which this grasp has been seen to slide, wholly or at its rim.
    pub fn seen(&self) -> Option<f64> {
        self.slid_at.or(self.revealed)
    }

    pub fn slid_at(&self) -> Option<f64> {
        self.slid_at
    }

    /// A friction that was inferred is refuted when the contact holds more.
    pub fn on_carried(&mut self, share: f64) {
        self.proven = self.proven.max(share);
        if self
            .slid_at
            .is_some_and(|slid| share * FRICTION_SPREAD > slid)
        {
            self.on_refuted();
        }
        self.revealed = self.revealed.map(|revealed| revealed.max(share));
    }

    pub fn on_refuted(&mut self) {
        if self.slid_at.take().is_some() {
            self.estimate = None;
        }
    }

    /// One taxel's ratio says nothing against the whole pad's slide.
    pub fn on_taxel_bound(&mut self, share: f64, is_sliding: bool) {
        self.proven = self.proven.max(share);
        if is_sliding {
            self.revealed = Some(share.max(self.revealed.unwrap_or(0.0)));
        }
    }

    /// The first slide of a grasp gives the friction, since the forces were largest then.
    pub fn on_slide(&mut self, share: f64, mu: f64) {
        if self.slid_at.is_none() {
            self.slid_at = Some(share);
            self.estimate = Some(share * mu);
        }
    }

    /// Takes the coefficient that a slipping contact surely shows, and any that it has kept up. It
    /// may yet be stuck on more friction than stated.
    pub fn on_slipping_ratio(&mut self, surely: f64, plateau: Option<f64>) {
        self.peak = self.peak.max(surely);
        self.best_plateau = plateau
            .into_iter()
            .chain(self.best_plateau)
            .reduce(f64::max);
    }

    /// The loss proves that the slip was real, and so its plateau was the friction, if nothing was higher.
    pub fn on_loss(&mut self) {
        if self.slid_at.is_none() {
            let is_the_top = |mu: &f64| *mu >= (1.0 - BAND) * self.peak;
            self.estimate = self.best_plateau.filter(is_the_top).or(self.estimate);
        }
    }

    /// Another object may come.
    pub fn restart(&mut self) {
        *self = Self {
            estimate: self.estimate,
            ..Self::default()
        };
    }
}

/// The least share of its stated friction at which a contact is believed to slide.
pub fn least_sliding_share(touch: &Touch) -> f64 {
    let of_range = |[least, _]: [f64; 2]| FRICTION_SPREAD * least;
    touch.friction_range.map_or(LEAST_SLIDING_SHARE, of_range)
}

#[cfg(test)]
mod tests {
    use nalgebra::{Point3, Vector3};

    use super::*;
    use crate::mechanics::{Contact, Friction};
    use crate::sensing::ForceLimit;

    fn touch(range: Option<[f64; 2]>) -> Touch {
        let contact = Contact::new(Point3::origin(), Vector3::z_axis());
        let contact = contact.with_friction(Friction::soft(0.5, 0.0));
        Touch {
            friction_range: range,
            ..Touch::unsensed(contact, ForceLimit::Present)
        }
    }

    #[test]
    fn a_load_raises_the_low_end_a_slide_fixes_both_and_a_new_grasp_forgets() {
        let (touch, settings) = (touch(Some([0.5, 2.0])), MonitorSettings::for_tests());
        let mut friction = FrictionInterval::default();
        friction.on_carried(0.8);
        friction.on_carried(0.6);
        assert_eq!(friction.bounds(&touch, &settings), [0.8, 2.0]);
        friction.on_slide(0.9, 0.5);
        assert_eq!(friction.bounds(&touch, &settings), [0.9, 0.9]);
        friction.on_carried(1.5);
        assert_eq!(friction.bounds(&touch, &settings), [1.5, 2.0]);
        friction.restart();
        assert_eq!(friction.bounds(&touch, &settings), [0.5, 2.0]);
    }

    #[test]
    fn without_a_range_the_stated_friction_stands() {
        let mut friction = FrictionInterval::default();
        friction.on_carried(1.4);
        let bounds = friction.bounds(&touch(None), &MonitorSettings::for_tests());
        assert_eq!(bounds, [1.0, 1.0]);
    }

    #[test]
    fn only_a_slip_that_kept_up_its_highest_ratio_gives_an_estimate() {
        for (peak, estimate) in [(0.7, None), (0.5, Some(0.5))] {
            let mut friction = FrictionInterval::default();
            friction.on_slipping_ratio(peak, None);
            friction.on_slipping_ratio(0.5, Some(0.5));
            friction.on_loss();
            assert_eq!(friction.estimate, estimate);
        }
    }
}
