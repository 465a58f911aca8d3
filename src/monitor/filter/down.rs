//! Presumes which way is down, for a hand whose TF does not show gravity.

use nalgebra::Vector3;

use super::STEP;
use crate::sensing::{CLOSING_TIME, smoothing};

/// Seconds for which a load must keep its direction to be taken for a weight: more than a knock.
const HANGING_TIME: f64 = 0.3;

#[derive(Default)]
pub struct PresumedDown {
    /// The largest load that came with the closing, and the mean direction of the one that came later.
    seating: Vector3<f64>,
    later: Vector3<f64>,
    steps: usize,
}

impl PresumedDown {
    pub fn get(&self) -> Option<Vector3<f64>> {
        self.later.try_normalize(0.5)
    }

    /// A grasp starts on a support, so what comes with the closing is no weight. The next load is.
    pub fn follow(&mut self, load: Vector3<f64>) {
        self.steps += 1;
        if self.steps as f64 * STEP <= CLOSING_TIME {
            if load.norm() > self.seating.norm() {
                self.seating = load;
            }
        } else if load.dot(&self.seating) <= 0.0 {
            self.seating = Vector3::zeros();
            let is_along = |way: &Vector3<f64>| self.get().is_none_or(|down| way.dot(&down) > 0.5);
            if let Some(way) = load.try_normalize(0.0).filter(is_along) {
                self.later += (way - self.later) * smoothing(STEP, HANGING_TIME);
            }
        }
    }
}
