//! The algebra of the second-order cone `x0 >= |(x1, x2, x3)|`, which an exact friction cone is.
//! The formulas are the usual ones for Nesterov-Todd scaling.

use nalgebra::Vector4;

/// A contact's force or its dual, with the normal part first.
pub type Vector = Vector4<f64>;

fn reflected(x: &Vector) -> Vector {
    Vector::new(x[0], -x[1], -x[2], -x[3])
}

/// `x0^2 - |(x1, x2, x3)|^2`, without cancellation near the cone's surface.
fn determinant(x: &Vector) -> f64 {
    let radius = (x[1] * x[1] + x[2] * x[2] + x[3] * x[3]).sqrt();
    (x[0] - radius) * (x[0] + radius)
}

/// The hyperbolic rotation that takes `(1, 0, 0, 0)` to `axis`, of determinant 1, applied to `x`.
fn rotated(axis: &Vector, x: &Vector) -> Vector {
    let along = axis.dot(x);
    let mut result = x + axis * ((along + x[0]) / (1.0 + axis[0]));
    result[0] = along;
    result
}

/// The Jordan product.
pub fn product(a: &Vector, b: &Vector) -> Vector {
    let mut result = a * b[0] + b * a[0];
    result[0] = a.dot(b);
    result
}

/// The `x` whose Jordan product with `divisor` is `value`.
pub fn quotient(value: &Vector, divisor: &Vector) -> Vector {
    let first = reflected(divisor).dot(value) / determinant(divisor);
    let mut result = (value - divisor * first) / divisor[0];
    result[0] = first;
    result
}

/// The inverse of the multiple of `step` that takes `x` out of the cone; negative if none does.
pub fn exit_rate(x: &Vector, step: &Vector) -> f64 {
    let size = determinant(x).sqrt();
    let seen = rotated(&(reflected(x) / size), step) / size;
    (seen[1] * seen[1] + seen[2] * seen[2] + seen[3] * seen[3]).sqrt() - seen[0]
}

/// The symmetric `W` with `W dual = W^-1 primal`.
#[derive(Clone, Copy, Default)]
pub struct Scaling {
    axis: Vector,
    factor: f64,
}

impl Scaling {
    pub fn new(primal: &Vector, dual: &Vector) -> Self {
        let primal_size = determinant(primal).sqrt();
        let dual_size = determinant(dual).sqrt();
        let primal = primal / primal_size;
        let dual = dual / dual_size;
        Self {
            axis: (primal + reflected(&dual)) / (2.0 + 2.0 * primal.dot(&dual)).sqrt(),
            factor: (primal_size / dual_size).sqrt(),
        }
    }

    pub fn apply(&self, x: &Vector) -> Vector {
        rotated(&self.axis, x) * self.factor
    }

    pub fn undo(&self, x: &Vector) -> Vector {
        rotated(&reflected(&self.axis), x) / self.factor
    }
}
