//! The least friction at which a load is still held.

use super::balance::{Margin, margin};
use super::bisection::{Bracket, Resolution, SMALL};
use crate::mechanics::Bounds;
use crate::mechanics::model::Model;
use crate::mechanics::solver::Load;

/// Friction that must grow more than this is no help.
const MAX_FACTOR: f64 = 1024.0;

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
    let attempt = |factor| margin(&model.with_friction(factor), limits, load);
    let work_left = resolution.work - at_present.work;
    let mut bracket = Bracket {
        held,
        lost,
        attempt,
        work_left,
    };
    let mut search = || {
        for factor in guess
            .into_iter()
            .flat_map(|guess| [guess.upper, guess.lower])
        {
            if bracket.lost < factor && factor < bracket.held {
                bracket.test(factor)?;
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
        bracket.narrow(resolution.width, SMALL)
    };
    let outcome = search();
    bracket.bounds(outcome)
}
