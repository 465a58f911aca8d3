//! Incipient slip: what the ratios of an array's taxels say of the friction.
//!
//! Stuck taxels are bent alike, so the lightly pressed ones have the highest ratios and slide
//! first. Sliding taxels all have one ratio, which is the friction.

use nalgebra::Vector3;

use crate::monitor::contact::friction::FRICTION_SPREAD;
use crate::sensing::{LINGERING_SHARE, MOST_CROSS_TALK, NOTABLE_CHANGE};

/// The share by which friction differs from taxel to taxel, as in the simulated pads.
pub const TAXEL_SPREAD: f64 = 0.1;
/// Two by two is the smallest array that has a spread both ways.
const LEAST_TAXELS: usize = 4;
/// The coefficient of variation of the ratios. In simulated pads a patch under 60% of its friction
/// had 0.23 or more, and one that slid 0.09 or less.
const SLIDING_SPREAD: f64 = 0.14;

/// One taxel that touches and can be believed.
#[derive(Clone, Copy)]
pub struct Pressed {
    pub pressure: f64,
    pub shear: f64,
}

pub fn pressed(
    forces: impl Iterator<Item = Option<Vector3<f64>>> + Clone,
    min_force: f64,
) -> Vec<Option<Pressed>> {
    let pressures = forces.clone().flatten().map(|force| force.z);
    let highest = pressures.fold(0.0, f64::max);
    let least = min_force.max(LINGERING_SHARE * highest);
    let taxel = |force: Vector3<f64>| Pressed {
        pressure: force.z,
        shear: force.xy().norm(),
    };
    forces
        .map(|force| force.filter(|force| force.z > least).map(taxel))
        .collect()
}

/// How far a taxel's reading may be off: in newtons on any axis, and in its ratio.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    pub force: f64,
    pub ratio: f64,
}

#[derive(Default)]
pub struct Incipience {
    /// A lower bound on the friction coefficient.
    pub bound: f64,
    /// The bound is the friction, because the taxels that give it slide.
    pub rim_slides: bool,
    /// The mean ratio, while the whole patch slides.
    pub sliding_ratio: Option<f64>,
    last_bound: f64,
    /// The least squeeze since the history below began.
    least_squeeze: f64,
    record: f64,
    /// The least share of the bound that the mean ratio had at any of its records.
    least_share: Option<f64>,
}

impl Incipience {
    pub fn update(&mut self, taxels: &[Pressed], squeeze: f64, allowance: Allowance) {
        self.sliding_ratio = None;
        if taxels.len() < LEAST_TAXELS {
            return;
        }
        // Two taxels in two checks running, so that no one taxel or sample decides.
        let surely = |taxel: &Pressed| {
            (taxel.shear - allowance.force) / (taxel.pressure + allowance.force) - allowance.ratio
        };
        let top_two = |[first, second]: [f64; 2], ratio: f64| {
            [first.max(ratio), second.max(first.min(ratio))]
        };
        let [first, second] = taxels.iter().map(surely).fold([0.0; 2], top_two);
        let shown =
            (first * (1.0 - TAXEL_SPREAD)).clamp(second, (1.0 + 2.0 * TAXEL_SPREAD) * second);
        self.bound = self.bound.max(shown.min(self.last_bound));
        self.last_bound = shown;

        // Shear that was laid on while the squeeze rose is spread like the pressure, though it sticks.
        if squeeze > (1.0 + NOTABLE_CHANGE) * self.least_squeeze {
            self.least_squeeze = squeeze;
            self.least_share = None;
        }
        self.least_squeeze = self.least_squeeze.min(squeeze);

        let (mean, spread) = mean_and_spread(taxels, |taxel| taxel.shear / taxel.pressure);
        // Under this, the errors of zero and cross-talk are as large as the friction.
        if mean < MOST_CROSS_TALK / 2.0 || allowance.ratio > 0.0 {
            return;
        }
        let share = mean / self.bound.max(shown).max(mean);
        if mean >= self.record {
            self.record = mean;
            self.least_share = Some(share.min(self.least_share.unwrap_or(share)));
            // While all sticks, the mean keeps its share of the bound. It gains once the rim slides.
            self.rim_slides |= self
                .least_share
                .is_some_and(|least| FRICTION_SPREAD * share >= least);
        }
        // Equal ratios alone prove nothing: cross-talk and even pressure give them too.
        let is_at_the_record = mean >= (1.0 - TAXEL_SPREAD) * self.record;
        let slides = self.rim_slides && is_at_the_record && spread <= SLIDING_SPREAD;
        self.sliding_ratio = slides.then_some(mean);
    }
}

/// The mean and the coefficient of variation, both weighted by pressure.
fn mean_and_spread(taxels: &[Pressed], value: impl Fn(&Pressed) -> f64) -> (f64, f64) {
    let total: f64 = taxels.iter().map(|taxel| taxel.pressure).sum();
    let mean_of = |value: &dyn Fn(&Pressed) -> f64| {
        let weighted = taxels.iter().map(|taxel| value(taxel) * taxel.pressure);
        weighted.sum::<f64>() / total
    };
    let mean = mean_of(&value);
    let variance = mean_of(&|taxel| (value(taxel) - mean).powi(2));
    (mean, variance.sqrt() / mean)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bends every taxel alike up to `bend` newtons, as far as friction of 0.6 lets it.
    fn loaded(pressures: &[f64], bend: f64) -> Incipience {
        let mut incipience = Incipience::default();
        for step in 1..=100 {
            let taxel = |&pressure: &f64| Pressed {
                pressure,
                shear: (bend * f64::from(step) / 100.0).min(0.6 * pressure),
            };
            let taxels: Vec<_> = pressures.iter().map(taxel).collect();
            incipience.update(&taxels, 10.0, Allowance::default());
        }
        incipience
    }

    const DOME: [f64; 8] = [0.2, 0.2, 0.5, 0.5, 0.8, 0.8, 1.2, 1.2];

    #[test]
    fn the_rim_reveals_the_friction_before_the_patch_slides() {
        let stuck = loaded(&DOME, 0.1);
        assert!(!stuck.rim_slides && stuck.bound < 0.51);
        let rim = loaded(&DOME, 0.3);
        assert!(rim.rim_slides && rim.sliding_ratio.is_none() && (rim.bound - 0.6).abs() < 1e-9);
        assert!((loaded(&DOME, 0.9).sliding_ratio.unwrap() - 0.6).abs() < 1e-9);
    }

    #[test]
    fn equal_ratios_under_equal_pressure_are_no_slip() {
        let flat = loaded(&[1.0; 8], 0.4);
        assert!(!flat.rim_slides && flat.sliding_ratio.is_none());
    }

    #[test]
    fn dead_and_barely_touching_taxels_are_left_out() {
        let forces =
            [[0.3, 0.0, 0.0], [0.05, 0.0, 0.06], [0.1, 0.0, 2.0]].map(|force| Some(force.into()));
        let kept: Vec<_> = pressed(forces.into_iter(), 0.05)
            .iter()
            .map(Option::is_some)
            .collect();
        assert_eq!(kept, [false, false, true]);
    }
}
