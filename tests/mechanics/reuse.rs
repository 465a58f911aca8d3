//! The node's results, carried over from earlier cycles or found in a hurry, against cold ones.

use std::cell::Cell;

use grasp_monitor::internals::mechanics::node_analyzer;
use grasp_monitor::nalgebra::Unit;
use grasp_monitor::{LiveAnalysis, LiveAnalyzer, Scene, Wrench};

use crate::live::{load_at_origin, spatial_grasp};
use crate::random::{Dice, for_seeds};
use crate::verify::ensure;

fn check(found: &LiveAnalysis, cold: &LiveAnalysis) -> Result<(), String> {
    let verdicts = |result: &LiveAnalysis| (result.force_closure, result.holds, result.undecided);
    ensure!(verdicts(found) == verdicts(cold), "the verdicts differ");
    let loads = |result: &LiveAnalysis| [result.load_margin, result.required_force];
    ensure!(loads(found) == loads(cold), "the load results differ");
    let bounds = |result: &LiveAnalysis| {
        [
            [result.epsilon, result.epsilon_upper],
            [result.disturbance_margin, result.disturbance_upper],
        ]
    };
    let is_under = |low: f64, high: f64| low <= high * (1.0 + 1e-7) + 2e-6;
    for (ours, theirs) in bounds(found).into_iter().zip(bounds(cold)) {
        ensure!(
            is_under(ours[0], theirs[1]) && is_under(theirs[0], ours[1]),
            "{ours:?} and {theirs:?} have nothing in common"
        );
        ensure!(
            found.work_limited || is_under(0.99 * theirs[0], ours[0]),
            "{ours:?} is too far under {theirs:?}"
        );
    }
    Ok(())
}

/// Changes by about these shares of the geometry, of the limits and of the load.
fn disturb(scene: &mut Scene, dice: &mut Dice, [drift, sway, push]: [f64; 3]) {
    for contact in &mut scene.contacts {
        contact.position += dice.vector(false) * (0.04 * drift);
        contact.normal = Unit::new_normalize(*contact.normal + dice.vector(false) * drift);
        let factor = (sway * dice.between(-1.5, 0.5)).exp();
        contact.max_force = contact.max_force.map(|limit| limit * factor);
    }
    let body = &mut scene.bodies[0];
    body.load.force += dice.vector(false) * (push * 9.81 * body.mass);
}

#[test]
fn every_reused_or_hurried_result_agrees_with_a_cold_one() {
    let with_margin = Cell::new(0);
    for_seeds(120, |dice| {
        let mut scene = spatial_grasp(dice);
        scene.bodies[0].mass *= 0.1;
        let changes = [(); 3].map(|()| dice.pick(&[0.0, 0.0, 1e-5, 1e-3, 3e-3, 0.03]));
        let mut analyzer = node_analyzer(false);
        for cycle in 0..12 {
            let is_jolted = dice.chance(0.05);
            disturb(&mut scene, dice, if is_jolted { [0.2; 3] } else { changes });
            let load = load_at_origin(&scene);
            let loads = [load * 0.9, load, Wrench::default()];
            let judge =
                |analyzer: &mut LiveAnalyzer| analyzer.grasp(&scene.contacts, &loads, scene.cone);
            let cold = judge(&mut LiveAnalyzer::default());
            check(&judge(&mut analyzer), &cold).map_err(|why| format!("cycle {cycle}: {why}"))?;
            let hurried = judge(&mut node_analyzer(true));
            // It may give up on a grasp that only just lacks closure, and the monitor then drops it.
            if !hurried.undecided || cold.force_closure {
                check(&hurried, &cold).map_err(|why| format!("cycle {cycle}, hurried: {why}"))?;
            }
            with_margin.set(with_margin.get() + u32::from(cold.disturbance_margin > 1e-3));
        }
        Ok(())
    });
    assert!(with_margin.get() > 300, "{with_margin:?} had a margin");
}
