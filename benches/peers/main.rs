//! The mechanics against Qhull and Clarabel, on the same inputs in the same run. Name some of
//! `epsilon`, `cycles`, `reuse`, `solvers` and `assemblies` to run only those.

mod hull;
mod reuse;
mod scenes;
mod solvers;
mod timing;

use std::hint::black_box;

use grasp_monitor::{Cone, LiveAnalyzer, Scene, analyze, epsilon};
use rand::SeedableRng;
use rand::rngs::StdRng;

use timing::{geometric_mean, print_header, print_row, race, seconds};

const GRASPS: usize = 15;
const ROUNDS: usize = 5;
const CYCLES: usize = 100;
const SIZES: [(usize, bool); 6] = [
    (2, true),
    (3, false),
    (4, false),
    (5, true),
    (8, false),
    (16, false),
];

fn name(contacts: usize, soft: bool) -> String {
    format!("{contacts}x8{}", if soft { " soft" } else { "" })
}

/// Our time and Qhull's, for a grasp on which the two must agree.
fn race_epsilon(scene: &Scene) -> Option<[f64; 2]> {
    let wrenches = hull::edge_wrenches(&scene.contacts);
    let (ours, theirs) = (
        epsilon(scene).expect("the scene is valid"),
        hull::epsilon(&wrenches)?,
    );
    assert!(
        (ours.lower - theirs).abs() < 1e-6,
        "{ours:?} is not Qhull's {theirs}"
    );
    Some(race(
        ROUNDS,
        || epsilon(black_box(scene)),
        || hull::epsilon(black_box(&wrenches)),
    ))
}

fn print_ties(kind: &str, grasps: impl Iterator<Item = Scene>) {
    let shares = grasps.filter_map(|scene| hull::near_share(&hull::edge_wrenches(&scene.contacts)));
    let share = 100.0 * geometric_mean(shares.collect::<Vec<_>>().into_iter());
    println!("{kind} grasps: {share:.1}% of the facets are within a tenth of the nearest");
}

/// How many times faster we are on random grasps, and on symmetric ones.
fn cold_epsilon() -> [f64; 2] {
    let random = &mut StdRng::seed_from_u64(1);
    print_header("Cold epsilon of random closure grasps", "Qhull");
    let ratios = SIZES.map(|(contacts, soft)| {
        let grasps = (0..GRASPS).map(|_| scenes::random_grasp(random, contacts, soft));
        let times: Vec<_> = grasps.filter_map(|scene| race_epsilon(&scene)).collect();
        if times.len() < GRASPS {
            println!(
                "Qhull failed on {} of the next row's grasps, which are left out",
                GRASPS - times.len()
            );
        }
        print_row(&name(contacts, soft), &times)
    });
    print_header("Cold epsilon of symmetric grasps", "Qhull");
    let mut symmetric = Vec::new();
    for (name, scene) in scenes::symmetric_grasps() {
        match race_epsilon(&scene) {
            Some(times) => symmetric.push(print_row(name, &[times])),
            None => println!("{name:<20}Qhull fails"),
        }
    }
    let symmetric_grasps = scenes::symmetric_grasps().into_iter();
    print_ties("symmetric", symmetric_grasps.map(|(_, scene)| scene));
    let random_grasps = SIZES.into_iter().cycle().take(GRASPS * SIZES.len());
    print_ties(
        "random",
        random_grasps.map(|(contacts, soft)| scenes::random_grasp(random, contacts, soft)),
    );
    [
        geometric_mean(ratios.into_iter()),
        geometric_mean(symmetric.into_iter()),
    ]
}

/// The mean time of a cycle, and Qhull's for epsilon on every twentieth cycle's contacts.
fn race_cycles(cycles: &[scenes::Cycle]) -> [f64; 2] {
    let samples: Vec<_> = cycles
        .iter()
        .step_by(20)
        .map(|cycle| hull::edge_wrenches(&cycle.contacts))
        .collect();
    let monitor = || {
        let mut analyzer = LiveAnalyzer::default();
        for cycle in cycles {
            let analysis = analyzer.grasp(&cycle.contacts, &[cycle.load], Cone::default());
            assert!(
                black_box(analysis).holds,
                "a grasp that is not held would be too easy"
            );
        }
    };
    let [ours, theirs] = race(3, monitor, || {
        samples
            .iter()
            .map(|wrenches| hull::epsilon(wrenches))
            .collect::<Vec<_>>()
    });
    [ours / cycles.len() as f64, theirs / samples.len() as f64]
}

