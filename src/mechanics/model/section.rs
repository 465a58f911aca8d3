//! The cross-section of a friction cone, with each axis in units of its own coefficient.
//! It is the unit ball, or the double pyramid on a regular polygon inside that ball.

use std::f64::consts::{PI, TAU};

use super::{Cone, Fit};

/// Up to this many edges, trying each is quicker than computing the angle.
const FEW_EDGES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// The polygon's corners; empty for the ball.
    ring: Vec<[f64; 2]>,
}

impl Section {
    /// A planar cone uses one axis only, on which the ball is exact.
    pub fn new(cone: Cone, planar: bool) -> Self {
        let is_ball = planar || cone.fit == Fit::Exact;
        Self {
            ring: if is_ball {
                Vec::new()
            } else {
                cone.ring().collect()
            },
        }
    }

    pub fn is_ball(&self) -> bool {
        self.ring.is_empty()
    }

    /// The point furthest along `pull`, and how far that is.
    #[inline]
    pub fn furthest(&self, pull: [f64; 3]) -> ([f64; 3], f64) {
        let [x, y, z] = pull;
        if self.is_ball() {
            let norm = (x * x + y * y + z * z).sqrt();
            let scale = if norm > 1e-150 { 1.0 / norm } else { 0.0 };
            return ([x * scale, y * scale, z * scale], norm);
        }
        let edges = self.ring.len();
        let candidates = if edges <= FEW_EDGES {
            &self.ring[..]
        } else {
            let nearest = (y.atan2(x) / TAU + 1.0) * edges as f64 + 0.5;
            std::slice::from_ref(&self.ring[nearest as usize % edges])
        };
        let (mut best, mut furthest) = (0, f64::NEG_INFINITY);
        for (index, [cos, sin]) in candidates.iter().enumerate() {
            let along = x * cos + y * sin;
            if along > furthest {
                (best, furthest) = (index, along);
            }
        }
        let [cos, sin] = candidates[best];
        if z.abs() > furthest {
            ([0.0, 0.0, z.signum()], z.abs())
        } else {
            ([cos, sin, 0.0], furthest)
        }
    }

    /// The rows `g` of `g . u <= 1` that bound the section's shadow on the `used` axes.
    /// `None` if that is round.
    pub fn faces(&self, used: [bool; 3]) -> Option<Vec<[f64; 3]>> {
        if self.is_ball() && used.iter().filter(|&&used| used).count() > 1 {
            return None;
        }
        let ends = |axis: usize| {
            let end = |sign: f64| {
                let mut face = [0.0; 3];
                face[axis] = sign;
                face[axis] /= self.furthest(face).1;
                face
            };
            vec![end(1.0), end(-1.0)]
        };
        let sides = match used {
            [true, true, _] => {
                let half_step = PI / self.ring.len() as f64;
                let tangent = half_step.tan();
                let side = |&[cos, sin]: &[f64; 2]| [cos - sin * tangent, sin + cos * tangent, 0.0];
                self.ring.iter().map(side).collect()
            }
            [true, false, _] => ends(0),
            [false, true, _] => ends(1),
            [false, false, _] => vec![[0.0; 3]],
        };
        let poles: &[f64] = if used[2] { &[1.0, -1.0] } else { &[0.0] };
        let faces = poles
            .iter()
            .flat_map(|&z| sides.iter().map(move |&[x, y, _]| [x, y, z]));
        Some(faces.collect())
    }
}

/// The least normal force that admits `friction`, given a section's `faces`.
pub fn gauge(faces: Option<&[[f64; 3]]>, [x, y, z]: [f64; 3]) -> f64 {
    match faces {
        Some(faces) => faces
            .iter()
            .map(|g| g[0] * x + g[1] * y + g[2] * z)
            .fold(0.0, f64::max),
        None => (x * x + y * y + z * z).sqrt(),
    }
}
