//! How much work a margin may take.

use crate::mechanics::geometry::Termination;

/// The promise is 1% of the true value.
pub const ONE_PERCENT: f64 = 0.0099;

/// How much work a margin may take, in facets.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    polish: usize,
    limit: usize,
}

impl Budget {
    /// Some seconds and some hundred megabytes at worst, and exact answers where they are cheap.
    pub const THOROUGH: Self = Self {
        polish: 300_000,
        limit: 24_000_000,
    };
    /// Some tens of milliseconds at worst.
    pub const LIVE: Self = Self {
        polish: 0,
        limit: 300_000,
    };

    pub fn termination(self, gap: f64, enough: f64) -> Termination {
        Termination {
            gap,
            polish: self.polish,
            limit: self.limit,
            enough,
        }
    }
}
