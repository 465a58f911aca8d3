//! The one question behind every load result: how much of a load can the contacts balance,
//! each within a finite limit? It always has an answer, with a proof for either side.

use super::geometry::{Vec6, cast};
use super::model::{Link, Local, Model, scaled};
use super::{Motion, Scene, conic};

/// Round cones that squeeze along their very edges come ever closer to loads that they never
/// hold, and seem to reach the square root of the rounding.
const ROUND_FLOOR: f64 = 5e-7;

/// No solver could prove an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Undecided;

/// The wrench on each body, as a direction and a size.
#[derive(Clone, Debug)]
pub struct Load {
    /// Their norms sum to 1, unless `size` is 0.
    pub directions: Vec<Vec6>,
    pub size: f64,
    /// The share of the load that may be left unbalanced.
    pub blur: f64,
}

impl Load {
    /// A load of which `noise` newtons may be rounding.
    pub fn new(model: &Model, wrenches: Vec<Vec6>, noise: f64) -> Self {
        let size: f64 = wrenches.iter().map(Vec6::careful_norm).sum();
        if size <= (4.0 * noise).max(f64::MIN_POSITIVE) {
            return Self {
                directions: vec![Vec6::ZERO; wrenches.len()],
                size: 0.0,
                blur: 0.0,
            };
        }
        let directions = wrenches
            .into_iter()
            .map(|wrench| wrench * (1.0 / size))
            .collect();
        Self {
            directions,
            size,
            blur: model.precision() + noise / size,
        }
    }

    /// The load on a scene's bodies under `motion`.
    pub fn of_scene(model: &Model, scene: &Scene, motion: &Motion) -> Self {
        let wrenches = scene.bodies.iter().zip(&model.frames).map(|(body, frame)| {
            let total = frame.scale(&body.total_load(&scene.gravity, motion), &body.com);
            // Weight that inertia or an outside force cancels leaves only rounding.
            let weight = body.mass * scene.gravity.amax();
            if total.careful_norm() <= 1e-14 * weight {
                Vec6::ZERO
            } else {
                total
            }
        });
        Self::new(model, wrenches.collect(), 0.0)
    }

    /// The power that balancing a newton of the load puts into `twists`.
    pub fn demand(&self, twists: &[Vec6]) -> f64 {
        -self
            .directions
            .iter()
            .zip(twists)
            .map(|(load, twist)| load.dot(twist))
            .sum::<f64>()
    }
}

#[derive(Clone, Debug)]
pub struct Reach {
    /// The largest size of load that is balanced; 0 if no squeeze helps.
    pub size: f64,
    /// The forces that balance it; empty if it is 0.
    pub forces: Vec<Local>,
    /// For each body, a direction in which the contacts can give no more.
    /// The bodies give way along the opposite.
    pub twists: Vec<Vec6>,
    /// What a sparse solve cost, in rough nanoseconds.
    pub work: f64,
}

/// `limits` are finite and `load` is not zero.
pub fn reach(model: &Model, limits: &[f64], load: &Load) -> Result<Reach, Undecided> {
    let largest = limits.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let limits: Vec<f64> = limits.iter().map(|limit| limit / largest).collect();
    let direct = (model.frames.len() == 1)
        .then(|| by_ray(model, &limits, load))
        .flatten();
    let reach = direct.map_or_else(|| conic::reach(model, &limits, load), Ok)?;
    Ok(Reach {
        size: reach.size * largest,
        forces: scaled(&reach.forces, largest),
        ..reach
    })
}

/// A reach below this, with limits of at most 1, is none.
pub fn floor(model: &Model, limits: &[f64]) -> f64 {
    let least = limits
        .iter()
        .copied()
        .filter(|&limit| limit > 0.0)
        .fold(1.0, f64::min);
    let floor = 10.0 * model.precision() * least.max(1e-3);
    if model.is_round() {
        floor.max(ROUND_FLOOR).max(4.0 * model.rounding().sqrt())
    } else {
        floor
    }
}

fn by_ray(model: &Model, limits: &[f64], load: &Load) -> Option<Reach> {
    let support = |direction: &Vec6| model.sum_support(limits, direction);
    let (ray, size) = (-load.directions[0], model.sum_size(limits));
    let hit = cast(support, ray, size, load.blur, floor(model, limits))?;
    let force = |(link, limit): (&Link, &f64)| {
        let mut force = [0.0; 4];
        for (direction, weight) in &hit.mix {
            let (edge, power) = model.best_edge(link.basis.powers(direction));
            if power > 0.0 {
                force = std::array::from_fn(|part| force[part] + edge[part] * weight * limit);
            }
        }
        force
    };
    let forces = match hit.distance > 0.0 {
        true => model.links.iter().zip(limits).map(force).collect(),
        false => Vec::new(),
    };
    Some(Reach {
        size: hit.distance,
        forces,
        twists: vec![hit.normal],
        work: 0.0,
    })
}

#[cfg(test)]
mod tests {
    use nalgebra::{Unit, Vector3};
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::mechanics::frame::Frame;
    use crate::mechanics::{Cone, Contact, Fit, Friction};

    #[test]
    fn the_ray_and_clarabel_agree_on_one_body() {
        let mut random = StdRng::seed_from_u64(0);
        let mut held = 0;
        for case in 0..300 {
            let mut draw = || Vector3::from_fn(|_, _| random.random_range(-1.0..1.0));
            let (contacts, limits): (Vec<_>, Vec<f64>) = (0..2 + case % 5)
                .map(|_| {
                    let (position, traits): (Vector3<f64>, _) = (draw(), draw().abs());
                    let friction = Friction::soft(traits.x, (traits.y - 0.5).max(0.0));
                    let normal = Unit::new_normalize(draw() * 0.3 - position);
                    (
                        Contact::new(position.into(), normal).with_friction(friction),
                        0.1 + 0.9 * traits.z,
                    )
                })
                .unzip();
            let cone = Cone::new(
                3 + case % 20,
                [Fit::Inner, Fit::Outer, Fit::Exact][case % 3],
            )
            .unwrap();
            let model = Model::grasp(&contacts, false, cone, Frame::of_contacts(&contacts));
            let wrench = Vec6(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
            let load = Load::new(&model, vec![wrench], 0.0);
            let ray = by_ray(&model, &limits, &load).unwrap().size;
            let reference = conic::reach(&model, &limits, &load).unwrap().size;
            assert!(
                (ray - reference).abs() <= 2e-5 * ray,
                "case {case}: {ray} is not {reference}"
            );
            held += usize::from(ray > 0.0);
        }
        assert!((100..290).contains(&held), "{held} held");
    }
}
