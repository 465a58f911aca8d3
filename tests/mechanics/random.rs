//! Seeded scenes, most of them degenerate on purpose.

use std::f64::consts::{PI, TAU};

use grasp_monitor::nalgebra::{Point3, Unit, Vector3, vector};
use grasp_monitor::{Body, Cone, Contact, Fit, Friction, Scene};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

/// Runs a property on `count` seeds, or on as many as `MECHANICS_SEEDS` says.
pub fn for_seeds(count: u64, property: impl Fn(&mut Dice) -> Result<(), String>) {
    let count = std::env::var("MECHANICS_SEEDS").map_or(count, |count| count.parse().unwrap());
    let fault = |seed| {
        property(&mut Dice(StdRng::seed_from_u64(seed)))
            .err()
            .map(|why| format!("seed {seed}: {why}"))
    };
    let faults: Vec<String> = (0..count).filter_map(fault).collect();
    assert!(
        faults.is_empty(),
        "{} of {count} failed:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
}

pub struct Dice(pub StdRng);

impl Dice {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())]
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub fn vector(&mut self, planar: bool) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| {
            if planar && axis == 2 {
                0.0
            } else {
                self.0.sample(StandardNormal)
            }
        })
    }

    fn lattice(&mut self, planar: bool) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| {
            if planar && axis == 2 {
                0.0
            } else {
                self.pick(&[-1.0, 0.0, 0.0, 1.0])
            }
        })
    }

    fn friction(&mut self) -> Friction {
        let mu = self.pick(&[0.0, 0.1, 0.3, 0.5, 0.5, 0.8, 1.0, 2.0]);
        let other = self.pick(&[mu, mu, mu, mu, 0.0, 0.4]);
        Friction {
            mu: [mu, other],
            torsion: self.pick(&[0.0, 0.0, 0.004, 0.02]),
        }
    }

    /// Positions in units of 40 mm, and normals.
    fn layout(&mut self, planar: bool) -> Vec<[Vector3<f64>; 2]> {
        let count = self.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 8]);
        let dimensions = if planar { 2 } else { 3 };
        let kind = self.pick(&[0, 0, 1, 1, 2, 3, 4]);
        let place = |index: usize| {
            let mut point = self.lattice(planar);
            let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
            let mut on_face = |axis: usize, side: f64| {
                point[axis] = -side;
                [point, Vector3::ith(axis, side)]
            };
            match kind {
                0 => {
                    let outwards = self.vector(planar).normalize();
                    [outwards, self.vector(planar) * 0.2 - outwards]
                }
                1 => on_face(index / 2 % dimensions, side),
                2 => on_face(dimensions - 1, 1.0),
                3 => on_face(0, side),
                _ => [vector![cos, sin, 0.0], vector![-cos, -sin, 0.0]],
            }
        };
        (0..count).map(place).collect()
    }

    fn empty_scene(&mut self) -> Scene {
        let mut scene = if self.chance(0.25) {
            Scene::planar(Vec::new())
        } else {
            Scene::spatial(Vec::new())
        };
        let edges = self.pick(&[3, 4, 5, 8, 8, 17]);
        let fit = self.pick(&[Fit::Inner, Fit::Inner, Fit::Outer, Fit::Exact]);
        scene.cone = Cone::new(edges, fit).unwrap();
        scene
    }

    fn set_limits(&mut self, scene: &mut Scene, typical: f64) {
        let kind = self.pick(&[0, 1, 2, 2, 3, 4]);
        for contact in &mut scene.contacts {
            let drawn = typical * self.between(0.2, 2.0);
            contact.max_force = match kind {
                0 => None,
                1 => Some(typical),
                2 => Some(drawn),
                3 => self.pick(&[None, Some(drawn)]),
                _ => self.pick(&[
                    None,
                    Some(0.0),
                    Some(drawn * 1e-3),
                    Some(drawn),
                    Some(drawn),
                    Some(drawn * 1e5),
                ]),
            };
            contact.tangent = Some(contact.tangents()[0]);
        }
    }

    /// One body on a ball, a box, a tray, between jaws or in a ring of fingers.
    pub fn grasp(&mut self) -> Scene {
        let mut scene = self.empty_scene();
        let planar = scene.planar;
        let shared = self.friction();
        let is_shared = self.chance(0.6);
        for [position, normal] in self.layout(planar) {
            let contact = Contact::new((position * 0.04).into(), Unit::new_normalize(normal));
            scene.contacts.push(contact.with_friction(if is_shared {
                shared
            } else {
                self.friction()
            }));
        }
        self.set_limits(&mut scene, 20.0);
        let offsets = [
            Vector3::zeros(),
            self.lattice(planar) * 0.02,
            self.vector(planar) * 0.01,
        ];
        let mut body = Body::new(self.between(0.05, 1.0), self.pick(&offsets).into());
        if self.chance(0.3) {
            body.load.force = self.vector(planar);
            body.load.torque.z = self.between(-0.05, 0.05);
        }
        scene.bodies.push(body);
        scene
    }

    /// An arch or a leaning stack, whose blocks may differ a thousandfold in mass.
    pub fn assembly(&mut self) -> Scene {
        let mut scene = self.empty_scene();
        scene.gravity = vector![self.pick(&[0.0, 0.0, 0.7]), -9.81, 0.0];
        let blocks = self.pick(&[2, 3, 5, 8]);
        let is_arch = self.chance(0.5);
        let friction = self.friction();
        let half_width = self.between(0.04, 0.25);
        let lean = self.between(0.0, 0.1);
        let spread = self.pick(&[0.1, 0.1, 7.0]);
        let along = |share: f64| match (is_arch, (PI * share / blocks as f64).sin_cos()) {
            (true, (sin, cos)) => (vector![cos, sin, 0.0], vector![-sin, cos, 0.0]),
            (false, _) => (vector![lean * share, 0.3 * share, 0.0], Vector3::y()),
        };
        for block in 0..blocks {
            let mass = self.between(-spread, 0.0).exp();
            scene
                .bodies
                .push(Body::new(mass, along(block as f64 + 0.5).0.into()));
        }
        let depths: &[f64] = if scene.planar || self.chance(0.2) {
            &[0.0]
        } else {
            &[-0.1, 0.1]
        };
        for joint in 0..blocks + usize::from(is_arch) {
            let (middle, onwards) = along(joint as f64);
            for (side, depth) in [-1.0, 1.0]
                .into_iter()
                .flat_map(|side| depths.iter().map(move |depth| (side, *depth)))
            {
                let position = middle
                    + onwards.cross(&Vector3::z()) * (side * half_width)
                    + Vector3::z() * depth;
                let normal = Unit::new_normalize(if joint < blocks { onwards } else { -onwards });
                let mut contact =
                    Contact::new(Point3::from(position), normal).with_friction(friction);
                contact.body = joint.min(blocks - 1);
                contact.against = (0 < joint && joint < blocks).then(|| joint - 1);
                scene.contacts.push(contact);
            }
        }
        self.set_limits(&mut scene, 30.0);
        scene
    }

    pub fn scene(&mut self) -> Scene {
        if self.chance(0.25) {
            self.assembly()
        } else {
            self.grasp()
        }
    }
}
