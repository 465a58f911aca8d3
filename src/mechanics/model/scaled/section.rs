//! The cross-section of a friction cone, with each axis in units of its own coefficient.
//! It is the unit ball, or the double pyramid on a regular polygon inside that ball.

use std::f64::consts::PI;

use crate::mechanics::geometry::Lanes;
use crate::mechanics::model::{Cone, Fit};

/// The square of a smaller pull has lost its digits to underflow.
const LEAST_PULL: f64 = 1e-150;

#[derive(Clone, Debug, Default, PartialEq)]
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

    /// The corners of the double pyramid.
    #[cfg(feature = "python")]
    pub fn corners(&self) -> impl Iterator<Item = [f64; 3]> {
        let ring = self.ring.iter().map(|&[cos, sin]| [cos, sin, 0.0]);
        ring.chain([[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]])
    }

    /// The point furthest along `pull`, and how far that is.
    pub fn furthest(&self, pull: [f64; 3]) -> ([f64; 3], f64) {
        let (point, along) = self.furthest_of_four(pull.map(Lanes::splat));
        (point.map(|lanes| lanes.0[0]), along.0[0])
    }

    /// The same for a pull in each lane.
    #[inline(always)]
    pub fn furthest_of_four(&self, [x, y, z]: [Lanes; 3]) -> ([Lanes; 3], Lanes) {
        let zero = Lanes::ZERO;
        let one = Lanes::splat(1.0);
        if self.is_ball() {
            let norm = (x * x + y * y + z * z).sqrt();
            let scale = norm.if_above(Lanes::splat(LEAST_PULL), one / norm, zero);
            return ([x * scale, y * scale, z * scale], norm);
        }
        // The polygon is its own mirror image in y and, if it has an even number of edges, in x.
        let edges = self.ring.len();
        let (x_sign, last) = if edges.is_multiple_of(2) {
            (x, edges / 4)
        } else {
            (one, edges / 2)
        };
        let folded_x = x.flipped_by(x_sign);
        let folded_y = y.abs();
        let mut best_x = one;
        let mut best_y = zero;
        let mut furthest = folded_x;
        for &[cos, sin] in &self.ring[1..=last] {
            let along = folded_x * cos + folded_y * sin;
            best_x = along.if_above(furthest, Lanes::splat(cos), best_x);
            best_y = along.if_above(furthest, Lanes::splat(sin), best_y);
            furthest = along.if_above(furthest, along, furthest);
        }
        let pole = z.abs();
        let point = [
            pole.if_above(furthest, zero, best_x.flipped_by(x_sign)),
            pole.if_above(furthest, zero, best_y.flipped_by(y)),
            pole.if_above(furthest, one.flipped_by(z), zero),
        ];
        (point, pole.if_above(furthest, pole, furthest))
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
