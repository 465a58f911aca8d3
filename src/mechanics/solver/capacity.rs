//! How much of a load the contacts can balance, with a proof for either side.

use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Local, Model};

/// Round cones that squeeze along their very edges come ever closer to loads that they never
/// hold, and seem to reach the square root of the rounding.
const ROUND_FLOOR: f64 = 5e-7;

/// The most that one solve may cost, in rough nanoseconds. It bounds densely woven assemblies.
pub const MAX_WORK: f64 = 6e10;

/// No solver could prove an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Undecided;

#[derive(Clone, Debug)]
pub struct Capacity {
    /// The largest size of load that is balanced; 0 if no squeeze helps.
    pub size: f64,
    /// The forces that balance it; empty if it is 0.
    pub forces: Vec<Local>,
    /// For each body, a direction in which the contacts can give no more.
    /// The bodies give way along the opposite.
    pub twists: Vec<Vec6>,
    /// What a sparse solve cost, in rough nanoseconds.
    pub work: f64,
}

/// A capacity below this, with limits of at most 1, is none.
pub fn floor(model: &Model, limits: &[f64]) -> f64 {
    let least = limits
        .iter()
        .copied()
        .filter(|&limit| limit > 0.0)
        .fold(1.0, f64::min);
    let floor = 10.0 * model.precision() * least.max(1e-3);
    if model.is_round() {
        floor.max(ROUND_FLOOR).max(4.0 * model.rounding().sqrt())
    } else {
        floor
    }
}
