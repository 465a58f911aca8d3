//! What must stay the same when a case is run again with one change.

use std::f64::consts::{PI, TAU};

use grasp_monitor::internals::monitor::Status;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::finding::{Finding, Kind};
use super::outcomes;
use crate::case::robot::RATES;
use crate::case::sensors::Sensor;
use crate::case::{Case, Chance, log_uniform};
use crate::run::{Run, time_of};
use crate::signals::glitch::{Damage, Glitch};
use crate::world::history::{Ending, History};

/// How many times slower or heavier a variation is.
const FACTOR: f64 = 2.5;
/// The share by which `grip_force` may differ for want of the sample that was spoilt.
const GRIP_TOLERANCE: f64 = 0.1;
/// Periods by which a change may come sooner or later for the same reason.
const LEEWAY: f64 = 3.0;

/// The one change with which a case is run again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    ExtraSensor(Sensor),
    BadSample(Glitch),
    Slower,
    Heavier,
    Rates { force: f64, joint: f64, pose: f64 },
    UpsideDown,
}

impl Change {
    /// One for each invariant.
    pub fn draw(run: &Run) -> Vec<Self> {
        let case = &run.case;
        let random = &mut case.random(Chance::Invariants);
        let mut missing = Sensor::ALL.to_vec();
        missing.retain(|sensor| case.robot.with(*sensor).is_some());
        let extra = missing.choose(random).copied().map(Self::ExtraSensor);
        let glitch = Glitch::draw(case, run.history.duration(), random);
        let [force, joint, pose] = [0; 3].map(|_| log_uniform(RATES, random));
        let variations = [
            Self::Slower,
            Self::Heavier,
            Self::Rates { force, joint, pose },
            Self::UpsideDown,
        ];
        let variation = variations[random.random_range(0..variations.len())];
        [Self::BadSample(glitch), variation]
            .into_iter()
            .chain(extra)
            .collect()
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::ExtraSensor(_) => Kind::ExtraSensor,
            Self::BadSample(_) => Kind::BadSample,
            _ => Kind::Variation,
        }
    }

    /// `None` if the robot cannot take the change.
    pub fn run(self, case: &Case) -> Option<Run> {
        let mut case = case.clone();
        let robot = &mut case.robot;
        match self {
            Self::BadSample(glitch) => return Some(Run::new(&case, Some(glitch))),
            Self::ExtraSensor(sensor) => *robot = robot.with(sensor)?,
            Self::Slower => {
                robot.jaw_speed /= FACTOR;
                case.steps
                    .iter_mut()
                    .for_each(|step| step.seconds *= FACTOR);
            }
            Self::Heavier => {
                case.object.mass *= FACTOR;
                case.object.squeeze *= FACTOR;
            }
            Self::Rates { force, joint, pose } => {
                robot.force_rate = force;
                robot.joint_rate = joint;
                robot.pose_rate = pose;
            }
            Self::UpsideDown => robot.attitude = (robot.attitude + PI) % TAU,
        }
        Some(Run::new(&case, None))
    }

    /// `found` is what was wrong with the first run.
    pub fn check(self, first: &Run, found: &[Finding]) -> Option<Finding> {
        let second = self.run(&first.case)?;
        let difference = match self {
            Self::BadSample(glitch) => effect_of(glitch, first, &second),
            Self::ExtraSensor(_) => new_failure(found, &outcomes::findings(&second), |_| true),
            _ => other_outcome(first, found, &second),
        }?;
        Some(Finding {
            kind: self.kind(),
            text: format!("with {self:.2?}, {}", difference.text),
            ..difference
        })
    }
}

/// A failure of a kind that the other run does not have, even with an excuse.
fn new_failure(before: &[Finding], after: &[Finding], counts: fn(Kind) -> bool) -> Option<Finding> {
    let is_new = |finding: &Finding| before.iter().all(|old| old.kind != finding.kind);
    let finding = after
        .iter()
        .find(|finding| finding.is_failure() && counts(finding.kind) && is_new(finding))?;
    let text = format!("{} ({})", finding.kind, finding.text);
    Some(Finding {
        text,
        ..finding.clone()
    })
}

fn other_outcome(first: &Run, found: &[Finding], second: &Run) -> Option<Finding> {
    let endings = |history: &History| -> Vec<Ending> {
        history.grasps.iter().map(|grasp| grasp.ending).collect()
    };
    // A slower or heavier pick may truly end otherwise.
    if endings(&first.history) != endings(&second.history) {
        return None;
    }
    let found_again = outcomes::findings(second);
    let is_grave = |kind| Kind::GRAVE.contains(&kind);
    new_failure(found, &found_again, is_grave).or_else(|| {
        let cured = new_failure(&found_again, found, is_grave)?;
        Some(Finding {
            text: format!("no more {}", cured.text),
            ..cured
        })
    })
}

fn effect_of(glitch: Glitch, sound: &Run, spoilt: &Run) -> Option<Finding> {
    if spoilt.statuses.is_none() {
        return outcomes::findings(spoilt).pop();
    }
    let departs = |status: &&Status| departure(status, sound).is_some();
    let mut suspects = spoilt.statuses().iter().filter(departs).peekable();
    suspects.peek()?;
    // A verdict on the edge of a threshold may turn merely for want of the sound sample.
    let damage = Damage::Withheld;
    let without = Run::new(&sound.case, Some(Glitch { damage, ..glitch }));
    let status = suspects.find(|status| departure(status, &without).is_some())?;
    let what = departure(status, sound)?;
    Some(Finding::new(
        Kind::BadSample,
        None,
        time_of(status),
        &what,
        status,
    ))
}

/// How a status differs from all of another run's at about that time.
fn departure(status: &Status, other: &Run) -> Option<String> {
    let time = time_of(status);
    let leeway = LEEWAY * other.case.longest_period();
    let near = other.statuses_between(time - leeway, time + leeway);
    let usual = other.status_at(time)?;
    if near.iter().all(|other| other.state != status.state) {
        return Some(format!("no longer {}", usual.state.name()));
    }
    let tell = || {
        format!(
            "grip_force {:.1?} for {:.1?}",
            status.grip_force, usual.grip_force
        )
    };
    (!has_like_grip(status, near)).then(tell)
}

fn has_like_grip(status: &Status, others: &[Status]) -> bool {
    let Some(force) = status.grip_force else {
        return others.iter().any(|other| other.grip_force.is_none());
    };
    let mut forces = others.iter().filter_map(|other| other.grip_force);
    forces
        .clone()
        .any(|other| force >= other * (1.0 - GRIP_TOLERANCE))
        && forces.any(|other| force <= other * (1.0 + GRIP_TOLERANCE))
}
