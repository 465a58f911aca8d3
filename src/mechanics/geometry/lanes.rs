//! Four numbers side by side, which the compiler keeps in one vector register.

use std::ops::{Add, Div, Mul, Sub};

/// The width of AVX2 in doubles. It is the same on every CPU, and so is each rounding.
pub const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f64; LANES]);

/// Runs `work` with AVX2 if this CPU has it. Only code that is inlined into `work` gains.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has the one feature that the function needs.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The lanes for which `$value` is worked out with `$lane` as each index. A loop would stay a
/// loop in the lightly optimized builds that tests use.
macro_rules! each {
    ($lane:ident => $value:expr) => {
        Lanes([
            {
                let $lane = 0;
                $value
            },
            {
                let $lane = 1;
                $value
            },
            {
                let $lane = 2;
                $value
            },
            {
                let $lane = 3;
                $value
            },
        ])
    };
}

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        each!(lane => self.0[lane].abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        each!(lane => self.0[lane].sqrt())
    }

    /// Negated in the lanes where `sign` is negative.
    #[inline(always)]
    pub fn flipped_by(self, sign: Self) -> Self {
        each!(lane => f64::from_bits(self.0[lane].to_bits() ^ (sign.0[lane].to_bits() & 1 << 63)))
    }

    /// `then` in the lanes where this is greater than `other`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        each!(lane => if self.0[lane] > other.0[lane] { then.0[lane] } else { otherwise.0[lane] })
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.if_above(other, other, self)
    }

    #[inline(always)]
    pub fn least(self) -> f64 {
        let [a, b, c, d] = self.0;
        a.min(c).min(b.min(d))
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d] = self.0;
        (a + c) + (b + d)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(lane => self.0[lane].$method(other.0[lane]))
            }
        }

        impl $name<f64> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::splat(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);
