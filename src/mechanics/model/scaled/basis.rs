//! The wrenches that one contact can exert, in a frame.

use nalgebra::Vector3;

use super::Frame;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Cone, Contact, Wrench};

/// A contact's normal force, then its two frictions and its torque, each over its coefficient.
pub type Local = [f64; 4];

/// The wrench on a body for one unit of each part of a [`Local`].
#[derive(Clone, Copy, Debug)]
pub struct Basis(pub [Vec6; 4]);

impl Basis {
    pub fn new(contact: &Contact, planar: bool, cone: Cone, frame: &Frame) -> Self {
        let axes = Axes::new(contact, planar, cone);
        Self(std::array::from_fn(|part| {
            frame.scale(
                &axes.wrench(part, axes.coefficients[part]),
                &contact.position,
            )
        }))
    }

    #[inline(always)]
    pub fn wrench(&self, local: &Local) -> Vec6 {
        let [normal, first, second, torsion] = self.0;
        normal * local[0] + first * local[1] + second * local[2] + torsion * local[3]
    }

    /// The power of each part on a twist.
    #[inline(always)]
    pub fn powers(&self, twist: &Vec6) -> Local {
        let [normal, first, second, torsion] = &self.0;
        [
            normal.dot(twist),
            first.dot(twist),
            second.dot(twist),
            torsion.dot(twist),
        ]
    }

    /// Which of the three friction axes admit anything.
    pub fn used(&self) -> [bool; 3] {
        [1, 2, 3].map(|part| self.0[part] != Vec6::ZERO)
    }

    /// No wrench of unit normal force is larger.
    pub fn size(&self) -> f64 {
        // |n + F y|^2 is at most |n|^2 + 2 |F'n| + |F'F| for any y in the unit ball.
        let [normal, friction @ ..] = &self.0;
        let square =
            |wrench: &Vec6| -> f64 { friction.iter().map(|axis| axis.dot(wrench).powi(2)).sum() };
        let gram: f64 = friction.iter().map(square).sum();
        (normal.dot(normal) + 2.0 * square(normal).sqrt() + gram.sqrt()).sqrt()
    }
}

/// The direction of each part of a [`Local`], and its size in newtons or newton metres.
pub struct Axes {
    pub directions: [Vector3<f64>; 4],
    pub coefficients: [f64; 4],
}

impl Axes {
    pub fn new(contact: &Contact, planar: bool, cone: Cone) -> Self {
        let normal = contact.normal.into_inner();
        if planar {
            return Self {
                directions: [normal, Vector3::z().cross(&normal), Vector3::z(), normal],
                coefficients: [1.0, contact.friction.mu[0], 0.0, 0.0],
            };
        }
        let [first, second] = contact.tangents();
        let friction = contact
            .friction
            .scaled(cone.widening(contact.friction.torsion > 0.0));
        Self {
            directions: [normal, first, second, normal],
            coefficients: [1.0, friction.mu[0], friction.mu[1], friction.torsion],
        }
    }

    /// This many newtons or newton metres of one part, at the contact.
    pub fn wrench(&self, part: usize, size: f64) -> Wrench {
        let mut wrench = Wrench::default();
        if part < 3 {
            wrench.force = self.directions[part] * size;
        } else {
            wrench.torque = self.directions[part] * size;
        }
        wrench
    }
}
