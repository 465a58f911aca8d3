//! Finishes a ray cast through exact cones, on whose curved faces Wolfe's method gains only a
//! digit in ten steps.
//!
//! At the answer, each force is its own projection onto its limited cone after its power on the
//! twist is added, and the forces balance the load. This is a semismooth Newton method for those
//! equations. It needs a start near the answer, and may still fail.
//! With that start it is 7 to 10 times as fast as Clarabel; see `docs/benchmarks.md`.

use nalgebra::{Matrix6, Vector3, Vector4, Vector6};

use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Local, Model};

/// It converges in about five steps, or not at all.
const MAX_STEPS: usize = 12;
/// The Levenberg-Marquardt damping is the residual, within these limits. The least keeps six
/// digits in the linear solve.
const LEAST_DAMPING: f64 = 1e-9;
const MOST_DAMPING: f64 = 0.1;
/// The twist's norm weighs power against force. Of 0.3, 1 and 4, this fails least often on pinches.
const TWIST_NORM: f64 = 0.3;

/// A load's size, and the forces and twist that go with it.
pub struct Estimate {
    pub size: f64,
    /// Each as a share of its limit.
    pub shares: Vec<Local>,
    pub twist: Vec6,
}

/// The nearest point of the cone `|friction| <= normal <= 1`, and how it follows the target.
struct Projection {
    point: Vector4<f64>,
    /// The target's friction, as a unit vector.
    sliding: Vector3<f64>,
    /// Two orthonormal mixes of the normal and `sliding`, each with its eigenvalue of the Jacobian.
    radial: [([f64; 2], f64); 2],
    /// The eigenvalue for friction across `sliding`.
    across: f64,
}

impl Projection {
    fn new(target: Vector4<f64>) -> Self {
        let normal = target[0];
        let friction = target.fixed_rows::<3>(1);
        let radius = friction.norm();
        let sliding = friction.try_normalize(0.0).unwrap_or_else(Vector3::x);
        let middle = 0.5 * (normal + radius);
        let half = std::f64::consts::FRAC_1_SQRT_2;
        let upright = |normal, friction| [([1.0, 0.0], normal), ([0.0, 1.0], friction)];
        let (height, width, radial) = if radius <= normal.min(1.0) {
            (
                normal.min(1.0),
                radius,
                upright(f64::from(normal < 1.0), 1.0),
            )
        } else if middle <= 0.0 || middle >= 1.0 {
            let height = middle.clamp(0.0, 1.0);
            (height, height, upright(0.0, 0.0))
        } else {
            (middle, middle, [([half, half], 1.0), ([half, -half], 0.0)])
        };
        Self {
            point: Vector4::new(
                height,
                width * sliding.x,
                width * sliding.y,
                width * sliding.z,
            ),
            sliding,
            radial,
            across: if radius > 0.0 {
                width / radius
            } else {
                radial[1].1
            },
        }
    }

    /// Turns the Jacobian `J` into `J / (1 - J)`: how a force that is also part of its own target
    /// follows the rest.
    fn close_loop(&mut self, damping: f64) {
        let [(_, first), (_, second)] = &mut self.radial;
        for value in [first, second, &mut self.across] {
            *value /= 1.0 - *value + damping;
        }
    }

    /// The Jacobian times `vector`.
    fn apply(&self, vector: Vector4<f64>) -> Vector4<f64> {
        let along = self.sliding.dot(&vector.fixed_rows::<3>(1));
        let mut normal = 0.0;
        let mut sliding = -self.across * along;
        for ([up, out], value) in self.radial {
            let amount = value * (up * vector[0] + out * along);
            normal += up * amount;
            sliding += out * amount;
        }
        let friction = vector.fixed_rows::<3>(1) * self.across + self.sliding * sliding;
        Vector4::new(normal, friction.x, friction.y, friction.z)
    }
}

/// Improves `estimate` until its forces balance its size along the unit `ray`, and its twist shows
/// that no more is balanced, both within `tolerance` of that size.
pub fn refine(
    model: &Model,
    limits: &[f64],
    ray: Vec6,
    tolerance: f64,
    mut estimate: Estimate,
) -> Option<Estimate> {
    let mut projections = Vec::with_capacity(limits.len());
    let contacts = || {
        model
            .contacts
            .iter()
            .map(|contact| &contact.basis)
            .zip(limits)
    };
    estimate.twist = estimate.twist.unit() * TWIST_NORM;
    for _ in 0..MAX_STEPS {
        let mut net = Vec6::ZERO;
        let mut supply = 0.0;
        let mut residual = 0.0_f64;
        projections.clear();
        for ((basis, &limit), share) in contacts().zip(&estimate.shares) {
            let share = Vector4::from(*share);
            let power = Vector4::from(basis.powers(&estimate.twist));
            let projection = Projection::new(share + power);
            net += basis.wrench(&projection.point.into()) * limit;
            supply += limit * (power[0] + power.fixed_rows::<3>(1).norm()).max(0.0);
            residual = residual.max((projection.point - share).amax());
            projections.push(projection);
        }
        estimate.size = supply / estimate.twist.dot(&ray);
        let miss = (net - ray * estimate.size).norm();
        if miss <= tolerance * estimate.size {
            estimate.shares = projections
                .iter()
                .map(|projection| projection.point.into())
                .collect();
            return Some(estimate);
        }
        let damping = residual.max(miss).clamp(LEAST_DAMPING, MOST_DAMPING);
        projections
            .iter_mut()
            .for_each(|projection| projection.close_loop(damping));
        let mut stiffness = [Vec6::ZERO; 6];
        let mut net = Vec6::ZERO;
        for (((basis, &limit), share), projection) in
            contacts().zip(&mut estimate.shares).zip(&projections)
        {
            let before = Vector4::from(*share);
            *share = (projection.point + projection.apply(projection.point - before)).into();
            net += basis.wrench(share) * limit;
            for (axis, column) in stiffness.iter_mut().enumerate() {
                let power = Vector4::from(basis.0.map(|part| part.0[axis] * limit));
                *column += basis.wrench(&projection.apply(power).into());
            }
        }
        // The twist's step is across the ray, so a stiffness along it changes only the size.
        let along = Vector6::from(ray.0);
        let matrix = Matrix6::from(stiffness.map(|column| column.0)) + along * along.transpose();
        let factors = (matrix + Matrix6::identity() * damping).cholesky()?;
        let [to_net, to_ray] =
            [net, ray].map(|wrench| Vec6(factors.solve(&Vector6::from(wrench.0)).into()));
        let step = to_ray * (ray.dot(&to_net) / ray.dot(&to_ray)) - to_net;
        estimate.twist += step;
        for (((basis, _), share), projection) in
            contacts().zip(&mut estimate.shares).zip(&projections)
        {
            let change = projection.apply(basis.powers(&step).into());
            *share = (Vector4::from(*share) + change).into();
        }
    }
    None
}
