//! The object's mass and its centre, by least squares of the load against gravity and acceleration.
//!
//! With `s` the load of one kilogram, a free object gives the force `m s` and the torque `m c x s`.
//! A load counts as a weight once it has travelled with the hand, which a pull on a plug never does.

use nalgebra::{Matrix3, Point3, Vector3};

use super::STEP;
use crate::monitor::Weight;
use crate::monitor::evidence::Load;
use crate::sensing::{NOTABLE_CHANGE, PAD_RADIUS, Travel};

/// Metres. A plug, a snag or a pad's own shear gives less: a mains plug's pins are 19 mm long.
const FREE_TRAVEL: f64 = 0.02;
/// Metres that a soft pad shears before its object leaves the table.
const PAD_GIVE: f64 = 0.005;
/// Radians of turn that show where a centre of mass lies along gravity: 10 degrees, more than a sway.
const SHOWING_TURN: f64 = 0.173;
/// Metres from the grip within which an object is taken to have its centre, and to be pushed: a
/// little more than the opening of a Franka Hand or a Robotiq 2F-85.
const REACH: f64 = 0.1;
/// Seconds for which a lever must stay short: longer than a knock.
const PIVOT_TIME: f64 = 0.04;
/// Seconds for which a load must keep to one mass: longer than the jolt of a lift.
const WEIGHING_TIME: f64 = 0.3;
/// The share of what is left that can run out in a second: four fifths in 0.3 s. A drop is quicker.
const POURING_RATE: f64 = 6.0;
/// With noise of more than this share, one step's load says too little of a mass to be used.
const BLURRED: f64 = 0.25;

/// The normal equations of a span in which the load was one object's weight.
#[derive(Clone, Copy, Default)]
struct Weighing {
    time: f64,
    /// Sums of `s . s`, `s . force`, `|s|^2 I - s s'` and `s x torque`.
    squares: f64,
    products: f64,
    arms: Matrix3<f64>,
    moments: Vector3<f64>,
}

impl Weighing {
    fn mass(&self) -> f64 {
        self.products / self.squares
    }

    /// What the fit does not explain is the surroundings pushing.
    fn explains(&self, load: &Load, s: &Vector3<f64>) -> bool {
        (load.force - s * self.mass()).norm() <= load.error + NOTABLE_CHANGE * load.force.norm()
    }

    /// The torque about the origin, without the noise of the force on the sensor's lever.
    fn torque(&self, load: &Load, s: &Vector3<f64>) -> Vector3<f64> {
        let unexplained = load.wrench.force - s * self.mass();
        load.wrench.torque - load.sensor.coords.cross(&unexplained)
    }

    fn add(&mut self, load: &Load, s: &Vector3<f64>) {
        self.time += STEP;
        self.squares += s.norm_squared();
        self.products += s.dot(&load.wrench.force);
        self.arms -= s.cross_matrix().pow(2);
        self.moments += s.cross(&self.torque(load, s));
    }

    /// The centre of mass from `center`, and the projection on what the poses do not show. That
    /// part is taken for zero. A turn of the hand shows it from about `SHOWING_TURN` on.
    fn offset(&self, center: &Point3<f64>) -> Option<(Vector3<f64>, Matrix3<f64>)> {
        let prior = (1.0 - SHOWING_TURN.cos()).powi(2) * self.arms.trace();
        let inverse = (self.arms + Matrix3::identity() * prior).try_inverse()?;
        let moments = self.moments / self.mass() - self.arms * center.coords;
        Some((inverse * moments, inverse * prior))
    }

    /// An object that swings down in the jaws keeps its weight, and its lever shortens. This is by
    /// how many times its error.
    fn shortening(&self, load: &Load, s: &Vector3<f64>, center: &Point3<f64>) -> f64 {
        let Some((offset, unseen)) = self.offset(center) else {
            return 0.0;
        };
        let weight = s * self.mass();
        let torque = self.torque(load, s) - center.coords.cross(&weight);
        let unknown = (load.force - weight).norm() + (weight.cross_matrix() * unseen).norm();
        let error = load.torque_error + REACH * unknown + PAD_RADIUS * weight.norm();
        ((1.0 - NOTABLE_CHANGE) * offset.cross(&weight).norm() - torque.norm()) / error
    }
}

