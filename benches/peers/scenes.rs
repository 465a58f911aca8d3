//! The benchmark's inputs.

use std::f64::consts::{PI, TAU};

use grasp_monitor::nalgebra::{Point3, Unit, Vector3, point, vector};
use grasp_monitor::{Body, Contact, Friction, Scene, Wrench, epsilon};
use rand::Rng;
use rand::rngs::StdRng;
use rand_distr::StandardNormal;

const RADIUS: f64 = 0.04;
const TORSION: f64 = 0.004;

fn gaussian(random: &mut StdRng) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.sample(StandardNormal))
}

fn finger(outwards: Vector3<f64>, tilt: Vector3<f64>, mu: f64, soft: bool) -> Contact {
    let outwards = outwards.normalize();
    let friction = Friction::soft(mu, if soft { TORSION } else { 0.0 });
    Contact::new(
        (outwards * RADIUS).into(),
        Unit::new_normalize(tilt - outwards),
    )
    .with_friction(friction)
}

/// Fingers anywhere on a bumpy ball, drawn again until they have closure.
pub fn random_grasp(random: &mut StdRng, contacts: usize, soft: bool) -> Scene {
    loop {
        let mut draw = |_| {
            finger(
                gaussian(random),
                gaussian(random) * 0.15,
                random.random_range(0.4..0.8),
                soft,
            )
        };
        let scene = Scene::spatial((0..contacts).map(&mut draw).collect());
        if epsilon(&scene).expect("the scene is valid").lower > 1e-3 {
            return scene;
        }
    }
}

pub fn symmetric_grasps() -> Vec<(&'static str, Scene)> {
    let grasp = |directions: Vec<Vector3<f64>>, soft| {
        Scene::spatial(
            directions
                .into_iter()
                .map(|outwards| finger(outwards, Vector3::zeros(), 0.5, soft))
                .collect(),
        )
    };
    let ring = |count: u32| {
        let angles = (0..count).map(|index| TAU * f64::from(index) / f64::from(count));
        angles
            .map(|angle| vector![angle.cos(), angle.sin(), 0.0])
            .collect()
    };
    let corners = || {
        (0..8)
            .map(|bits| Vector3::from_fn(|axis, _| if bits >> axis & 1 == 1 { 1.0 } else { -1.0 }))
    };
    let faces = (0..6).map(|face| Vector3::ith(face % 3, if face < 3 { 1.0 } else { -1.0 }));
    vec![
        ("2x8 soft, opposed", grasp(ring(2), true)),
        ("3x8 ring", grasp(ring(3), false)),
        ("4x8 ring", grasp(ring(4), false)),
        (
            "4x8 tetrahedron",
            grasp(
                corners().filter(|corner| corner.product() > 0.0).collect(),
                false,
            ),
        ),
        ("5x8 soft ring", grasp(ring(5), true)),
        ("6x8 cube faces", grasp(faces.collect(), false)),
        ("8x8 cube corners", grasp(corners().collect(), false)),
    ]
}

/// What the node sees on one cycle.
pub struct Cycle {
    pub contacts: Vec<Contact>,
    pub load: Wrench,
}

/// A random grasp that is not on the verge of losing closure as it drifts.
pub fn firm_grasp(random: &mut StdRng, contacts: usize, soft: bool) -> Scene {
    let is_firm = |scene: &Scene| epsilon(scene).expect("the scene is valid").lower > 0.03;
    std::iter::repeat_with(|| random_grasp(random, contacts, soft))
        .find(is_firm)
        .expect("the draws never end")
}

/// Cycles of a held grasp on which everything drifts and is noisy. Each contact is limited to its
/// present force, and the load is about a `share` of what would break the grasp.
pub fn moving(random: &mut StdRng, mut scene: Scene, share: f64, cycles: usize) -> Vec<Cycle> {
    for contact in &mut scene.contacts {
        contact.max_force = Some(random.random_range(9.5..10.5));
        contact.tangent = Some(contact.tangents()[0]);
    }
    scene
        .bodies
        .push(Body::new(1.0, (gaussian(random) * 0.005).into()));
    let margin = grasp_monitor::analyze(&scene)
        .expect("the scene is valid")
        .load_margin
        .expect("it is decided");
    let weight = Wrench {
        force: scene.gravity * (share * margin),
        ..Wrench::default()
    };
    let weight = weight.moved(&scene.bodies[0].com, &Point3::origin());
    let cycle = |_| {
        for contact in &mut scene.contacts {
            contact.position += gaussian(random) * 2e-5;
            contact.normal = Unit::new_normalize(*contact.normal + gaussian(random) * 1e-3);
        }
        let mut contacts = scene.contacts.clone();
        for contact in &mut contacts {
            contact.max_force = contact
                .max_force
                .map(|force| force + 0.05 * gaussian(random).x);
        }
        let noise = Wrench {
            force: gaussian(random) * 0.05,
            torque: gaussian(random) * 1e-3,
        };
        Cycle {
            contacts,
            load: weight + noise,
        }
    };
    (0..cycles).map(cycle).collect()
}

