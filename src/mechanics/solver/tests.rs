//! Each special solver against the general one.

use nalgebra::{Unit, Vector3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::Frame;
use crate::mechanics::{Body, Cone, Contact, Fit, Friction, Scene};

#[test]
fn the_ray_and_clarabel_agree_on_one_body() {
    let mut random = StdRng::seed_from_u64(0);
    let mut held = 0;
    for case in 0..300 {
        let mut draw = || Vector3::from_fn(|_, _| random.random_range(-1.0..1.0));
        let (contacts, limits): (Vec<_>, Vec<f64>) = (0..2 + case % 5)
            .map(|_| {
                let position: Vector3<f64> = draw();
                let traits = draw().abs();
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

/// A random pile, in which each body lies on the floor or on earlier ones.
fn pile(random: &mut StdRng, bodies: usize) -> Scene {
    let mut scene = Scene::spatial(Vec::new());
    for body in 0..bodies {
        let height = Vector3::z() * body as f64;
        scene
            .bodies
            .push(Body::new(random.random_range(0.1..10.0), height.into()));
        for _ in 0..6 {
            let [place, tilt] =
                [(); 2].map(|()| Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)));
            let mut contact = Contact::new(
                (height + place).into(),
                Unit::new_normalize(Vector3::z() + tilt * 0.5),
            );
            contact.friction =
                Friction::soft(random.random_range(0.3..1.0), (0.1 * tilt.z).max(0.0));
            contact.body = body;
            contact.against = random.random_range(0..=body).checked_sub(1);
            scene.contacts.push(contact);
        }
    }
    scene
}

#[test]
fn the_interior_point_method_and_clarabel_agree_on_assemblies() {
    let random = &mut StdRng::seed_from_u64(1);
    let mut held = 0;
    for case in 0..90 {
        let scene = pile(random, 2 + case % 7);
        let cone = Cone::new(3 + case % 8, [Fit::Inner, Fit::Outer, Fit::Exact][case % 3]).unwrap();
        let model = Model::of_scene(&scene, cone);
        let load = Load::of_scene(&model, &scene, &scene.motion);
        let limits: Vec<f64> = scene
            .contacts
            .iter()
            .map(|_| random.random_range(0.1..1.0))
            .collect();
        let size = |needed| {
            interior::capacity(&model, &limits, &load, needed)
                .unwrap()
                .size
        };
        let reference = conic::capacity(&model, &limits, &load).unwrap().size;
        assert!(
            (size(None) - reference).abs() <= 4e-5 * reference,
            "case {case}"
        );
        for needed in [0.5, 0.99, 1.01, 2.0].map(|share| share * reference) {
            assert_eq!(
                size(Some(needed)) > needed,
                reference > needed,
                "case {case}"
            );
        }
        held += usize::from(reference > 0.0);
    }
    assert!((20..85).contains(&held), "{held} held");
}
