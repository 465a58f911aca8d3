//! What each touch shows of the friction. By Coulomb's law, every ratio of shear to pressure is a
//! lower bound on it, and the ratio of a sliding pad is the friction itself.

use nalgebra::Vector3;

use super::signal::{SMOOTHING, Signal, Touch};
use crate::setup::series::{Series, greatest, quantile, sustained};

/// Under this share of the touch's pressure, offsets and noise decide the ratio.
const FIRM: f64 = 0.12;
/// A pad with this share of its greatest shear carries the object.
const CARRYING: f64 = 0.25;
/// Seconds. A pad that carried so shortly before its touch ended has dropped the object.
const DROPPING: f64 = 0.15;
/// Seconds before a drop in which the object slides.
const SLIDING: f64 = 0.5;
/// Seconds for which a ratio must stay to be a limit that was reached, not one passed through.
const LINGERING: f64 = 0.1;
/// A slide comes after the ratio has risen by this factor. Lifting alone swings it by a fifth.
const RISE: f64 = 1.3;
/// No gripping surface has less friction.
const LEAST_MU: f64 = 0.1;
/// Metres: the torsion of the smallest and slickest pad. A smaller twist is no trial of it.
const LEAST_TORSION: f64 = 0.0012;
/// A drop is a slide only if the ratio before it was this share of the greatest.
const NEAR_PEAK: f64 = 0.8;
/// Samples with this share of the greatest ratio are at the limit of friction.
const AT_LIMIT: f64 = 0.9;

#[derive(Clone, Copy)]
struct Sample {
    pressure: f64,
    shear: f64,
    /// Shear and torque over pressure.
    ratio: f64,
    twist: f64,
}

/// One touch of one pad.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub end: f64,
    /// The greatest shear and torque that it bore, over its pressure.
    pub ratio: f64,
    pub twist: f64,
    /// It ended in a drop, or with the ratio still raised.
    pub went_badly: bool,
    pub slid: bool,
    /// It stayed near its greatest ratio, so smoothing took nothing off that.
    pub lingered: bool,
    /// The ratio while it was twisted as far as it would go, if it was.
    pub twisted_at: Option<f64>,
}

pub struct Surface {
    /// The way that a press reads.
    pub axis: Vector3<f64>,
    pub cross_talk: Vector3<f64>,
}

impl Surface {
    /// The force, less what a plain press reads.
    pub fn shear(&self, force: &Vector3<f64>) -> Vector3<f64> {
        force - (self.axis + self.cross_talk) * force.dot(&self.axis)
    }

    fn samples(&self, signal: &Signal, touch: &Touch) -> Series<Sample> {
        let wrenches = signal
            .wrenches
            .iter()
            .filter(|(time, _)| touch.span.contains(time));
        let pressures = wrenches
            .clone()
            .map(|(_, wrench)| wrench.force.dot(&self.axis));
        let firm = FIRM * quantile(pressures, 0.75).unwrap_or(0.0);
        let mut samples = Series::default();
        for (time, wrench) in wrenches {
            let pressure = wrench.force.dot(&self.axis);
            if pressure <= firm.max(0.0) {
                continue;
            }
            let shear = self.shear(&wrench.force).norm();
            let center = self.axis.cross(&wrench.torque) / pressure;
            let torque = (wrench.torque - center.cross(&wrench.force)).dot(&self.axis);
            let sample = Sample {
                pressure,
                shear,
                ratio: (shear - signal.smooth_noise).max(0.0) / pressure,
                twist: torque.abs() / pressure,
            };
            samples.push(time, sample);
        }
        samples
    }

    pub fn trial(&self, signal: &Signal, touch: &Touch) -> Trial {
        let samples = self.samples(signal, touch);
        let lasting = samples.count_in(LINGERING);
        let most_shear = sustained(&samples.map(|sample| sample.shear).values, lasting);
        let mut carrying = Series::default();
        for (time, sample) in samples
            .iter()
            .filter(|(_, sample)| sample.shear >= CARRYING * most_shear)
        {
            carrying.push(time, sample);
        }
        let Some(&last_carried) = carrying.times.last() else {
            return Trial::default();
        };
        let ratios = carrying.map(|sample| sample.ratio);
        let brief = samples.count_in(SMOOTHING);
        let ratio = sustained(&ratios.values, brief);
        let last_ratio = sustained(ratios.between(&(last_carried - SLIDING..f64::MAX)), brief);
        let usual = |share| quantile(ratios.values.iter().copied(), share).unwrap_or(ratio);
        let dropped =
            touch.ends && touch.span.end - last_carried < DROPPING && last_ratio > LEAST_MU;
        let slid_out = dropped && last_ratio > RISE * usual(0.1) && last_ratio > NEAR_PEAK * ratio;

        // While it slides, the shear follows a falling pressure.
        let mut at_limit = carrying.values.clone();
        at_limit.retain(|sample| sample.ratio > AT_LIMIT * ratio);
        let lingered = at_limit.len() >= lasting;
        let follows =
            lingered && at_limit[at_limit.len() - 1].pressure * RISE < at_limit[0].pressure;
        let slid_on = follows && ratio > LEAST_MU.max(RISE * usual(0.25));

        let twist = sustained(&samples.map(|sample| sample.twist).values, lasting);
        Trial {
            end: touch.span.end,
            ratio,
            twist,
            went_badly: dropped || !touch.ends && last_ratio > RISE * usual(0.25),
            slid: slid_out || slid_on,
            lingered,
            twisted_at: twisted_at(&samples, twist),
        }
    }
}

/// A torque that grows by itself, and then no further, has met its limit. That of an off-centre
/// load grows with the shear.
fn twisted_at(samples: &Series<Sample>, twist: f64) -> Option<f64> {
    let reaches = |share: f64| {
        samples
            .iter()
            .find(|(_, sample)| sample.twist >= share * twist)
    };
    let (began, early) = reaches(0.3)?;
    let (topped, late) = reaches(0.97)?;
    let grew_alone = topped - began > LINGERING && late.ratio < RISE * early.ratio + 0.05;
    let stopped = greatest(samples.times.last().copied()) - topped > LINGERING;
    (twist > LEAST_TORSION && grew_alone && stopped).then_some(late.ratio)
}
