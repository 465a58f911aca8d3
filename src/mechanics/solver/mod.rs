//! The one question behind every load result: how much of a load can the contacts balance,
//! each within a finite limit? It always has an answer, with a proof for either side.

mod capacity;
mod conic;
mod load;
mod program;
mod ray_cast;
mod wolfe;

pub use capacity::{Capacity, Undecided};
pub use load::Load;
pub use wolfe::separation;

use super::model::{Model, scaled};

/// `limits` are finite and `load` is not zero.
pub fn load_capacity(model: &Model, limits: &[f64], load: &Load) -> Result<Capacity, Undecided> {
    let largest = limits.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let limits: Vec<f64> = limits.iter().map(|limit| limit / largest).collect();
    let direct = (model.frames.len() == 1)
        .then(|| ray_cast::capacity(model, &limits, load))
        .flatten();
    let found = direct.map_or_else(|| conic::capacity(model, &limits, load), Ok)?;
    Ok(Capacity {
        size: found.size * largest,
        forces: scaled(&found.forces, largest),
        ..found
    })
}

#[cfg(test)]
mod tests {
    use nalgebra::{Unit, Vector3};
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::mechanics::geometry::Vec6;
    use crate::mechanics::model::Frame;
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
            let ray = ray_cast::capacity(&model, &limits, &load).unwrap().size;
            let reference = conic::capacity(&model, &limits, &load).unwrap().size;
            assert!(
                (ray - reference).abs() <= 2e-5 * ray,
                "case {case}: {ray} is not {reference}"
            );
            held += usize::from(ray > 0.0);
        }
        assert!((100..290).contains(&held), "{held} held");
    }
}
