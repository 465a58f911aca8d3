//! One contact's force at several degrees of smoothing, each with its known noise.

use nalgebra::Vector4;

use self::Smoothing::{Newest, Quick, Reported, Slowest, Steady};
use crate::mechanics::{Contact, ContactForce, Friction};
use crate::sensing::{Gate, NOTABLE_CHANGE, SIGNIFICANT, SensorErrors, smoothing};

/// The normal force, the friction along the two tangents, and the torque about the normal.
pub type LocalForce = Vector4<f64>;

/// Degrees of smoothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Smoothing {
    Newest,
    Quick,
    /// What statuses and margins use.
    Reported,
    /// The slowest that still follows a slip.
    Steady,
    /// Serves only to measure trends.
    Slowest,
}

/// Their time constants in units of `filter_time`. Each leaves about half the noise of the one before.
const SPANS: [f64; 5] = [0.0, 0.3, 1.0, 2.25, 6.0];

impl Smoothing {
    /// Those that follow a slip, from the least smoothed on.
    pub const RESPONSIVE: &[Self] = &[Newest, Quick, Reported, Steady];
}

pub fn local(contact: &Contact, exerted: &ContactForce) -> LocalForce {
    let [first, second] = contact.tangents();
    let force = &exerted.force;
    let [push, along, across] = [*contact.normal, first, second].map(|axis| force.dot(&axis));
    LocalForce::new(push, along, across, exerted.torque)
}

/// The parts of the demand along the two tangents and about the normal.
pub fn shares(force: &LocalForce, friction: &Friction) -> [f64; 3] {
    let share = |value: f64, coefficient: f64| {
        if coefficient > 0.0 {
            value / coefficient
        } else {
            0.0
        }
    };
    [
        share(force.y, friction.mu[0]),
        share(force.z, friction.mu[1]),
        share(force.w, friction.torsion),
    ]
}

/// The normal force that this friction needs, on the exact cone. Axes without friction do not count.
pub fn demand(force: &LocalForce, friction: &Friction) -> f64 {
    let [along, across, about] = shares(force, friction);
    (along * along + across * across + about * about).sqrt()
}

pub fn utilization(force: &LocalForce, friction: &Friction) -> f64 {
    demand(force, friction) / force.x.max(1e-9)
}

#[derive(Clone, Copy, Default)]
struct Level {
    force: LocalForce,
    /// The share of white noise's variance that is left.
    variance: f64,
    /// How old a steadily changing force is at this level, in seconds.
    lag: f64,
}

#[derive(Default)]
pub struct Signal {
    levels: [Level; SPANS.len()],
    /// Learnt while the sensor was free. What a loaded contact shows beyond it is real.
    pub errors: SensorErrors,
    gate: Gate,
}

impl Signal {
    pub fn restart_at(&mut self, force: LocalForce) {
        let level = Level {
            force,
            variance: 1.0,
            lag: 0.0,
        };
        self.levels = [level; SPANS.len()];
    }

    pub fn push(&mut self, force: LocalForce, interval: f64, filter_time: f64) {
        for (level, span) in self.levels.iter_mut().zip(SPANS) {
            let weight = smoothing(interval, span * filter_time);
            level.force += (force - level.force) * weight;
            level.variance = (1.0 - weight).powi(2) * level.variance + weight * weight;
            level.lag = (1.0 - weight) * (level.lag + interval);
        }
    }

    /// Whether this sample counts, or is a jump that the next one must confirm.
    pub fn admits(&mut self, force: &LocalForce, friction: &Friction) -> bool {
        let last = self.force(Newest);
        let change = force - last;
        let step = change.x.abs().max(demand(&change, friction));
        self.gate.admits(step, NOTABLE_CHANGE * last.x.abs())
    }

    pub fn force(&self, level: Smoothing) -> LocalForce {
        self.levels[level as usize].force
    }

    /// Newtons by which the push has lately fallen.
    pub fn fade(&self) -> f64 {
        self.force(Slowest).x - self.force(Steady).x
    }

    pub fn utilization(&self, level: Smoothing, friction: &Friction) -> f64 {
        utilization(&self.levels[level as usize].force, friction)
    }

    /// The standard deviation of a force component at a level.
    pub fn force_noise(&self, level: Smoothing) -> f64 {
        self.errors
            .force_noise
            .behind(self.levels[level as usize].variance)
    }

