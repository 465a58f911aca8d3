//! A plain vector for the inner loops, which stays fast in unoptimized builds too.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A wrench or a twist whose two halves have the same unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec6(pub [f64; 6]);

impl Vec6 {
    pub const ZERO: Self = Self([0.0; 6]);

    /// The coordinates that a planar or a spatial problem uses.
    pub fn axes(planar: bool) -> &'static [usize] {
        if planar {
            &[0, 1, 5]
        } else {
            &[0, 1, 2, 3, 4, 5]
        }
    }

    pub fn axis(index: usize) -> Self {
        let mut axis = Self::ZERO;
        axis.0[index] = 1.0;
        axis
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f64 {
        let a = &self.0;
        let b = &other.0;
        // Two independent sums fill both lanes of a vector register.
        (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
    }

    #[inline(always)]
    pub fn norm(&self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The norm of a vector whose square may overflow or underflow.
    pub fn careful_norm(&self) -> f64 {
        self.0.iter().fold(0.0, |norm, x| x.hypot(norm))
    }

    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (1.0 / self.norm())
    }
}

impl Add for Vec6 {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([
            a[0] + b[0],
            a[1] + b[1],
            a[2] + b[2],
            a[3] + b[3],
            a[4] + b[4],
            a[5] + b[5],
        ])
    }
}

impl Mul<f64> for Vec6 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, k: f64) -> Self {
        let a = self.0;
        Self([a[0] * k, a[1] * k, a[2] * k, a[3] * k, a[4] * k, a[5] * k])
    }
}

impl Neg for Vec6 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Vec6 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl AddAssign for Vec6 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec6 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
