//! One contact's force at several degrees of smoothing, each with its known noise.

use nalgebra::Vector4;

use crate::mechanics::Friction;
use crate::sensing::smoothing;

/// The normal force, the friction along the two tangents, and the torque about the normal.
pub type LocalForce = Vector4<f64>;

/// Time constants, in units of `filter_time`.
const SPANS: [f64; 5] = [0.0, 0.3, 1.0, 2.25, 6.0];
/// The level that statuses and margins use.
pub const REPORTED: usize = 2;
/// The slowest level that still follows a slip.
pub const STEADY: usize = 3;
/// Serves only to measure trends.
pub const SLOWEST: usize = 4;

const NOISE_MEMORY: f64 = 100.0;
/// Lets the estimate of the force's and the torque's noise grow from nothing.
const NOISE_SEED: [f64; 2] = [1e-2, 5e-5];

#[derive(Clone, Copy, Default)]
pub struct Level {
    pub force: LocalForce,
    /// The share of the sensor's variance that is left.
    variance: f64,
    /// How old a steadily changing force is at this level, in seconds.
    pub lag: f64,
}

#[derive(Default)]
pub struct Filters {
    pub levels: [Level; SPANS.len()],
    previous: [LocalForce; 2],
    samples: f64,
    /// Standard deviations of one sample's force and torque components.
    noise: [f64; 2],
}

/// The normal force that this friction needs, on the exact cone. Axes without friction do not count.
pub fn demand(force: &LocalForce, friction: &Friction) -> f64 {
    shares(force, friction)
        .iter()
        .map(|share| share * share)
        .sum::<f64>()
        .sqrt()
}

/// The parts of the demand along the two tangents and about the normal.
pub fn shares(force: &LocalForce, friction: &Friction) -> [f64; 3] {
    let coefficients = [friction.mu[0], friction.mu[1], friction.torsion];
    [0, 1, 2].map(|axis| {
        if coefficients[axis] > 0.0 {
            force[axis + 1] / coefficients[axis]
        } else {
            0.0
        }
    })
}

pub fn utilization(force: &LocalForce, friction: &Friction) -> f64 {
    demand(force, friction) / force.x.max(1e-9)
}

impl Filters {
    pub fn restart_at(&mut self, force: LocalForce) {
        self.levels = [Level {
            force,
            variance: 1.0,
            lag: 0.0,
        }; SPANS.len()];
        self.previous = [force; 2];
    }

    pub fn push(&mut self, force: LocalForce, interval: f64, filter_time: f64) {
        for (level, span) in self.levels.iter_mut().zip(SPANS) {
            let weight = smoothing(interval, span * filter_time);
            level.force += (force - level.force) * weight;
            level.variance = (1.0 - weight).powi(2) * level.variance + weight * weight;
            level.lag = (1.0 - weight) * (level.lag + interval);
        }
    }

    /// Second differences cancel ramps, and clipping them keeps steps from passing for noise.
    pub fn learn_noise(&mut self, force: LocalForce) {
        let scatter = (force - self.previous[0] * 2.0 + self.previous[1]).abs()
            * (std::f64::consts::PI / 12.0).sqrt();
        self.previous = [force, self.previous[0]];
        self.samples = (self.samples + 1.0).min(NOISE_MEMORY);
        for ((noise, seen), seed) in self
            .noise
            .iter_mut()
            .zip([scatter.xyz().mean(), scatter.w])
            .zip(NOISE_SEED)
        {
            *noise += (seen.min(3.0 * *noise + seed) - *noise) / self.samples;
        }
    }

    /// The standard deviation of a force component at a level.
    pub fn force_noise(&self, level: usize) -> f64 {
        self.noise[0] * self.levels[level].variance.sqrt()
    }

    pub fn torque_noise(&self, level: usize) -> f64 {
        self.noise[1] * self.levels[level].variance.sqrt()
    }

    /// The standard deviation of the demand at a level, on its noisiest axis.
    pub fn demand_noise(&self, level: usize, friction: &Friction) -> f64 {
        let force = self.force_noise(level);
        shares(
            &LocalForce::new(0.0, force, force, self.torque_noise(level)),
            friction,
        )
        .into_iter()
        .fold(0.0, f64::max)
    }

    pub fn utilization_noise(&self, level: usize, friction: &Friction) -> f64 {
        let force = &self.levels[level].force;
        self.demand_noise(level, friction)
            .hypot(self.force_noise(level) * utilization(force, friction))
            / force.x.max(1e-9)
    }
}
