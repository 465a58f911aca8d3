//! The counts of a search.

use std::collections::BTreeMap;

use clap::ValueEnum;

use crate::judge::finding::Kind;
use crate::search::Verdict;

/// How many failing picks of each kind are named.
const MOST_NUMBERS: usize = 15;

/// One row for each group of picks that `group` names.
fn failures(
    title: &str,
    verdicts: &[Verdict],
    kinds: &[Kind],
    group: impl Fn(&Verdict, Option<Kind>) -> Vec<String>,
) -> String {
    let mut rows: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for verdict in verdicts {
        let failed = kinds
            .iter()
            .map(|kind| verdict.failure(*kind).map(|_| Some(*kind)));
        for (column, kind) in [Some(None)].into_iter().chain(failed).enumerate() {
            for name in kind.map(|kind| group(verdict, kind)).unwrap_or_default() {
                rows.entry(name).or_insert(vec![0; kinds.len() + 1])[column] += 1;
            }
        }
    }
    let heads: String = kinds.iter().map(|kind| format!("{kind:>13}")).collect();
    let mut table = format!("{title:34}{:>6}{heads}\n", "picks");
    for (name, counts) in rows {
        let cell = |count: &usize| {
            if *count == 0 {
                format!("{:>13}", ".")
            } else {
                format!("{count:13}")
            }
        };
        let cells: String = counts[1..].iter().map(cell).collect();
        table += &format!("{name:34}{:6}{cells}\n", counts[0]);
    }
    table + "\n"
}

fn sensor_set(verdict: &Verdict, _: Option<Kind>) -> Vec<String> {
    let robot = &verdict.case.robot;
    let wrist = if robot.sensors.wrist { " + wrist" } else { "" };
    let jaws = match (robot.sensors.joint, robot.locks) {
        (false, _) => "no joint",
        (true, false) => "free jaws",
        (true, true) => "locking jaws",
    };
    vec![format!(
        "{}{wrist}, {jaws}",
        robot.sensors.fingertips_name()
    )]
}

/// The step in which a failure came, or without one all the steps of the pick.
fn steps(verdict: &Verdict, kind: Option<Kind>) -> Vec<String> {
    let steps = &verdict.case.steps;
    let mut names: Vec<_> = match kind.and_then(|kind| verdict.failure(kind)) {
        Some(finding) => vec![steps[verdict.step_at(finding.time)].action.name()],
        None => steps.iter().map(|step| step.action.name()).collect(),
    };
    names.sort();
    names.dedup();
    names
}

fn excuses(verdicts: &[Verdict]) -> String {
    let mut counts = BTreeMap::new();
    for finding in verdicts.iter().flat_map(|verdict| &verdict.findings) {
        if let Some(excuse) = finding.excuse {
            *counts.entry((excuse, finding.kind)).or_insert(0) += 1;
        }
    }
    let mut table = String::from("Excused as unknowable\n");
    for ((excuse, kind), count) in counts {
        table += &format!("{count:6} {kind:13} {excuse:?}: {}\n", excuse.meaning());
    }
    table + "\n"
}

fn totals(verdicts: &[Verdict], kinds: &[Kind]) -> String {
    let mut table = String::new();
    for kind in kinds {
        let failed = verdicts
            .iter()
            .filter(|verdict| verdict.failure(*kind).is_some());
        let count = failed.clone().count();
        let percent = 100.0 * count as f64 / verdicts.len() as f64;
        let numbers: String = failed
            .take(MOST_NUMBERS)
            .map(|verdict| format!(" {}", verdict.number))
            .collect();
        let first = if count == 0 { "" } else { "  first:" };
        table += &format!("{kind:13}{count:6} {percent:6.2}%{first}{numbers}\n");
    }
    let right = verdicts.iter().filter(|verdict| verdict.is_right()).count();
    table + &format!("{right} of {} picks have no failure\n", verdicts.len())
}

pub fn all(verdicts: &[Verdict], has_invariants: bool) -> String {
    let mut kinds = Kind::value_variants().to_vec();
    kinds.retain(|kind| has_invariants || !kind.is_invariant());
    // A second run's times are not those of the first.
    let outcomes: Vec<_> = kinds
        .iter()
        .copied()
        .filter(|kind| !kind.is_invariant())
        .collect();
    let tables = [
        failures("Sensors", verdicts, &kinds, sensor_set),
        failures("Step", verdicts, &outcomes, steps),
        excuses(verdicts),
        totals(verdicts, &kinds),
    ];
    tables.concat()
}
