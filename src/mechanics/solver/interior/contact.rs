//! One contact's share of the interior-point method: its force, strictly inside its cone and
//! limit, and the multipliers that keep it there.

use nalgebra::{Matrix4, RowVector4};

use super::lorentz::{Scaling, Vector, exit_rate, product, quotient};
use crate::mechanics::model::{ScaledContact, Section};

/// An inequality `normal . force <= bound`: the limit, or a face of a pyramid.
struct Face {
    normal: Vector,
    slack: f64,
    dual: f64,
    slack_step: f64,
    dual_step: f64,
    /// The dual's step if the force stood still.
    drift: f64,
}

/// The same for an exact cone, whose slack is the force itself.
#[derive(Default)]
struct RoundCone {
    dual: Vector,
    dual_step: Vector,
    drift: Vector,
    scaling: Scaling,
}

pub struct ContactState {
    pub force: Vector,
    step: Vector,
    faces: Vec<Face>,
    cone: Option<RoundCone>,
    /// `C` such that `C C'` is the inverse of the barrier's Hessian.
    pub compliance: Matrix4<f64>,
    /// The force's step is `C C'` times this plus the power of the twists' step.
    drive: Vector,
}

impl ContactState {
    /// At half of its limit, with the product of each slack and its dual at 1.
    pub fn new(section: &Section, contact: &ScaledContact, limit: f64) -> Self {
        let half = 0.5 * limit;
        let face = |normal| Face {
            normal,
            slack: half,
            dual: 1.0 / half,
            slack_step: 0.0,
            dual_step: 0.0,
            drift: 0.0,
        };
        let sides = section.faces(contact.basis.used());
        let normals = sides
            .iter()
            .flatten()
            .map(|&[x, y, z]| Vector::new(-1.0, x, y, z));
        Self {
            force: Vector::x() * half,
            step: Vector::zeros(),
            faces: normals.chain([Vector::x()]).map(face).collect(),
            cone: sides.is_none().then(|| RoundCone {
                dual: Vector::x() * (1.0 / half),
                ..RoundCone::default()
            }),
            compliance: Matrix4::zeros(),
            drive: Vector::zeros(),
        }
    }

    pub fn constraints(&self) -> usize {
        self.faces.len() + usize::from(self.cone.is_some())
    }

    /// The sum of each slack times its dual, after these shares of the primal and the dual step.
    pub fn gap_after(&self, [primal, dual]: [f64; 2]) -> f64 {
        let flat = self.faces.iter().map(|face| {
            (face.slack + primal * face.slack_step) * (face.dual + dual * face.dual_step)
        });
        let round = self.cone.iter().map(|cone| {
            (self.force + self.step * primal).dot(&(cone.dual + cone.dual_step * dual))
        });
        flat.chain(round).sum()
    }

    /// Starts an iteration. The Hessian is a sum of squares whose weights span twenty decades, so
    /// it is never formed: each is rotated into its factors `U' D U` (Gentleman's method).
    pub fn linearize(&mut self) {
        let mut diagonal = [0.0_f64; 4];
        let mut upper = Matrix4::<f64>::identity();
        let mut add_square = |mut weight: f64, row: Vector| {
            let mut row: RowVector4<f64> = row.transpose();
            for part in 0..4 {
                let entry = row[part];
                let before = diagonal[part];
                let after = before + weight * entry * entry;
                if entry == 0.0 || after == 0.0 {
                    continue;
                }
                let keep = before / after;
                let take = weight * entry / after;
                for later in part + 1..4 {
                    let old = upper[(part, later)];
                    upper[(part, later)] = keep * old + take * row[later];
                    row[later] -= entry * old;
                }
                diagonal[part] = after;
                weight *= keep;
            }
        };
        if let Some(cone) = &mut self.cone {
            cone.scaling = Scaling::new(&self.force, &cone.dual);
            cone.dual_step = Vector::zeros();
            (0..4).for_each(|part| add_square(1.0, cone.scaling.undo(&Vector::ith(part, 1.0))));
        }
        for face in &mut self.faces {
            face.dual_step = 0.0;
            add_square(face.dual / face.slack, face.normal);
        }
        for (part, weight) in diagonal.into_iter().enumerate() {
            // A part that the contact lacks has no weight, and stays at zero.
            let scale = if weight > 0.0 {
                1.0 / weight.sqrt()
            } else {
                0.0
            };
            let mut column = Vector::ith(part, scale);
            for row in (0..part).rev() {
                column[row] = -(row + 1..=part)
                    .map(|later| upper[(row, later)] * column[later])
                    .sum::<f64>();
            }
            self.compliance.set_column(part, &column);
        }
    }

    /// Aims each slack times its dual at `target`, less the product of their last steps, as
    /// Mehrotra's corrector does. `power` is that of the twists. Returns the step if they stood
    /// still.
    pub fn aim(&mut self, target: f64, power: Vector) -> Vector {
        self.drive = power;
        for face in &mut self.faces {
            let aimed = (target - face.slack_step * face.dual_step) / face.slack;
            face.drift = aimed - face.dual;
            self.drive -= face.normal * aimed;
        }
        if let Some(cone) = &mut self.cone {
            let scaling = cone.scaling;
            let correction = product(&scaling.undo(&self.step), &scaling.apply(&cone.dual_step));
            let aimed = scaling.undo(&quotient(
                &(Vector::x() * target - correction),
                &scaling.apply(&cone.dual),
            ));
            cone.drift = aimed - cone.dual;
            self.drive += aimed;
        }
        self.compliance * self.compliance.tr_mul(&self.drive)
    }

    /// Finds the steps, given the power of the twists' step. Returns the inverses of the shares of
    /// the primal and of the dual step that reach a boundary.
    pub fn respond(&mut self, power: Vector) -> [f64; 2] {
        self.step = self.compliance * self.compliance.tr_mul(&(self.drive + power));
        let mut primal = 0.0_f64;
        let mut dual = 0.0_f64;
        for face in &mut self.faces {
            face.slack_step = -face.normal.dot(&self.step);
            let rate = -face.slack_step / face.slack;
            face.dual_step = face.drift + face.dual * rate;
            primal = primal.max(rate);
            dual = dual.max(-face.dual_step / face.dual);
        }
        if let Some(cone) = &mut self.cone {
            cone.dual_step = cone.drift - cone.scaling.undo(&cone.scaling.undo(&self.step));
            primal = primal.max(exit_rate(&self.force, &self.step));
            dual = dual.max(exit_rate(&cone.dual, &cone.dual_step));
        }
        [primal, dual]
    }

    pub fn advance(&mut self, [primal, dual]: [f64; 2]) {
        self.force += self.step * primal;
        for face in &mut self.faces {
            face.slack += face.slack_step * primal;
            face.dual += face.dual_step * dual;
        }
        if let Some(cone) = &mut self.cone {
            cone.dual += cone.dual_step * dual;
        }
    }
}
