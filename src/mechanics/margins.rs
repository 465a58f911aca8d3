//! Closure, epsilon and the disturbance margin of one body: each is the depth of the origin in
//! a set of wrenches.

use super::equilibrium::ceilings;
use super::forces::squeeze;
use super::geometry::{Depth, Effort, Expander, Probe, Vec6};
use super::model::Model;
use super::reach::Undecided;

/// The promise is 1% of the true value.
const ONE_PERCENT: f64 = 0.0099;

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

    fn effort(self, gap: f64, enough: f64) -> Effort {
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

/// The smallest wrench that breaks the grasp when added to `load`; it points against the
/// result's direction. `limits` are finite. The search ends once the margin is `enough`.
pub fn disturbance(
    model: &Model,
    limits: &[f64],
    load: Vec6,
    enough: f64,
    expander: &mut Expander,
    budget: Budget,
) -> Depth {
    let load_size = load.careful_norm();
    let mut best = Depth {
        lower: 0.0,
        upper: f64::INFINITY,
        direction: Vec6::ZERO,
        converged: false,
    };
    for ceiling in ceilings(limits, load_size) {
        // Working near 1 keeps squares in range, whatever the unit of force.
        let unit = limits
            .iter()
            .fold(load_size, |most, limit| limit.min(ceiling).max(most));
        let unit = unit.max(f64::MIN_POSITIVE);
        let lowered: Vec<f64> = limits
            .iter()
            .map(|limit| limit.min(ceiling) / unit)
            .collect();
        let scaled_load = load * (1.0 / unit);
        let set = Probe {
            support: |direction: &Vec6| model.sum_support(&lowered, direction) + scaled_load,
            cost: model.support_cost(),
            planar: model.planar,
            size: model.sum_size(&lowered) + load_size / unit,
            precision: model.precision(),
        };
        let found = expander.depth(&set, budget.effort(ONE_PERCENT, enough / unit));
        let links = model
            .links
            .iter()
            .zip(limits)
            .filter(|(_, limit)| **limit > ceiling);
        let held_back = links.map(|(link, limit)| {
            let resistance = model.resistance(link, &[found.direction]);
            if resistance > set.precision {
                resistance * (limit - ceiling)
            } else {
                0.0
            }
        });
        let upper = found.upper * unit + held_back.sum::<f64>();
        best.lower = best.lower.max(found.lower * unit);
        if upper < best.upper && upper >= best.lower {
            (best.upper, best.direction) = (upper, found.direction);
        }
        best.converged = best.lower >= enough || best.lower >= 0.99 * best.upper;
        if best.converged || !found.converged {
            break;
        }
    }
    best
}
