//! The thresholds that a verdict waits for.

use crate::mechanics::closure::Demand;

/// The least margins that the caller asks of a grasp; 0 asks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gates {
    pub epsilon: f64,
    /// In newtons.
    pub disturbance_margin: f64,
}

impl Gates {
    /// Even a threshold of 0 must be decided, because that is force closure.
    pub(super) fn on_epsilon(self) -> Demand {
        Demand::Over(self.epsilon)
    }

    pub(super) fn on_disturbance(self) -> Demand {
        if self.disturbance_margin > 0.0 {
            Demand::Over(self.disturbance_margin)
        } else {
            Demand::Bounds
        }
    }
}
