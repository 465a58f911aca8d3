//! The object's mass and its centre, by least squares of the load against gravity and acceleration.
//!
//! With `s` the load of one kilogram, a free object gives the force `m s` and the torque `m c x s`.
//! A load counts as a weight once it has travelled with the hand, which a pull on a plug never does.

use nalgebra::{Matrix3, Point3, Vector3};

use crate::mechanics::Wrench;
use crate::sensing::{NOTABLE_CHANGE, Support};

/// Metres. A plug, a snag or a pad's own shear gives less: a mains plug's pins are 19 mm long.
pub const FREE_TRAVEL: f64 = 0.02;

/// The normal equations of one span in which the load was one object's weight.
#[derive(Clone, Copy, Default)]
struct Fit {
    start: Vector3<f64>,
    /// Integrals over time of `s . s`, `s . force`, `|s|^2 I - s s'` and `s x torque`.
    squares: f64,
    products: f64,
    arms: Matrix3<f64>,
    moments: Vector3<f64>,
}

#[derive(Default)]
pub struct MassFit {
    present: Fit,
    /// The last one that travelled.
    travelled: Option<Fit>,
}

impl MassFit {
    /// `load` is about the origin and acts near `center`. `error` is its force's, in newtons.
    pub fn update(
        &mut self,
        load: &Wrench,
        error: f64,
        support: &Support,
        center: &Point3<f64>,
        position: Vector3<f64>,
        interval: f64,
    ) {
        let per_kilogram = support.load(1.0, center).force;
        let fit = &mut self.present;
        let mass = fit.products / fit.squares;
        let unexplained = (load.force - per_kilogram * mass).norm();
        // What the fit does not explain is the surroundings pushing.
        if fit.squares == 0.0 || unexplained > error + NOTABLE_CHANGE * load.force.norm() {
            *fit = Fit {
                start: position,
                ..Fit::default()
            };
        }
        let square = per_kilogram.norm_squared();
        fit.squares += square * interval;
        fit.products += per_kilogram.dot(&load.force) * interval;
        fit.arms +=
            (Matrix3::identity() * square - per_kilogram * per_kilogram.transpose()) * interval;
        fit.moments += per_kilogram.cross(&load.torque) * interval;
        let is_the_same = self
            .travelled
            .is_some_and(|known| known.start == fit.start && known.squares <= fit.squares);
        if fit.products > 0.0 && (is_the_same || (position - fit.start).norm() >= FREE_TRAVEL) {
            self.travelled = Some(*fit);
        }
    }

    pub fn mass(&self) -> Option<f64> {
        self.travelled.map(|fit| fit.products / fit.squares)
    }
}
