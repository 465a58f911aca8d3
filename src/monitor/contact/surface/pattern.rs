//! Pressure that moves from taxel to taxel, which needs no shear and no friction value.
//!
//! A stuck pad's pattern only grows, shrinks and tilts. A regression takes those out, and what its
//! own error does not explain is the object's surface moving over the pad.

use nalgebra::{Matrix4, Vector4};

use crate::sensing::{PAD_RADIUS, SIGNIFICANT, Taxel, smoothing};

/// Seconds over which motion on a pad is looked for: a slide of 3 mm/s then passes a quarter of a
/// uSkin taxel.
pub const REFERENCE_TIME: f64 = 0.25;
/// The share of the squeeze that must have moved: three times the most in simulated safe holds.
const SLIDING_SHARE: f64 = 0.02;
/// The share that casts doubt on a grip. People's steady holds pass it 1% of the time.
const CREEPING_SHARE: f64 = 0.013;
/// The share of that under which a creep has ended. A texture's pattern waxes and wanes as it passes.
const CREEP_ENDS: f64 = 0.3;
/// Taxels differ in gain, so the fit misses this share of a tilt or a growth. It missed
/// less nine times in ten, as people's fingers rocked on a uSkin pad.
const MISFIT: f64 = 0.25;
/// The share by which a squeeze changes before it reshapes the patch. Real pads sag by up to this.
const RESHAPING: f64 = 0.2;
/// The regression has four terms, and needs twice as many taxels.
const LEAST_TAXELS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Motion {
    #[default]
    Still,
    Creeps,
    Slides,
}

#[derive(Default)]
pub struct Pattern {
    /// Each taxel's recent pressure, and for how many seconds it has been followed.
    reference: Vec<(f64, f64)>,
    is_moving: bool,
    /// Seconds for which it has slid since it was last still.
    slid_for: f64,
}

impl Pattern {
    /// Takes each taxel with its filtered pressure.
    pub fn motion(
        &mut self,
        taxels: &[(&Taxel, f64)],
        min_force: f64,
        noise: f64,
        interval: f64,
    ) -> Motion {
        let squeeze: f64 = taxels.iter().map(|(_, pressure)| pressure).sum();
        let before: f64 = self.reference.iter().map(|(pressure, _)| pressure).sum();
        // A change of squeeze reshapes the patch, so the comparison starts again.
        let is_reshaped = (squeeze - before).abs() > RESHAPING * before;
        self.reference.resize(taxels.len(), (0.0, 0.0));
        for ((taxel, pressure), reference) in taxels.iter().zip(&mut self.reference) {
            if is_reshaped || taxel.is_saturated {
                *reference = (*pressure, 0.0);
            }
        }
        let rows = taxels.iter().zip(&self.reference);
        let rows = rows.filter(|(_, (old, age))| *old > min_force && *age >= REFERENCE_TIME);
        // A taxel stiffens as more of it touches, so a tilt changes little at the patch's rim. With
        // an area that grows as the depth does, the stiffness is the root of the force.
        let rows = rows.map(|((taxel, new), (old, _))| {
            let (place, stiffness) = (taxel.place / PAD_RADIUS, old.sqrt());
            let terms = Vector4::new(stiffness, 1.0, place.x, place.y) * stiffness;
            (terms, *old, *new)
        });
        let count = rows.clone().count();
        let (mut normal, mut moments) = (Matrix4::identity() * 1e-9, Vector4::zeros());
        for (terms, _, new) in rows.clone() {
            normal += terms * terms.transpose();
            moments += terms * new;
        }
        let fit = normal.cholesky().map(|factors| factors.solve(&moments));
        let shifts = rows
            .clone()
            .map(|(_, old, new)| (new - old * squeeze / before).abs());
        let shifted = shifts.sum::<f64>() / 2.0;
        let unexplained = rows.map(|(terms, old, new)| {
            let fitted = fit.map_or(new, |fit| terms.dot(&fit).max(0.0));
            let tilt = fit.map_or(0.0, |fit| terms.z * fit.z + terms.w * fit.w);
            let growth = old * (squeeze / before - 1.0);
            (new - fitted).abs() - MISFIT * (tilt + growth).abs()
        });
        // What one taxel loses another gains, so the sum counts it twice.
        let moved = unexplained.sum::<f64>() / 2.0;

        let weight = smoothing(interval, REFERENCE_TIME);
        for ((old, age), (_, new)) in self.reference.iter_mut().zip(taxels) {
            *old += (new - *old) * weight;
            *age += interval;
        }
        let by_noise = SIGNIFICANT * noise * (count as f64).sqrt() / 2.0;
        let creep = if self.is_moving {
            CREEP_ENDS * CREEPING_SHARE
        } else {
            CREEPING_SHARE
        };
        let creep = by_noise.hypot(creep * squeeze);
        let slide = SLIDING_SHARE * squeeze + by_noise;
        let is_readable = count >= LEAST_TAXELS;
        // An edge that crosses the pad looks like a tilt, so a slide goes on while that much shifts.
        let may_slide_on = self.slid_for > REFERENCE_TIME && (count == 0 || shifted > slide);
        let motion = if is_readable && moved > slide {
            Motion::Slides
        } else if may_slide_on || (is_readable && moved > creep) {
            Motion::Creeps
        } else {
            Motion::Still
        };
        self.is_moving = motion != Motion::Still;
        self.slid_for += interval * f64::from(motion == Motion::Slides);
        self.slid_for *= f64::from(self.is_moving);
        motion
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Vector2, Vector3};

