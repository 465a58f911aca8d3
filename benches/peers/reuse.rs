//! The node's analysis of a held grasp, which goes on from cycle to cycle, against a cold one.

use grasp_monitor::internals::mechanics::node_analyzer;
use grasp_monitor::{Cone, LiveAnalysis, LiveAnalyzer};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::scenes::{self, Cycle};
use crate::timing::{race, seconds};

const CYCLES: usize = 500;
/// Half a second, in which a power grasp's bounds close in.
const SETTLING: usize = 50;
/// A cold analysis is slow, so it is timed on one cycle in this many.
const SAMPLING: usize = 50;

fn judge(analyzer: &mut LiveAnalyzer, cycle: &Cycle) -> LiveAnalysis {
    analyzer.grasp(&cycle.contacts, &[cycle.load], Cone::default())
}

fn gap(analysis: &LiveAnalysis) -> f64 {
    100.0 * (1.0 - analysis.disturbance_margin / analysis.disturbance_upper)
}

fn print_row(name: &str, cycles: &[Cycle]) {
    let follow = || {
        let analyzer = &mut node_analyzer(false);
        let gaps = cycles.iter().map(|cycle| gap(&judge(analyzer, cycle)));
        gaps.collect::<Vec<_>>().split_off(SETTLING)
    };
    let samples = || cycles.iter().step_by(SAMPLING);
    let start_anew =
        || samples().for_each(|cycle| drop(judge(&mut LiveAnalyzer::default(), cycle)));
    let [warm, cold] = race(2, follow, start_anew);
    let warm = 1e6 * warm / cycles.len() as f64;
    let cold = 1e6 * cold / samples().count() as f64;
    let gaps = follow();
    let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
    let widest = gaps.into_iter().fold(0.0, f64::max);
    let hurry = |cycle| judge(&mut node_analyzer(true), cycle);
    let hurried = samples().map(|cycle| 1e6 * seconds(|| hurry(cycle)));
    let hurried_gap = samples().map(|cycle| gap(&hurry(cycle)));
    println!(
        "{name:<28}{warm:>9.0}{cold:>9.0}{:>7.1}{mean:>10.1}%{widest:>7.1}%{:>21.0}{:>7.0}%",
        cold / warm,
        hurried.fold(0.0, f64::max),
        hurried_gap.fold(0.0, f64::max),
    );
}

pub fn print() {
    println!(
        "\nThe node's analysis, and the gap of disturbance_margin\n{:<28}  \
         node us  cold us  ratio   mean gap  widest   hurried us at most  widest",
        ""
    );
    let random = &mut StdRng::seed_from_u64(4);
    let mut grasps: Vec<_> = scenes::symmetric_grasps()
        .into_iter()
        .filter(|(_, grasp)| grasp.contacts.len() <= 5)
        .map(|(name, grasp)| (name.to_string(), grasp))
        .collect();
    for (contacts, soft) in [(4, false), (5, true), (12, false), (32, false), (64, false)] {
        let name = format!("{} random", crate::name(contacts, soft));
        grasps.push((name, scenes::firm_grasp(random, contacts, soft)));
    }
    for (name, grasp) in grasps {
        let noisy = scenes::moving(random, grasp, 0.2, CYCLES);
        print_row(
            &format!("{name}, swaying"),
            &scenes::swaying(&noisy[0], CYCLES),
        );
        print_row(&format!("{name}, noisy"), &noisy);
    }
}
