//! Reduces an array of taxels to one patch.

use nalgebra::{Vector2, Vector3};

use crate::sensing::Taxel;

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
