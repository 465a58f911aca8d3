//! One hypothesis's Kalman state: the object's mass, and the outside force.
//!
//! A sensor reads `mass * per_kilogram + force`. Only a hanging object has a mass here. While the
//! surroundings touch it, `force` is the whole load.

use nalgebra::{Matrix3, Matrix3x4, Matrix4, Vector3, Vector4};

/// The squared distance within which a reading simply fits. Errors that last would otherwise add up
/// to certainty, and so would the difference between two states that explain a reading equally well.
const FITS: f64 = 2.0;
/// The squared distance beyond which a reading is an outlier: 3 in 1,000 are, on three axes.
const OUTLIER: f64 = 14.0;

/// The force comes first, and the mass last.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    state: Vector4<f64>,
    covariance: Matrix4<f64>,
}

/// The log-likelihood that a surprise costs, given its squared Mahalanobis distance.
pub fn cost(distance: f64) -> f64 {
    (distance - FITS).max(0.0) / 2.0
}

impl Estimate {
    pub fn touched(force: Vector3<f64>, deviation: f64) -> Self {
        let mut estimate = Self {
            state: force.push(0.0),
            ..Self::default()
        };
        estimate.doubt_force(deviation);
        estimate
    }

    pub fn hanging(mass: f64, deviation: f64) -> Self {
        let mut estimate = Self {
            state: Vector4::w() * mass,
            ..Self::default()
        };
        estimate.doubt_mass(deviation);
        estimate
    }

    /// The single Gaussian that is nearest to a mixture. The weights add up to 1.
    pub fn mixed(parts: &[(f64, Self)]) -> Self {
        let state = parts.iter().map(|(weight, part)| part.state * *weight).sum();
        let spread = |(weight, part): &(f64, Self)| {
            let apart: Vector4<f64> = part.state - state;
            (part.covariance + apart * apart.transpose()) * *weight
        };
        let covariance = parts.iter().map(spread).sum();
        Self { state, covariance }
    }

    pub fn load(&self, per_kilogram: &Vector3<f64>) -> Vector3<f64> {
        per_kilogram * self.state.w + self.state.xyz()
    }

    pub fn doubt_mass(&mut self, deviation: f64) {
        self.covariance.m44 += deviation * deviation;
    }

    pub fn doubt_force(&mut self, deviation: f64) {
        for row in 0..3 {
            self.covariance[(row, row)] += deviation * deviation;
        }
    }

    /// Takes in a sensor's force, and gives the log-likelihood that it costs. An outlier moves the
    /// state no further than an ordinary reading would.
    pub fn update(&mut self, force: &Vector3<f64>, per_kilogram: &Vector3<f64>, variance: f64) -> f64 {
        let mut reads = Matrix3x4::identity();
        reads.set_column(3, per_kilogram);
        let shared = reads * self.covariance;
        let spread = shared * reads.transpose() + Matrix3::identity() * variance;
        let Some(inverse) = spread.try_inverse() else {
            return f64::INFINITY;
        };
        let surprise = force - self.load(per_kilogram);
        let distance = surprise.dot(&(inverse * surprise));
        let gain = shared.transpose() * inverse * (OUTLIER / distance).min(1.0);
        self.state += gain * surprise;
        self.covariance -= gain * shared;
        self.covariance = (self.covariance + self.covariance.transpose()) / 2.0;
        cost(distance)
    }
}