/// Cycles at 100 Hz on fixed contacts, each of whose forces sways by 5% in a phase of its own.
pub fn swaying(first: &Cycle, cycles: usize) -> Vec<Cycle> {
    let cycle = |index: usize| {
        let mut contacts = first.contacts.clone();
        for (finger, contact) in contacts.iter_mut().enumerate() {
            let sway = 1.0 + 0.05 * (0.03 * index as f64 + finger as f64).sin();
            contact.max_force = contact.max_force.map(|force| force * sway);
        }
        let load = first.load;
        Cycle { contacts, load }
    };
    (0..cycles).map(cycle).collect()
}

/// A semicircular arch of 100 kg, 1 m in radius, with a contact at each corner of each joint.
pub fn arch(blocks: usize, planar: bool) -> Scene {
    let mut scene = if planar {
        Scene::planar(Vec::new())
    } else {
        Scene::spatial(Vec::new())
    };
    scene.gravity = vector![0.0, -9.81, 0.0];
    let step = PI / blocks as f64;
    for block in 0..blocks {
        let (sin, cos) = (step * (block as f64 + 0.5)).sin_cos();
        scene
            .bodies
            .push(Body::new(100.0 / blocks as f64, point![cos, sin, 0.0]));
    }
    let depths: &[f64] = if planar { &[0.0] } else { &[-0.1, 0.1] };
    for joint in 0..=blocks {
        let (sin, cos) = (step * joint as f64).sin_cos();
        let onwards = Unit::new_normalize(vector![-sin, cos, 0.0]);
        for (radius, &depth) in [0.9, 1.1]
            .into_iter()
            .flat_map(|r| depths.iter().map(move |d| (r, d)))
        {
            let normal = if joint < blocks { onwards } else { -onwards };
            let mut contact = Contact::new(point![radius * cos, radius * sin, depth], normal);
            contact.friction = Friction::point(0.7);
            contact.body = joint.min(blocks - 1);
            contact.against = (0 < joint && joint < blocks).then(|| joint - 1);
            scene.contacts.push(contact);
        }
    }
    scene
}

/// Boxes of 1 kg in layers of `side` by `side`, with a contact at each corner of each overlap. Every
/// other layer is moved by half a box both ways, which ties the stack together.
pub fn pallet(side: usize, layers: usize) -> Scene {
    const WIDTH: f64 = 0.2;
    let mut scene = Scene::spatial(Vec::new());
    let mut below: Vec<(Option<usize>, [[f64; 2]; 2])> = vec![(None, [[f64::MIN, f64::MAX]; 2])];
    for layer in 0..layers {
        // The boxes at the edge of a moved layer are cut to size.
        let shift = 0.5 * (layer % 2) as f64;
        let wall = |index: usize| match index {
            0 => 0.0,
            _ => WIDTH * (index as f64 + shift).min(side as f64),
        };
        let floor = 0.1 * layer as f64;
        let mut level = Vec::new();
        for index in 0..side * side {
            let spans = [index % side, index / side].map(|at| [wall(at), wall(at + 1)]);
            let [x, y] = spans.map(|[from, to]| 0.5 * (from + to));
            let body = scene.bodies.len();
            scene
                .bodies
                .push(Body::new(1.0, point![x, y, floor + 0.05]));
            for (support, under) in &below {
                let [xs, ys] = [0, 1].map(|axis| {
                    [
                        spans[axis][0].max(under[axis][0]),
                        spans[axis][1].min(under[axis][1]),
                    ]
                });
                for corner in (0..4).filter(|_| xs[0] < xs[1] && ys[0] < ys[1]) {
                    let mut contact = Contact::new(
                        point![xs[corner % 2], ys[corner / 2], floor],
                        Vector3::z_axis(),
                    );
                    contact.friction = Friction::point(0.5);
                    contact.body = body;
                    contact.against = *support;
                    scene.contacts.push(contact);
                }
            }
            level.push((Some(body), spans));
        }
        below = level;
    }
    scene
}
