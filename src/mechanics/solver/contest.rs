//! Each solver by itself, for the benchmark that says whether it earns its place beside Clarabel.

use super::program::{Conditioning, solve};
use super::{Load, interior, ray_cast};
use crate::mechanics::Scene;
use crate::mechanics::model::Model;

/// Clarabel's default regularization, and a gap ten times as wide as its default, which gives
/// its default tolerance for feasibility. Our solvers reach more digits.
const REGULARIZATION: f64 = 1e-8;
const TOLERANCE: f64 = 1e-7;

/// How much of a scene's load its contacts balance, each with a newton. An answer is `None` if
/// its solver gives up.
pub struct CapacityProblem {
    model: Model,
    limits: Vec<f64>,
    load: Load,
}

impl CapacityProblem {
    pub fn new(scene: &Scene) -> Self {
        let model = Model::of_scene(scene, scene.cone);
        Self {
            limits: vec![1.0; scene.contacts.len()],
            load: Load::of_scene(&model, scene, &scene.motion),
            model,
        }
    }

    /// Wolfe's method alone. The scene has one body.
    pub fn by_wolfe(&self) -> Option<f64> {
        Some(ray_cast::cast_and_refine(&self.model, &self.limits, &self.load, false)?.size)
    }

    /// Wolfe's method, finished by Newton's. The scene has one body, and exact cones.
    pub fn by_newton(&self) -> Option<f64> {
        Some(ray_cast::cast_and_refine(&self.model, &self.limits, &self.load, true)?.size)
    }

    /// With a size that is `needed`, it stops once it knows on which side of that the answer is.
    pub fn by_interior_point(&self, needed: Option<f64>) -> Option<f64> {
        Some(interior::capacity(&self.model, &self.limits, &self.load, needed)?.size)
    }

    /// One solve, with none of the checks and second tries that the product adds.
    pub fn by_clarabel(&self) -> Option<f64> {
        let conditioning = Conditioning {
            body_scales: vec![1.0; self.model.frames.len()],
            regularization: REGULARIZATION,
            tolerance: TOLERANCE,
        };
        let iterate = solve(&self.model, &self.limits, &self.load, &conditioning);
        Some(iterate.ok()?.size)
    }
}
