//! A search for counterexamples: random robots run random programs, and what the monitor says is
//! compared with what happened. See docs/search.md.

mod command;
mod judge;
mod report;
#[path = "../rig/mod.rs"]
mod rig;
mod run;
mod search;
mod self_checks;
mod shrink;
#[path = "../simulator/mod.rs"]
mod simulator;
mod suction;

use std::{env, process};

use clap::Parser;

use case::Case;
use command::Arguments;
use judge::finding::Kind;
use search::{Verdict, on_all_cores};
use simulator::{case, signals, world};

/// The monitor still fails some picks. Each ceiling is about three standard deviations of this
/// slice above the share that docs/benchmarks.md gives.
#[test]
fn a_seeded_slice_fails_no_more_often_than_the_long_search() {
    let verdicts = on_all_cores(0..300, |number| {
        Verdict::of(number, Case::draw(1, number), true)
    });
    for (kind, ceiling) in [
        (Kind::Panic, 0),
        (Kind::WrongStable, 3),
        (Kind::FalseLoss, 6),
        (Kind::MissedDrop, 6),
        (Kind::FalseAlarm, 6),
        (Kind::NotStable, 7),
        (Kind::ExtraSensor, 6),
        (Kind::BadSample, 8),
        (Kind::Variation, 7),
    ] {
        let failed = verdicts
            .iter()
            .filter(|verdict| verdict.failure(kind).is_some());
        let numbers: Vec<_> = failed.map(|verdict| verdict.number).collect();
        assert!(numbers.len() <= ceiling, "{kind} in picks {numbers:?}");
    }
}

#[test]
fn the_counterexamples_of_earlier_searches_stay_mended() {
    use Kind::{FalseLoss, MissedDrop, WrongStable};
    let picks = [
        (6002, 378, WrongStable, "a knock after a tightening"),
        (6002, 1184, WrongStable, "a knock as a descent ends"),
        (6002, 1442, WrongStable, "it stays on its table"),
        (6002, 1706, WrongStable, "a knock before it is weighed"),
        (6002, 151, FalseLoss, "jaws open before fingers show it"),
        (6002, 811, FalseLoss, "a wrist shows a put-down late"),
        (6002, 2066, FalseLoss, "a handover under a slow wrist"),
        (6002, 2724, FalseLoss, "a put-down under slow fingers"),
        (6002, 2014, FalseLoss, "a lift after most was poured"),
        (6003, 1257, FalseLoss, "a slow closing on a soft object"),
        (6003, 2500, FalseLoss, "a rise brakes at nearly 1 g"),
        (6002, 890, MissedDrop, "free jaws run shut in a descent"),
        (7001, 406, MissedDrop, "a slide just after a pour"),
        (7001, 2631, MissedDrop, "a lift just after the jaws stall"),
        (7001, 7969, MissedDrop, "a knock just after a descent"),
        (7001, 19120, MissedDrop, "a drop from a turned hand"),
        (7001, 19774, MissedDrop, "a drop between slow poses"),
        (7001, 2429, FalseLoss, "fingers open just after a landing"),
        (7001, 5754, FalseLoss, "a move after most was poured"),
        (7001, 6113, FalseLoss, "a slow command comes late"),
        (7001, 16484, WrongStable, "a sliding pattern wanes"),
        (7001, 20429, WrongStable, "mismatched pads meet"),
        (8341, 3202, WrongStable, "a knock under slow poses"),
        (8341, 17634, WrongStable, "an overload shrinks as it leaves"),
        (8457, 1405, FalseLoss, "a slow wrist's one sample of a jerk"),
        (8457, 7661, FalseLoss, "a person lifts it from the fingers"),
        (8457, 6315, FalseLoss, "an opening just after a handover"),
        (8457, 1638, FalseLoss, "one pad shows an opening first"),
        (8457, 4312, FalseLoss, "limp jaws follow a taper in"),
        (8457, 18323, MissedDrop, "jaws stall before their command"),
        (8457, 5147, MissedDrop, "a lift pulls only briefly"),
        (8457, 5340, MissedDrop, "a light object is overfilled"),
        (7001, 10006, MissedDrop, "a drop while a rise brakes"),
        (8457, 16702, WrongStable, "an edge crosses the pad"),
        (
            8563,
            15730,
            WrongStable,
            "a snatch dies away in the average",
        ),
        (9113, 959, FalseLoss, "the motor eases after a handover"),
        (9113, 6066, FalseLoss, "a slope from a light closing"),
        (9113, 582, MissedDrop, "a slide just after a descent"),
        (
            9113,
            7184,
            MissedDrop,
            "the load fades just before the touch",
        ),
    ];
    on_all_cores(picks.into_iter(), |(seed, number, kind, story)| {
        let verdict = Verdict::of(number, Case::draw(seed, number), false);
        assert!(verdict.failure(kind).is_none(), "{kind}: {story}");
    });
}

/// The test harness takes the command line for itself, so the arguments come one to a line.
#[test]
#[ignore = "scripts/search runs it"]
fn command_line() {
    if let Ok(lines) = env::var("SEARCH_ARGUMENTS") {
        let is_right = Arguments::parse_from(lines.lines()).execute();
        process::exit(i32::from(!is_right));
    }
}
