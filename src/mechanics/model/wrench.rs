//! Forces with their torques, and the motions that they do work on.

use std::ops::{Add, Mul, Neg, Sub};

use nalgebra::{Point3, Vector3};

/// A force and a torque about some point, which whoever holds the wrench states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrench {
    /// Newtons.
    pub force: Vector3<f64>,
    /// Newton metres.
    pub torque: Vector3<f64>,
}

impl Wrench {
    /// The same wrench with its torque taken about `to`, given that it is now about `from`.
    #[must_use]
    pub fn moved(&self, from: &Point3<f64>, to: &Point3<f64>) -> Self {
        Self {
            force: self.force,
            torque: self.torque + (from - to).cross(&self.force),
        }
    }

    /// Whether no component is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.force.iter().chain(&self.torque).all(|x| x.is_finite())
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            force: self.force + other.force,
            torque: self.torque + other.torque,
        }
    }
}

impl Sub for Wrench {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Wrench {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f64> for Wrench {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            force: self.force * factor,
            torque: self.torque * factor,
        }
    }
}

/// The velocity of a rigid body at some point, which whoever holds the twist states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// The velocity of that point.
    pub linear: Vector3<f64>,
    /// The angular velocity.
    pub angular: Vector3<f64>,
}

impl Twist {
    /// The same motion seen at `to`, given that it is now seen at `from`.
    #[must_use]
    pub fn moved(&self, from: &Point3<f64>, to: &Point3<f64>) -> Self {
        Self {
            linear: self.linear + self.angular.cross(&(to - from)),
            angular: self.angular,
        }
    }

    /// The power of a wrench taken about the same point.
    pub fn power(&self, wrench: &Wrench) -> f64 {
        self.linear.dot(&wrench.force) + self.angular.dot(&wrench.torque)
    }
}