fn whole_analysis() -> f64 {
    let random = &mut StdRng::seed_from_u64(2);
    print_header(
        "The whole analysis of moving random grasps, against Qhull's epsilon alone",
        "Qhull",
    );
    let ratios =
        [(4, false), (4, true), (2, true), (3, false), (8, false)].map(|(contacts, soft)| {
            let race = |_| {
                let grasp = scenes::firm_grasp(random, contacts, soft);
                race_cycles(&scenes::moving(random, grasp, 0.5, CYCLES))
            };
            print_row(
                &name(contacts, soft),
                &(0..GRASPS).map(race).collect::<Vec<_>>(),
            )
        });
    print_header(
        "The same for symmetric grasps, from no load to half of what they can carry",
        "Qhull",
    );
    for (name, grasp) in scenes::symmetric_grasps()
        .into_iter()
        .filter(|(_, grasp)| grasp.contacts.len() <= 5)
    {
        let race = |share| race_cycles(&scenes::moving(random, grasp.clone(), share, CYCLES));
        print_row(name, &[0.0, 0.1, 0.5].map(race));
    }
    ratios[0]
}

fn arches() -> f64 {
    println!(
        "\nEvery result for an arch\n{:<20}  20 blocks ms  200 blocks ms    ratio",
        ""
    );
    let ratios = [("in the plane", true), ("in space", false)].map(|(name, planar)| {
        let [small, large] = [20, 200].map(|blocks| scenes::arch(blocks, planar));
        let solve = |scene: &Scene| {
            let analysis = analyze(scene).expect("the scene is valid");
            assert!(
                analysis
                    .friction_factor
                    .is_some_and(|factor| factor.converged && factor.upper < 1.0)
            );
        };
        let [small, large] = race(3, || solve(&small), || solve(&large)).map(|time| time * 1e3);
        println!("{name:<20}{small:>14.1}{large:>15.1}{:>9.1}", large / small);
        large / small
    });
    ratios[0].max(ratios[1])
}

/// Every result for a pallet, and the cycles of a small one on a swaying support.
fn pallets() {
    let mut large = scenes::pallet(10, 7);
    large.motion.linear_acceleration.x = 1.5;
    let mut factor = None;
    let time = seconds(|| factor = analyze(&large).expect("the scene is valid").friction_factor);
    let factor = factor.expect("it is decided");
    println!(
        "\npallet of {} boxes and {} contacts: friction factor {:.4} to {:.4} in {time:.1} s",
        large.bodies.len(),
        large.contacts.len(),
        factor.lower,
        factor.upper
    );
    let (mut small, mut analyzer) = (scenes::pallet(3, 3), LiveAnalyzer::default());
    let mut cycle = |index: usize| {
        small.motion.linear_acceleration.x = 1.0 + 0.05 * (index as f64).sin();
        1e3 * seconds(|| assert!(analyzer.assembly(&small).holds))
    };
    let times: Vec<f64> = (0..CYCLES).map(&mut cycle).collect();
    println!(
        "live pallet of {} boxes and {} contacts: {:.1} ms a cycle, and {:.1} at worst",
        small.bodies.len(),
        small.contacts.len(),
        times.iter().sum::<f64>() / CYCLES as f64,
        times.iter().copied().fold(0.0, f64::max)
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, unoptimized and without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let is_wanted = |part: &str| arguments.len() == 1 || arguments.iter().any(|name| name == part);
    if is_wanted("epsilon") {
        let [random, symmetric] = cold_epsilon();
        println!(
            "epsilon: {random:.0} x Qhull on random grasps, and {symmetric:.0} x on symmetric ones"
        );
    }
    if is_wanted("cycles") {
        println!(
            "moving 4x8 grasp: {:.3} of Qhull's time",
            1.0 / whole_analysis()
        );
    }
    if is_wanted("reuse") {
        reuse::print();
    }
    if is_wanted("solvers") {
        solvers::print();
    }
    if is_wanted("assemblies") {
        println!("arch: 200 blocks take {:.1} x as long as 20", arches());
        pallets();
    }
}
