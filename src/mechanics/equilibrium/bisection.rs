//! Bisection for the value at which a load stops being held.

use crate::mechanics::Bounds;
use crate::mechanics::solver::Undecided;

/// A bracket's width is measured against no less than this.
pub const SMALL: f64 = 0.01;

/// A value at which the load is held, and one at which it is not.
pub struct Bracket<F> {
    pub held: f64,
    pub lost: f64,
    /// Whether the load is held at a value, and the work of finding out.
    pub attempt: F,
    pub work_left: f64,
}

impl<F: Fn(f64) -> Result<(bool, f64), Undecided>> Bracket<F> {
    /// Moves one end to `value`, and says whether the load is held there.
    pub fn test(&mut self, value: f64) -> Result<bool, Undecided> {
        if self.work_left <= 0.0 {
            return Err(Undecided);
        }
        let (holds, work) = (self.attempt)(value)?;
        self.work_left -= work;
        if holds {
            self.held = value;
        } else {
            self.lost = value;
        }
        Ok(holds)
    }

    pub fn narrow(&mut self, width: f64, small: f64) -> Result<(), Undecided> {
        while (self.held - self.lost).abs()
            > width * self.held.abs().max(self.lost.abs()).max(small)
        {
            let held = self.held;
            let lost = self.lost;
            // Solvers fail right at a threshold, which a round midpoint may hit exactly.
            let between = |share: f64| held + share * (lost - held);
            self.test(between(0.501))
                .or_else(|_| self.test(between(0.3)))?;
        }
        Ok(())
    }

    pub fn bounds(&self, outcome: Result<(), Undecided>) -> Bounds {
        let lower = self.held.min(self.lost);
        let upper = self.held.max(self.lost);
        Bounds {
            lower,
            upper,
            converged: outcome.is_ok(),
        }
    }
}
