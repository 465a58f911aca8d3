//! Finds a gripper's commanded position and its object flag among the recording's numbers.

use super::joint::{Jaws, Rest};
use crate::config::Value;
use crate::setup::draft::{Draft, text};
use crate::setup::names::{COMMAND_WORDS, FLAG_WORDS, GRIPPER_WORDS, mentions};
use crate::setup::survey::{Scalar, Survey};

/// Share of the travel within which jaws have reached their command. A Robotiq may stop 1.3% short.
pub const REACHED: f64 = 0.03;
/// Seconds. Jaws that rest for less may be about to follow a new command.
const SETTLED: f64 = 0.3;
/// In travels of the jaws. A command that is further beyond them belongs to another joint.
const WIDEST_OBJECT: f64 = 10.0;

pub struct Command<'a>(pub &'a Scalar);

pub struct Flag<'a> {
    scalar: &'a Scalar,
    /// Empty: anything but 0.
    values: Vec<f64>,
}

fn label(scalar: &Scalar) -> String {
    format!("{} {}", scalar.topic, scalar.field)
}

fn during(scalar: &Scalar, rest: &Rest) -> Option<f64> {
    scalar
        .values
        .latest(rest.span.start + (SETTLED / 2.0).min(rest.span.end - rest.span.start))
}

fn write(scalar: &Scalar, group: &str, how: &str, draft: &mut Draft) {
    draft.detect(&format!("{group}.topic"), text(&scalar.topic), how);
    draft.detect(
        &format!("{group}.message_type"),
        text(&scalar.message_type),
        "",
    );
    draft.detect(&format!("{group}.field"), text(&scalar.field), "");
    draft.report(format!("{group}: {}", label(scalar)));
}

impl<'a> Command<'a> {
    /// Jaws rest at their command or short of it, and never beyond.
    pub fn find(survey: &'a Survey, jaws: &Jaws) -> Option<Self> {
        let fits = |scalar: &&Scalar| {
            let settled = jaws
                .rests
                .iter()
                .filter(|rest| rest.span.end - rest.span.start > SETTLED);
            let told: Vec<_> = settled
                .filter_map(|rest| Some((rest.position, during(scalar, rest)?)))
                .collect();
            let is_obeyed = |(position, command): &(f64, f64)| {
                let short = jaws.beyond(*command, *position);
                // Nothing stops open jaws.
                let most = if jaws.is_open(*position) {
                    REACHED
                } else {
                    WIDEST_OBJECT
                };
                (-REACHED..most).contains(&short)
            };
            let closes = told.iter().any(|(position, _)| !jaws.is_open(*position));
            mentions(&label(scalar), &COMMAND_WORDS) && closes && told.iter().all(is_obeyed)
        };
        let candidates = survey.scalars.iter().filter(fits);
        let foreign = |scalar: &&Scalar| {
            (
                !label(scalar).contains(&jaws.joint.name),
                !mentions(&label(scalar), &GRIPPER_WORDS),
            )
        };
        // A path that goes by name must be by this joint's.
        let mut candidates: Vec<_> = candidates
            .filter(|scalar| !scalar.field.contains('=') || !foreign(scalar).0)
            .collect();
        candidates.sort_by_key(foreign);
        candidates.first().copied().map(Self)
    }

    pub fn presses(&self, jaws: &Jaws, rest: &Rest) -> bool {
        during(self.0, rest).is_some_and(|command| jaws.beyond(command, rest.position) > REACHED)
    }

    /// The furthest that the jaws were told to close.
    pub fn furthest(&self, jaws: &Jaws) -> Option<f64> {
        let commands = self.0.values.values.iter().copied();
        commands.max_by(|a, b| (a * jaws.closing).total_cmp(&(b * jaws.closing)))
    }

    pub fn write(&self, draft: &mut Draft) {
        if !draft.states_any("gripper.command.") {
            write(self.0, "gripper.command", "the joint follows it", draft);
        }
    }
}

impl<'a> Flag<'a> {
    /// It is raised while the jaws rest on something, and never while they rest open.
    pub fn find(survey: &'a Survey, jaws: &Jaws) -> Option<Self> {
        let mut named = survey
            .scalars
            .iter()
            .filter(|scalar| mentions(&label(scalar), &FLAG_WORDS));
        named.find_map(|scalar| {
            let seen = &scalar.values.values;
            let is_code = seen
                .iter()
                .all(|value| [0.0, 1.0, 2.0, 3.0].contains(value));
            // Robotiq's status is 0 while moving, 1 or 2 on an object, and 3 at the goal.
            let values = if seen.iter().any(|value| *value > 1.0) {
                vec![1.0, 2.0]
            } else {
                Vec::new()
            };
            let flag = Self { scalar, values };
            let raised: Vec<_> = jaws
                .rests
                .iter()
                .filter(|rest| flag.is_raised(rest))
                .collect();
            let fits = !raised.is_empty() && raised.iter().all(|rest| !jaws.is_open(rest.position));
            (is_code && fits).then_some(flag)
        })
    }

    pub fn is_raised(&self, rest: &Rest) -> bool {
        let value = self
            .scalar
            .values
            .latest(rest.span.start.midpoint(rest.span.end));
        value.is_some_and(|value| value == 1.0 || self.values.contains(&value))
    }

    pub fn write(&self, draft: &mut Draft) {
        if draft.states_any("gripper.detected.") {
            return;
        }
        write(
            self.scalar,
            "gripper.detected",
            "raised while the jaws hold",
            draft,
        );
        if !self.values.is_empty() {
            draft.assume(
                "gripper.detected.values",
                Value::Numbers(self.values.clone()),
                "as in Robotiq's status",
            );
        }
    }
}