    use super::*;

    /// Whether a rest and then 0.3 s of `pressure(x, y, t)` on a 4 by 4 array ever count as moved.
    fn moves(pressure: impl Fn(f64, f64, f64) -> f64) -> bool {
        let taxels = (0..16).map(|index| Taxel {
            place: Vector2::new(index % 4, index / 4).map(|line| (f64::from(line) - 1.5) * 0.005),
            force: Vector3::zeros(),
            is_saturated: false,
        });
        let (taxels, mut pattern): (Vec<_>, _) = (taxels.collect(), Pattern::default());
        (-30..30).any(|step| {
            let t = f64::from(step.max(0)) / 100.0;
            let pressed = taxels.iter().map(|taxel| {
                let place = taxel.place * 200.0;
                (taxel, pressure(place.x, place.y, t))
            });
            pattern.motion(&pressed.collect::<Vec<_>>(), 0.05, 0.003, 0.01) == Motion::Slides
        })
    }

    fn ridged(x: f64, y: f64) -> f64 {
        1.0 + 0.4 * (2.0 * x + y).sin()
    }

    #[test]
    fn a_surface_that_slides_or_turns_moves_the_pattern() {
        assert!(moves(|x, y, t| ridged(x + 2.0 * t, y)));
        assert!(moves(|x, y, t| ridged(x + t * y, y - t * x)));
    }

    #[test]
    fn a_tilt_and_a_changing_squeeze_do_not() {
        assert!(!moves(|x, y, t| ridged(x, y) + t * x));
        assert!(!moves(|x, y, t| ridged(x, y) * (1.0 + 3.0 * t) + t));
    }

    #[test]
    fn a_round_finger_that_rocks_does_not() {
        let depth = |x: f64, y: f64| 1.0 - 0.15 * (x * x + y * y);
        assert!(!moves(|x, y, t| (depth(x, y) + t * x).max(0.0).powi(2)));
    }

    #[test]
    fn a_tilt_on_taxels_of_unlike_gain_does_not() {
        let gain = |x: f64, y: f64| 1.0 + 0.25 * (5.0 * x + 7.0 * y).sin();
        assert!(!moves(|x, y, t| gain(x, y) * (1.0 + 2.0 * t * x)));
    }
}
