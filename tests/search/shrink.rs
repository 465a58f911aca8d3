//! Takes from a failing case whatever its failure does not need.

use std::fmt;

use crate::case::{Case, program};
use crate::judge::finding::{Finding, Kind};
use crate::judge::invariants::Change;
use crate::judge::outcomes;
use crate::run::Run;
use crate::world::simulate;

/// The most steps that are cut out at once, short of the whole end.
const LONGEST_CUT: usize = 6;

pub struct Counterexample {
    pub case: Case,
    /// With which the case was run again, if it breaks an invariant.
    pub change: Option<Change>,
    pub finding: Finding,
}

impl Counterexample {
    /// `None` if the case has no such failure.
    pub fn find(case: &Case, kind: Kind) -> Option<Self> {
        let changes = Change::draw(&Run::new(case, None));
        let change = changes.into_iter().find(|change| change.kind() == kind);
        Self::find_with(case.clone(), kind, change)
    }

    fn find_with(case: Case, kind: Kind, change: Option<Change>) -> Option<Self> {
        let run = Run::new(&case, None);
        let found = outcomes::findings(&run);
        let finding = match change {
            Some(change) => change.check(&run, &found),
            None => found.into_iter().find(|finding| finding.kind == kind),
        };
        let finding = finding.filter(Finding::is_failure)?;
        Some(Self {
            case,
            change,
            finding,
        })
    }

    pub fn shrunk(self) -> Self {
        let rounds = [
            shorter_programs,
            plainer_robots,
            plainer_objects,
            shorter_programs,
        ];
        rounds.into_iter().fold(self, Self::simplified_by)
    }

    fn simplified_by(mut self, simpler: fn(&Case) -> Vec<Case>) -> Self {
        // What has been tried in vain comes first in the next list too, and is passed over.
        let mut tried = 0;
        while let Some(case) = simpler(&self.case).into_iter().nth(tried) {
            let change = self.change.map(|change| self.kept_in_step(change, &case));
            match Self::find_with(case, self.finding.kind, change) {
                Some(smaller) => self = smaller,
                None => tried += 1,
            }
        }
        self
    }

    /// A bad sample stays at its place in its step, when steps before it go.
    fn kept_in_step(&self, change: Change, case: &Case) -> Change {
        let Change::BadSample(mut glitch) = change else {
            return change;
        };
        let before = simulate(&self.case);
        if let Some(old) = before.step_at(glitch.time)
            && let Some(new) = case
                .steps
                .iter()
                .position(|step| *step == self.case.steps[old])
        {
            glitch.time += simulate(case).step_starts[new] - before.step_starts[old];
        }
        Change::BadSample(glitch)
    }
}

fn shorter_programs(case: &Case) -> Vec<Case> {
    let count = case.steps.len();
    let ends = (1..count).map(|start| start..count);
    let beginnings = (LONGEST_CUT + 1..count).rev().map(|end| 0..end);
    let middles = (0..count).flat_map(|start| {
        (start + 1..count.min(start + LONGEST_CUT + 1))
            .rev()
            .map(move |end| start..end)
    });
    let cut = |range| {
        let mut case = case.clone();
        case.steps.drain(range);
        program::is_possible(&case.steps).then_some(case)
    };
    ends.chain(beginnings)
        .chain(middles)
        .filter_map(cut)
        .collect()
}

fn plainer_robots(case: &Case) -> Vec<Case> {
    let robots = case.robot.plainer().into_iter();
    robots
        .map(|robot| Case {
            robot,
            ..case.clone()
        })
        .collect()
}

fn plainer_objects(case: &Case) -> Vec<Case> {
    let objects = case.object.plainer().into_iter();
    objects
        .map(|object| Case {
            object,
            ..case.clone()
        })
        .collect()
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let run = Run::new(&self.case, None);
        write!(out, "{}", crate::report::story::tell(&run))?;
        writeln!(out, "  wrong:  {}", self.finding.text)
    }
}