    pub fn torque_noise(&self, level: Smoothing) -> f64 {
        self.errors
            .torque_noise
            .behind(self.levels[level as usize].variance)
    }

    /// The standard deviation of the demand at a level, on its noisiest axis.
    pub fn demand_noise(&self, level: Smoothing, friction: &Friction) -> f64 {
        let force = self.force_noise(level);
        let noise = LocalForce::new(0.0, force, force, self.torque_noise(level));
        shares(&noise, friction).into_iter().fold(0.0, f64::max)
    }

    pub fn utilization_noise(&self, level: Smoothing, friction: &Friction) -> f64 {
        let of_demand = self.demand_noise(level, friction);
        let of_push = self.force_noise(level) * self.utilization(level, friction);
        (of_demand * of_demand + of_push * of_push).sqrt() / self.force(level).x.max(1e-9)
    }

    /// Whether the utilization is past `threshold`, and noise cannot put the truth more than
    /// `doubt` under it. The least smoothing that noise allows decides, so every peak counts.
    /// However bad the noise, a steady utilization that is `doubt` past the threshold counts.
    pub fn exceeds(&self, friction: &Friction, threshold: f64, doubt: f64) -> bool {
        Smoothing::RESPONSIVE.iter().any(|&level| {
            let excess = self.utilization(level, friction) - threshold;
            excess >= 0.0
                && (excess + doubt >= SIGNIFICANT * self.utilization_noise(level, friction)
                    || (level == Steady && excess >= doubt))
        })
    }

    /// Whether the friction is more than noise and `least_shear` newtons. If not, its ratio says nothing.
    pub fn bears_friction(&self, friction: &Friction, least_shear: f64) -> bool {
        let floor = least_shear / friction.mu[0].max(friction.mu[1]).max(0.1);
        Smoothing::RESPONSIVE.iter().any(|&level| {
            let noise = SIGNIFICANT * self.demand_noise(level, friction);
            demand(&self.levels[level as usize].force, friction) > floor + noise
        })
    }

    /// Extrapolates the spare normal force, which falls linearly whether the squeeze fades or the
    /// load grows. Two pairs of levels must agree, so that the tail of a step is not a trend.
    pub fn time_to_slip(&self, friction: &Friction) -> f64 {
        let spare = |level: Smoothing| self.force(level).x - demand(&self.force(level), friction);
        let fall = |newer: Smoothing, older: Smoothing| {
            let span =
                (self.levels[older as usize].lag - self.levels[newer as usize].lag).max(1e-6);
            let noise = self
                .demand_noise(newer, friction)
                .hypot(self.force_noise(newer));
            // The two levels share about half of their noise.
            let doubt = SIGNIFICANT * noise / 2.0;
            ((spare(older) - spare(newer)) / span, doubt / span)
        };
        let (recent, recent_doubt) = fall(Reported, Steady);
        let (slow, slow_doubt) = fall(Steady, Slowest);
        let rate = slow.min(recent + recent_doubt);
        if rate <= slow_doubt.max(1e-6) {
            return f64::INFINITY;
        }
        (spare(Reported) / rate - self.levels[Reported as usize].lag).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_rest(noise: f64) -> Signal {
        let mut signal = Signal::default();
        signal.errors.force_noise.white = noise * noise;
        signal.restart_at(LocalForce::new(10.0, 2.0, 0.0, 0.0));
        for _ in 0..200 {
            signal.push(signal.force(Newest), 0.002, 0.02);
        }
        signal
    }

    #[test]
    fn one_peak_counts_unless_the_known_noise_explains_it() {
        let friction = Friction::soft(0.5, 0.004);
        for (noise, counts) in [(0.02, true), (0.8, false)] {
            let mut signal = at_rest(noise);
            signal.push(LocalForce::new(10.0, 4.7, 0.0, 0.0), 0.002, 0.02);
            assert_eq!(signal.exceeds(&friction, 0.9, 0.04), counts);
        }
    }

    #[test]
    fn a_steady_fade_is_extrapolated_to_the_cone() {
        let mut signal = at_rest(0.0);
        for step in 1..=500 {
            let push = 10.0 - 4.0 * f64::from(step) * 0.002;
            signal.push(LocalForce::new(push, 2.0, 0.0, 0.0), 0.002, 0.02);
        }
        assert!((signal.time_to_slip(&Friction::soft(0.5, 0.0)) - 0.5).abs() < 0.01);
    }
}
