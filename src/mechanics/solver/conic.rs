//! Believes Clarabel only as far as its forces and twists check out, and otherwise tries again
//! with other scaling.

use super::Load;
use super::capacity::{Capacity, MAX_WORK, Undecided, floor};
use super::certificate::{GAP, check_balance, upper_bound};
use super::program::{Conditioning, Iterate, solve};
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Model, gauge};

/// One for each try. The second try only rescales the bodies; the third takes Clarabel's default.
const REGULARIZATIONS: [f64; 4] = [1e-10, 1e-10, 1e-8, 1e-13];
/// Tighter than is needed, and often than is reached: the result is checked.
const TOLERANCE: f64 = 1e-9;

/// `limits` are at most 1.
pub fn capacity(model: &Model, limits: &[f64], load: &Load) -> Result<Capacity, Undecided> {
    let mut body_scales = vec![1.0; model.frames.len()];
    let mut work = 0.0;
    let mut bound: Option<(f64, Vec<Vec6>)> = None;
    for regularization in REGULARIZATIONS {
        let conditioning = Conditioning {
            body_scales,
            regularization,
            tolerance: TOLERANCE,
        };
        let mut iterate = solve(model, limits, load, &conditioning)?;
        work += iterate.work;
        let proven = upper_bound(model, limits, load, &iterate.twists);
        let earlier = bound.take().filter(|(upper, _)| *upper < proven);
        let (upper, twists) = earlier.unwrap_or_else(|| (proven, iterate.twists.clone()));
        if upper <= floor(model, &[1.0]) {
            return Ok(Capacity {
                size: 0.0,
                forces: Vec::new(),
                twists,
                work,
            });
        }
        make_admissible(model, limits, &mut iterate);
        let (balanced, carried) = check_balance(model, load, iterate.size, &iterate.forces);
        if balanced && (iterate.size / upper - 1.0).abs() <= GAP {
            return Ok(Capacity {
                size: iterate.size,
                forces: iterate.forces,
                twists,
                work,
            });
        }
        if work > 0.5 * MAX_WORK {
            break;
        }
        // A light body's balance is lost beside a heavy one's until each has its own scale.
        let heaviest = carried.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        body_scales = carried
            .iter()
            .map(|force| (force / heaviest).max(1e-12))
            .collect();
        bound = Some((upper, twists));
    }
    Err(Undecided)
}

fn make_admissible(model: &Model, limits: &[f64], iterate: &mut Iterate) {
    for ((contact, &limit), force) in model.contacts.iter().zip(limits).zip(&mut iterate.forces) {
        let [normal, x, y, z] = *force;
        let normal = normal.max(0.0).min(limit);
        let needed = gauge(
            model.section.faces(contact.basis.used()).as_deref(),
            [x, y, z],
        );
        let shrink = if needed > normal {
            normal / needed
        } else {
            1.0
        };
        *force = [normal, x * shrink, y * shrink, z * shrink];
    }
}
