//! Closure and epsilon of one body: the depth of the origin in the hull of the edges.

use super::forces::squeeze;
use super::geometry::{Depth, Effort, Expander, Probe, Vec6};
use super::model::Model;
use super::reach::Undecided;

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
    /// Some milliseconds at worst.
    pub const LIVE: Self = Self {
        polish: 0,
        limit: 200_000,
    };

    pub fn effort(self, gap: f64, enough: f64) -> Effort {
        Effort {
            gap,
            polish: self.polish,
            limit: self.limit,
            enough,
        }
    }
}

fn hull_depth(model: &Model, expander: &mut Expander, effort: Effort) -> Depth {
    let set = Probe {
        support: |direction: &Vec6| model.hull_support(direction),
        cost: model.support_cost(),
        planar: model.planar,
        size: model
            .links
            .iter()
            .map(|link| link.basis.size())
            .fold(0.0, f64::max),
        precision: model.precision(),
    };
    expander.depth(&set, effort)
}

/// The Ferrari-Canny radius in the model's frame.
pub fn epsilon(model: &Model, expander: &mut Expander, budget: Budget) -> Depth {
    let gap = if model.is_round() { ONE_PERCENT } else { 1e-8 };
    hull_depth(model, expander, budget.effort(gap, f64::INFINITY))
}

/// Just enough of epsilon to tell whether it is positive.
pub fn closure_depth(model: &Model, expander: &mut Expander, budget: Budget) -> Depth {
    hull_depth(
        model,
        expander,
        Effort {
            polish: 0,
            ..budget.effort(1.0, 0.0)
        },
    )
}

/// The verdict on closure, given the model's epsilon.
pub fn is_closed(model: &Model, epsilon: &Depth) -> Result<bool, Undecided> {
    if epsilon.lower > 0.0 || epsilon.upper == 0.0 {
        return Ok(epsilon.lower > 0.0);
    }
    // The search ran out of work, but it had found full rank, so a squeeze is proof.
    squeeze(model, &vec![1.0; model.links.len()])
        .map(|_| true)
        .ok_or(Undecided)
}
