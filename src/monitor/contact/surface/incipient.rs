//! Incipient slip: what the ratios of an array's taxels say of the friction.
//!
//! Stuck taxels are bent alike, so the lightly pressed ones have the highest ratios and slide
//! first. Sliding taxels all have one ratio, which is the friction.

use nalgebra::Vector3;

use crate::monitor::contact::friction::TELLING_TIME;

/// A taxel with less than this share of the highest pressure barely touches.
const BARELY_TOUCHING: f64 = 0.08;
/// Friction differs between taxels by about a tenth, so the highest ratio counts at this share. It
/// may lead the second highest by this factor, which is all that one faulty taxel can add.
const LONE_TAXEL: f64 = 0.9;
const MOST_LEAD: f64 = 1.2;
/// Fewer taxels show no spread.
const LEAST_TAXELS: usize = 4;
/// Under this mean ratio, the errors of zero and cross-talk are as large as the friction.
const LEAST_RATIO: f64 = 0.12;
/// While all sticks, the mean ratio keeps its share of the highest. Once it has gained this
/// factor on it, the highest has met the friction.
const GAIN_OF_INCIPIENCE: f64 = 1.3;
/// A squeeze that rises by this factor is being tightened; creep and noise are far less.
const TIGHTENING: f64 = 1.1;
/// A mean ratio within this share of its record is still at that record.
const AT_THE_RECORD: f64 = 0.85;
/// Coefficients of variation of the ratios. In simulated pads a patch under 60% of its friction
/// had 0.23 or more, and one that slid 0.09 or less.
const STUCK_SPREAD: f64 = 0.23;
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
    let highest = forces
        .clone()
        .flatten()
        .map(|force| force.z)
        .fold(0.0, f64::max);
    let least = min_force.max(BARELY_TOUCHING * highest);
    let taxel = |force: Vector3<f64>| Pressed {
        pressure: force.z,
        shear: force.xy().norm(),
    };
    forces
        .map(|force| force.filter(|force| force.z > least).map(taxel))
        .collect()
}

/// How far a taxel's reading may be off: in newtons on any axis, and in its ratio.
#[derive(Clone, Copy)]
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
    /// The mean ratio while the whole patch slides, and for how many seconds it has.
    sliding: Option<(f64, f64)>,
    last_bound: f64,
    /// The least squeeze since the history below began.
    least_squeeze: f64,
    record: f64,
    /// The least share of the bound that the mean ratio had at any of its records.
    least_share: Option<f64>,
    /// The least mean ratio at which the patch was seen to be stuck.
    stuck_at: Option<f64>,
}

impl Incipience {
    pub fn update(
        &mut self,
        taxels: &[Pressed],
        squeeze: f64,
        allowance: Allowance,
        interval: f64,
    ) {
        if taxels.len() < LEAST_TAXELS {
            self.sliding = None;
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
        let shown = (first * LONE_TAXEL).clamp(second, MOST_LEAD * second);
        self.bound = self.bound.max(shown.min(self.last_bound));
        self.last_bound = shown;

        // Shear that was laid on while the squeeze rose is spread like the pressure, though it sticks.
        if squeeze > TIGHTENING * self.least_squeeze {
            self.least_squeeze = squeeze;
            self.least_share = None;
            self.stuck_at = None;
        }
        self.least_squeeze = self.least_squeeze.min(squeeze);

        let (mean, spread) = mean_and_spread(taxels, |taxel| taxel.shear / taxel.pressure);
        if mean < LEAST_RATIO || allowance.ratio > 0.0 {
            self.sliding = None;
            return;
        }
        let share = mean / self.bound.max(shown).max(mean);
        if mean >= self.record {
            self.record = mean;
            self.least_share = Some(share.min(self.least_share.unwrap_or(share)));
            self.rim_slides |= self
                .least_share
                .is_some_and(|least| share >= GAIN_OF_INCIPIENCE * least);
        }
        if spread >= STUCK_SPREAD {
            self.stuck_at = Some(mean.min(self.stuck_at.unwrap_or(mean)));
        }

        // Equal ratios prove nothing where the pressures are equal too, or have always been so.
        let (_, pressure_spread) = mean_and_spread(taxels, |taxel| taxel.pressure);
        let slides = spread <= SLIDING_SPREAD.min(pressure_spread / 2.0)
            && mean >= AT_THE_RECORD * self.record
            && self
                .stuck_at
                .is_some_and(|stuck| mean >= GAIN_OF_INCIPIENCE * stuck);
        let (highest, time) = self.sliding.unwrap_or_default();
        self.sliding = slides.then_some((mean.max(highest), time + interval));
    }

    pub fn patch_slides(&self) -> bool {
        self.sliding.is_some()
    }

    /// The mean ratio of a patch that has slid for long enough to show it.
    pub fn sliding_ratio(&self) -> Option<f64> {
        let (ratio, time) = self.sliding?;
        (time >= TELLING_TIME).then_some(ratio)
    }
}

/// The mean and the coefficient of variation, both weighted by pressure.
fn mean_and_spread(taxels: &[Pressed], value: impl Fn(&Pressed) -> f64) -> (f64, f64) {
    let total: f64 = taxels.iter().map(|taxel| taxel.pressure).sum();
    let mean_of = |value: &dyn Fn(&Pressed) -> f64| {
        taxels
            .iter()
            .map(|taxel| value(taxel) * taxel.pressure)
            .sum::<f64>()
            / total
    };
    let mean = mean_of(&value);
    (
        mean,
        mean_of(&|taxel| (value(taxel) - mean).powi(2)).sqrt() / mean,
    )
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
            incipience.update(
                &taxels,
                10.0,
                Allowance {
                    force: 0.0,
                    ratio: 0.0,
                },
                0.01,
            );
        }
        incipience
    }

    const DOME: [f64; 8] = [0.2, 0.2, 0.5, 0.5, 0.8, 0.8, 1.2, 1.2];

    #[test]
    fn the_rim_reveals_the_friction_before_the_patch_slides() {
        let stuck = loaded(&DOME, 0.1);
        assert!(!stuck.rim_slides && stuck.bound < 0.51);
        let rim = loaded(&DOME, 0.3);
        assert!(rim.rim_slides && !rim.patch_slides() && (rim.bound - 0.6).abs() < 1e-9);
        assert!((loaded(&DOME, 0.9).sliding_ratio().unwrap() - 0.6).abs() < 1e-9);
    }

    #[test]
    fn equal_ratios_under_equal_pressure_are_no_slip() {
        let flat = loaded(&[1.0; 8], 0.4);
        assert!(!flat.rim_slides && !flat.patch_slides());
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
