//! The least friction at which a load is still held.

use super::balance::{Margin, verdict};
use super::bisection::{Bracket, SMALL};
use crate::mechanics::Bounds;
use crate::mechanics::model::Model;
use crate::mechanics::solver::Load;

/// Friction that must grow more than this is no help.
const MAX_FACTOR: f64 = 1024.0;

/// A wider bracket is of little use, so reaching this one has a budget of its own.
const COARSE_WIDTH: f64 = 0.04;

/// When a search stops.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// The bracket's width over its upper end.
    pub width: f64,
    /// In rough nanoseconds of sparse solves.
    pub work: f64,
    /// The same, for as long as the bracket is wider than 4%.
    pub coarse_work: f64,
}

/// The least factor on all friction that holds the load; its upper bound does hold it.
/// `at_present` is the margin at a factor of 1, and `guess` is an earlier answer.
pub fn friction_factor(
    model: &Model,
    limits: &[f64],
    load: &Load,
    at_present: &Margin,
    guess: Option<Bounds>,
    resolution: Resolution,
) -> Bounds {
    let (held, lost) = if at_present.holds() {
        (1.0, 0.0)
    } else {
        (f64::INFINITY, 1.0)
    };
    let attempt = |factor| verdict(&model.with_friction(factor), limits, load);
    let mut bracket = Bracket {
        held,
        lost,
        attempt,
        work_left: resolution.coarse_work,
    };
    let mut search = || {
        if let Some(guess) = guess.filter(|guess| guess.upper.is_finite()) {
            // Steps that grow away from the guess, until they have passed the answer.
            let mut step =
                (guess.upper - guess.lower).max(0.5 * resolution.width * guess.upper.max(SMALL));
            let mut factor = guess.upper;
            while bracket.lost < factor && factor < bracket.held.min(MAX_FACTOR) {
                factor += if bracket.test(factor)? { -step } else { step };
                step *= 3.0;
            }
        }
        if bracket.lost == 0.0 && bracket.test(0.0)? {
            return Ok(());
        }
        while bracket.held.is_infinite() {
            if bracket.lost >= MAX_FACTOR {
                bracket.lost = f64::INFINITY;
                return Ok(());
            }
            bracket.test((2.0 * bracket.lost * bracket.lost).min(MAX_FACTOR))?;
        }
        bracket.narrow(COARSE_WIDTH, SMALL)?;
        bracket.work_left -= resolution.coarse_work - resolution.work;
        bracket.narrow(resolution.width, SMALL)
    };
    let outcome = search();
    bracket.bounds(outcome)
}
