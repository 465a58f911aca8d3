//! Each of our solvers against Clarabel, on the work that it serves.

use grasp_monitor::internals::mechanics::CapacityProblem;
use grasp_monitor::nalgebra::Point3;
use grasp_monitor::{Body, Fit, Scene};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::timing::{geometric_mean, print_header, print_row, race};
use crate::{GRASPS, ROUNDS, name, scenes};

type Solver = fn(&CapacityProblem) -> Option<f64>;

/// The time of each of two solvers, which must agree.
fn contest(scene: &Scene, rounds: usize, ours: Solver, rival: Solver) -> [f64; 2] {
    let problem = CapacityProblem::new(scene);
    let [found, reference] = [ours, rival].map(|solver| solver(&problem).expect("it is solved"));
    assert!(
        (found / reference - 1.0).abs() < 1e-4,
        "{found} is not {reference}"
    );
    race(rounds, || ours(&problem), || rival(&problem))
}

fn grasps(sizes: &[(usize, bool)], fit: Fit, ours: Solver, rival: Solver) {
    let random = &mut StdRng::seed_from_u64(3);
    for &(contacts, soft) in sizes {
        let times = (0..GRASPS).map(|_| {
            let mut scene = scenes::firm_grasp(random, contacts, soft);
            scene.cone.fit = fit;
            scene.bodies.push(Body::new(1.0, Point3::origin()));
            contest(&scene, ROUNDS, ours, rival)
        });
        let cones = if fit == Fit::Exact {
            "exact"
        } else {
            "pyramids"
        };
        print_row(
            &format!("{}, {cones}", name(contacts, soft)),
            &times.collect::<Vec<_>>(),
        );
    }
}

pub fn print() {
    let (wolfe, newton) = (CapacityProblem::by_wolfe, CapacityProblem::by_newton);
    let clarabel = CapacityProblem::by_clarabel;
    let fingers = [(2, true), (4, false), (5, true), (16, false)];
    print_header("Wolfe's method: pyramids, and many exact cones", "Clarabel");
    grasps(&fingers, Fit::Inner, wolfe, clarabel);
    grasps(&[(32, false), (64, false)], Fit::Exact, wolfe, clarabel);
    print_header("Newton's method: up to 16 exact cones", "Clarabel");
    grasps(&fingers, Fit::Exact, newton, clarabel);
    print_header("The same against Wolfe's alone", "Wolfe");
    grasps(&fingers, Fit::Exact, newton, wolfe);
    assemblies();
}

/// `load_margin` is one whole solve. Each step of a bisection, which is most of the work on an
/// assembly, asks only whether a load is held.
fn assemblies() {
    let mut cases = Vec::new();
    for (name, mut scene) in [
        ("planar arch of 20", scenes::arch(20, true)),
        ("planar arch of 200", scenes::arch(200, true)),
        ("arch of 20", scenes::arch(20, false)),
        ("arch of 200", scenes::arch(200, false)),
        ("pallet of 27", scenes::pallet(3, 3)),
        ("pallet of 180", scenes::pallet(6, 5)),
    ] {
        scene.motion.linear_acceleration.x = 0.1;
        cases.push((format!("{name}, pyramids"), scene.clone()));
        if !scene.planar {
            scene.cone.fit = Fit::Exact;
            cases.push((format!("{name}, exact"), scene));
        }
    }
    let clarabel = CapacityProblem::by_clarabel;
    print_header("The interior-point method: a whole solve", "Clarabel");
    let ratios = cases.iter().map(|(name, scene)| {
        let whole = |problem: &CapacityProblem| problem.by_interior_point(None);
        print_row(name, &[contest(scene, 3, whole, clarabel)])
    });
    println!("geometric mean: {:.1}", geometric_mean(ratios));
    print_header("The same for a step of a bisection", "Clarabel");
    let ratios = cases.iter().map(|(name, scene)| {
        let problem = CapacityProblem::new(scene);
        let capacity = clarabel(&problem).expect("it is solved");
        let times = [0.01, 0.9, 1.1].map(|share| {
            let needed = share * capacity;
            let step = || problem.by_interior_point(Some(needed));
            assert_eq!(step().map(|size| size > needed), Some(share < 1.0));
            race(3, step, || clarabel(&problem))
        });
        print_row(name, &times)
    });
    println!("geometric mean: {:.1}", geometric_mean(ratios));
}
