//! Reduces an array of taxels to one patch.

use nalgebra::{Vector2, Vector3};

use crate::sensing::Taxel;

/// A taxel this near the array's highest reading may be at the end of its range.
const NEAR_THE_TOP: f64 = 0.9;
/// A taxel that counts in steps repeats a value by chance, but seldom this often in a row.
const REPEATS: u32 = 3;

/// The resultant at the centre of pressure, in the pad's axes.
pub struct Resultant {
    pub center: Vector2<f64>,
    pub force: Vector3<f64>,
    /// About the normal.
    pub torque: f64,
    /// The pressure's mean distance from its centre.
    pub radius: f64,
}

/// Taxels that read only noise would make the patch look wider than it is, so those under
/// `min_force` count towards the force but not the shape.
pub fn resultant(taxels: &[Taxel], min_force: f64) -> Resultant {
    let pressed = || taxels.iter().filter(|taxel| taxel.force.z > min_force);
    let total: f64 = pressed().map(|taxel| taxel.force.z).sum();
    let share = |taxel: &Taxel| taxel.force.z / total;
    let center = pressed().map(|taxel| taxel.place * share(taxel)).sum();
    let arm = |taxel: &Taxel| -> Vector2<f64> { taxel.place - center };
    let moments = taxels
        .iter()
        .map(|taxel| arm(taxel).perp(&taxel.force.xy()));
    Resultant {
        center,
        force: taxels.iter().map(|taxel| taxel.force).sum(),
        torque: moments.sum(),
        radius: pressed()
            .map(|taxel| arm(taxel).norm() * share(taxel))
            .sum(),
    }
}

/// Finds the taxels whose pressure is clipped: they read the most, and have stopped changing.
#[derive(Default)]
pub struct Saturation {
    /// Each taxel's last pressure as it came, and how often in a row it has repeated that at the top.
    last: Vec<(f64, u32)>,
}

impl Saturation {
    pub fn update(&mut self, pressures: impl ExactSizeIterator<Item = f64> + Clone) {
        self.last.resize(pressures.len(), (f64::NAN, 0));
        // A driver that repeats the whole sample says nothing of one taxel.
        if pressures
            .clone()
            .eq(self.last.iter().map(|(pressure, _)| *pressure))
        {
            return;
        }
        let top = pressures.clone().fold(0.0, f64::max);
        for (pressure, (last, repeats)) in pressures.zip(&mut self.last) {
            let is_repeat = pressure == *last && pressure >= NEAR_THE_TOP * top;
            *repeats = if is_repeat {
                repeats.saturating_add(1)
            } else {
                0
            };
            *last = pressure;
        }
    }

    pub fn is_saturated(&self, taxel: usize) -> bool {
        self.last[taxel].1 >= REPEATS
    }
}
