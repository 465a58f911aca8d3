//! The gripper's joint and stops, and the pads of a gripper without force sensing.

mod evidence;
mod fingers;
mod joint;

pub use joint::Jaws;

use super::draft::{Draft, number, text};
use super::pads::Pad;
use super::series::{greatest, mean};
use super::survey::Survey;
use super::wrist::Wrist;
use crate::config::{Value, default_number};
use evidence::{Command, Flag, REACHED};
use joint::Rest;

/// An effort shows an object if it is this many times that of the open jaws. The threshold, at
/// half of it, is then a factor of two from either.
const HOLDING_OVER_OPEN: f64 = 4.0;

/// What is known of each rest of the jaws.
pub struct Gripper<'a> {
    jaws: &'a Jaws<'a>,
    pads: &'a [Pad],
    wrist: Option<&'a Wrist<'a>>,
    command: Option<Command<'a>>,
    flag: Option<Flag<'a>>,
}

impl<'a> Gripper<'a> {
    pub fn new(
        jaws: &'a Jaws,
        pads: &'a [Pad],
        wrist: Option<&'a Wrist>,
        survey: &'a Survey,
    ) -> Self {
        Self {
            jaws,
            pads,
            wrist,
            command: Command::find(survey, jaws),
            flag: Flag::find(survey, jaws),
        }
    }

    /// Something other than the other finger is between the jaws.
    fn holds(&self, rest: &Rest) -> bool {
        let shows_object = self.pads.iter().any(|pad| pad.carries(&rest.span))
            || self
                .wrist
                .is_some_and(|wrist| wrist.load(&rest.span).is_some())
            || self
                .command
                .as_ref()
                .is_some_and(|command| command.presses(self.jaws, rest))
            || self.flag.as_ref().is_some_and(|flag| flag.is_raised(rest));
        shows_object && !self.jaws.is_open(rest.position)
    }

    fn is_blind(&self) -> bool {
        self.pads.is_empty()
            && self.wrist.is_none()
            && self.command.is_none()
            && self.flag.is_none()
    }

    /// Where the jaws closed on nothing, if they did.
    fn empty_close(&self) -> Option<&Rest> {
        let jaws = self.jaws;
        let furthest = (jaws.rests.iter())
            .max_by(|a, b| jaws.beyond(a.position, b.position).total_cmp(&0.0))?;
        let is_apart = |rest: &&Rest| jaws.beyond(furthest.position, rest.position) > 2.0 * REACHED;
        let (wider, here): (Vec<_>, Vec<_>) = jaws.rests.iter().partition(is_apart);
        let is_touched = |rest: &Rest| {
            self.pads.iter().any(|pad| {
                pad.signal
                    .is_touched(rest.span.start.midpoint(rest.span.end))
            })
        };
        let held_wider = wider
            .iter()
            .any(|rest| self.holds(rest) || is_touched(rest));
        // With nothing to show an object, it is safer to take a grasp for the stop than the
        // reverse.
        let is_stop = !here.iter().any(|rest| self.holds(rest)) && (held_wider || self.is_blind());
        (is_stop && !jaws.is_open(furthest.position)).then_some(furthest)
    }

    fn assumed_stop(&self) -> (f64, &'static str) {
        let jaws = self.jaws;
        let open = jaws.open();
        let travel = greatest(
            jaws.joint
                .positions
                .values
                .iter()
                .map(|position| (position - open) * jaws.closing),
        );
        let furthest = open + jaws.closing * travel;
        let guesses = [
            (
                self.command
                    .as_ref()
                    .and_then(|command| command.furthest(jaws)),
                "the furthest command",
            ),
            (
                (furthest * jaws.closing < 0.0).then_some(0.0),
                "the joint closes towards 0",
            ),
            (
                jaws.gap.as_ref().map(|gap| -gap.intercept / gap.slope),
                "where the fingers' frames would meet",
            ),
        ];
        let mut guesses = guesses
            .into_iter()
            .filter_map(|(stop, why)| Some((stop?, why)));
        let guess = guesses.find(|(stop, _)| jaws.beyond(*stop, furthest) > REACHED);
        guess.unwrap_or((furthest + jaws.closing * travel, "twice as far as it went"))
    }

    pub fn write(&self, draft: &mut Draft) {
        let jaws = self.jaws;
        let positions = &jaws.joint.positions;
        draft.detect(
            "gripper.topic",
            text(&jaws.joint.topic),
            &format!("{:.0} Hz", positions.rate()),
        );
        draft.detect("gripper.joint", text(&jaws.joint.name), "");
        draft.report(format!(
            "gripper: {} on {} at {:.0} Hz",
            jaws.joint.name,
            jaws.joint.topic,
            positions.rate()
        ));
        if positions.timeout() > default_number("gripper.timeout") {
            draft.detect(
                "gripper.timeout",
                number(positions.timeout(), 1),
                "from its gaps",
            );
        }
        if jaws.is_direction_assumed {
            draft.assume(
                "gripper.open",
                number(jaws.open(), 5),
                "the recording begins with the hand open",
            );
        } else {
            draft.detect(
                "gripper.open",
                number(jaws.open(), 5),
                "the widest that it rested",
            );
        }
        if let Some(rest) = self.empty_close() {
            draft.detect(
                "gripper.closed",
                number(rest.position, 5),
                "where it closed on nothing",
            );
        } else {
            let (stop, why) = self.assumed_stop();
            draft.assume("gripper.closed", number(stop, 5), why);
            if !draft.states_any("gripper.closed") {
                draft.report_missing(
                    "the closed stop",
                    "close the hand on nothing, as well as on an object",
                );
            }
        }
        if let Some(command) = &self.command {
            command.write(draft);
        }
        if self.pads.is_empty() {
            self.write_evidence(draft);
        }
    }

    /// What shows an object to a gripper without force sensing.
    fn write_evidence(&self, draft: &mut Draft) {
        draft.assume(
            "gripper.tolerance",
            number(0.02, 2),
            "an empty close may end a few counts short",
        );
        if let Some(flag) = &self.flag {
            flag.write(draft);
        }
        let stated = [
            "gripper.command.",
            "gripper.detected.",
            "gripper.holding_effort",
            "gripper.closes_fully",
        ];
        if !self.is_blind() || stated.iter().any(|key| draft.states_any(key)) {
            return;
        }
        let effort =
            |rest: &Rest| mean(self.jaws.joint.efforts.between(&rest.span).iter().copied());
        let most = |open: bool| {
            greatest(
                self.jaws
                    .rests
                    .iter()
                    .filter(|rest| self.jaws.is_open(rest.position) == open)
                    .filter_map(effort),
            )
        };
        if most(false) > HOLDING_OVER_OPEN * most(true) {
            draft.detect(
                "gripper.holding_effort",
                number(most(false) / 2.0, 4),
                "half of what it held with",
            );
        } else {
            draft.assume(
                "gripper.closes_fully",
                Value::Bool(true),
                "it is never told to stop half way",
            );
            draft.report_missing(
                "a sign of an object",
                "record the commanded position, an object flag or a wrist sensor; until then \
                 half-open jaws pass for a grasp",
            );
        }
    }
}
