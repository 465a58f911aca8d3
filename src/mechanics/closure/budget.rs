//! How much work a margin may take.

use crate::mechanics::geometry::Termination;

/// A margin is at least this share of its true value.
pub const PROMISED_SHARE: f64 = 0.99;
/// The gap that a search aims for, a little inside that promise.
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
    /// A tenth of a millisecond, which is what a sample takes to reach the node.
    pub const HURRIED: Self = Self {
        polish: 0,
        limit: 2_500,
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
