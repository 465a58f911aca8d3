//! Judges many picks, on all cores.

use std::sync::Mutex;
use std::thread;

use crate::case::Case;
use crate::judge::finding::{Finding, Kind};
use crate::judge::invariants::Change;
use crate::judge::outcomes;
use crate::report::calibration::Calibration;
use crate::run::Run;

/// What is kept of one pick.
pub struct Verdict {
    pub number: u64,
    pub case: Case,
    pub findings: Vec<Finding>,
    pub calibration: Calibration,
    step_starts: Vec<f64>,
}

impl Verdict {
    pub fn of(number: u64, case: Case, has_invariants: bool) -> Self {
        let run = Run::new(&case, None);
        let mut findings = outcomes::findings(&run);
        if has_invariants {
            let changes = Change::draw(&run).into_iter();
            let broken: Vec<_> = changes
                .filter_map(|change| change.check(&run, &findings))
                .collect();
            findings.extend(broken);
        }
        Self {
            number,
            case,
            findings,
            calibration: Calibration::of(&run),
            step_starts: run.history.step_starts,
        }
    }

    pub fn failure(&self, kind: Kind) -> Option<&Finding> {
        self.findings
            .iter()
            .find(|finding| finding.kind == kind && finding.is_failure())
    }

    pub fn is_right(&self) -> bool {
        !self.findings.iter().any(Finding::is_failure)
    }

    /// The lead-in counts as part of the first step.
    pub fn step_at(&self, time: f64) -> usize {
        self.step_starts[1..].partition_point(|start| *start <= time)
    }
}

/// The results are in the order of the items.
pub fn on_all_cores<T: Send, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().unwrap().next();
    let results = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((index, item)) = next() {
                    let result = work(item);
                    results.lock().unwrap().push((index, result));
                }
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
