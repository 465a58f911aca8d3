//! A search for counterexamples: random robots run random programs, and what the monitor says is
//! compared with what happened. See docs/search.md.

mod case;
mod command;
mod judge;
mod report;
#[path = "../scenarios/rig.rs"]
#[allow(dead_code, reason = "the search needs only a part")]
mod rig;
mod run;
mod search;
mod self_checks;
mod shrink;
mod signals;
#[path = "../simulator/mod.rs"]
mod simulator;
mod world;

use std::{env, process};

use clap::Parser;

use command::Arguments;

#[test]
fn a_seeded_slice_has_no_counterexample() {
    assert!(Arguments::parse_from(["1", "60", "--stories", "1"]).execute());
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