#[derive(Default)]
pub struct MassFit {
    weighed: Option<Weighing>,
    /// Another load, and where the hand was when it came.
    candidate: Weighing,
    start: Option<Vector3<f64>>,
    /// Seconds for which the weight's lever has been shorter than it was.
    shortened_for: f64,
    pub is_pivoting: bool,
    /// The sensors have shown a torque that says where the weight acts.
    has_torque: bool,
}

impl MassFit {
    pub(super) fn update(&mut self, load: &Load, center: &Point3<f64>, travel: Option<Travel>) {
        let is_blurred = load.noise > load.least.max(BLURRED * load.force.norm());
        if is_blurred || load.down().is_none() {
            return;
        }
        let s = &load.per_kilogram;
        let position = travel.map(|travel| travel.position);
        self.has_torque |= load.is_significant && load.torque_error.is_finite();
        if let Some(fit) = self.weighed.as_mut().filter(|fit| fit.explains(load, s)) {
            // The hand's own inertia also twists a wrist, but only for moments.
            let shortening = fit.shortening(load, s, center);
            let is_shorter = shortening > 1.0 && load.is_felt();
            let change = if is_shorter { STEP } else { -STEP };
            self.shortened_for = (self.shortened_for + change).max(0.0);
            self.is_pivoting = self.shortened_for >= PIVOT_TIME;
            // A slow pivot must not be averaged in before it is plain.
            if shortening > 0.5 && !self.is_pivoting {
                return;
            }
            if self.is_pivoting {
                self.shortened_for = 0.0;
                fit.arms = Matrix3::zeros();
                fit.moments = Vector3::zeros();
            }
            self.candidate = Weighing::default();
            return fit.add(load, s);
        }
        if !self.candidate.explains(load, s) {
            self.candidate = Weighing::default();
            self.start = position;
        }
        let travel = match position.zip(self.start) {
            Some((now, start)) if load.is_significant => (now - start).norm(),
            // An object that seems to weigh nothing may be sliding over its table.
            Some((now, start)) => now.z - start.z,
            None if load.is_significant => f64::INFINITY,
            None => 0.0,
        };
        if travel < PAD_GIVE {
            self.candidate = Weighing::default();
        }
        self.candidate.add(load, s);
        if travel >= FREE_TRAVEL && self.candidate.time >= WEIGHING_TIME {
            self.weighed = Some(self.candidate);
        }
    }

    /// A weight that falls as the hand tilts is being poured out, and what is left hangs on.
    pub(super) fn pour(&mut self, load: &Load) {
        let Some(fit) = &mut self.weighed else { return };
        let left = load.pull(&load.force) + load.noise;
        let weight = fit.mass() * load.gravity();
        if weight > 0.0 && left < (1.0 - NOTABLE_CHANGE) * weight {
            let kept = (left / weight).max(1.0 - POURING_RATE * STEP);
            fit.products *= kept;
            fit.moments *= kept;
        }
    }

    pub fn mass(&self) -> Option<f64> {
        self.weighed.map(|fit| fit.mass().max(0.0))
    }

    pub fn weight(&self, center: &Point3<f64>) -> Option<Weight> {
        let found = self.weighed?.offset(center).filter(|_| self.has_torque);
        let (offset, unseen) = found.unwrap_or((Vector3::zeros(), Matrix3::identity()));
        Some(Weight {
            mass: self.mass()?,
            com: center + offset,
            is_shown: [0, 1, 2].map(|axis| unseen[(axis, axis)] < SHOWING_TURN.sin().powi(2)),
        })
    }
}
