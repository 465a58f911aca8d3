//! What a gripper's joint says: that it opens, and whether something is between the jaws.

use super::decode::messages::JointState;
use super::reading::check_numbers;
use super::{GripperSettings, JawReading, Rejection, Slide, Time, seconds_between};

/// Positions here are closure: 0 open, 1 closed.
#[derive(Default)]
pub struct Jaws {
    joint: Option<Joint>,
    command: Option<f64>,
    /// When, and from where, the jaws were first asked to close further than they are.
    asked: Option<(Time, f64)>,
    detected: bool,
    is_yielding: bool,
    clamp: Clamp,
}

struct Joint {
    closure: f64,
    effort: Option<f64>,
    /// Where the jaws last came to rest, and since when.
    rest: f64,
    rested_since: Time,
    /// The extremes since the jaws last counted as opening or closing.
    tightest: f64,
    widest: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Clamp {
    #[default]
    Empty,
    Holding {
        closure: f64,
        slipping: bool,
    },
    /// The object has gone, although a flag may still say otherwise.
    Emptied,
}

impl Clamp {
    /// `evidence` is any sign of an object, and `still` that the jaws have stalled.
    fn next(self, closure: f64, evidence: bool, still: bool, gripper: &GripperSettings) -> Self {
        let holding = |closure, slipping| Self::Holding { closure, slipping };
        let Self::Holding {
            closure: held,
            slipping,
        } = self
        else {
            return match self {
                Self::Empty if evidence && still => holding(closure, false),
                Self::Emptied if evidence => Self::Emptied,
                _ => Self::Empty,
            };
        };
        let closed_further = closure > held + gripper.slip_travel;
        let has_moved = slipping || closure > held + gripper.tolerance / 2.0;
        if closed_further && !slipping {
            // Even if the jaws shut between two messages, the object left without a release.
            holding(closure, true)
        } else if !evidence {
            Self::Empty
        } else if gripper.stops(closure).shut && has_moved {
            Self::Emptied
        } else if closed_further {
            holding(closure, true)
        } else {
            holding(held, slipping && !still)
        }
    }
}

impl GripperSettings {
    /// Overshoot past either stop is not a movement of the jaws.
    fn closure(&self, position: f64) -> f64 {
        ((position - self.open) / (self.closed - self.open)).clamp(0.0, 1.0)
    }

    fn stops(&self, closure: f64) -> JawReading {
        JawReading {
            closure,
            wide_open: closure < self.tolerance,
            shut: closure > 1.0 - self.tolerance,
            ..JawReading::default()
        }
    }
}

impl Jaws {
    pub fn read(
        &mut self,
        message: &JointState,
        gripper: &GripperSettings,
        wrist_shows_object: bool,
        now: Time,
    ) -> Result<JawReading, Rejection> {
        let index = message
            .name
            .iter()
            .position(|name| *name == gripper.joint)
            .ok_or(Rejection::Unrelated)?;
        let position = message
            .position
            .get(index)
            .ok_or_else(|| Rejection::invalid("a message has no position for the joint"))?;
        check_numbers("the position", [position])?;
        let closure = gripper.closure(*position);
        // Drivers fill an effort that they do not measure with NaN.
        let effort = message
            .effort
            .get(index)
            .filter(|effort| check_numbers("", [*effort]).is_ok())
            .map(|effort| effort.abs());

        let joint = self.joint.get_or_insert(Joint {
            closure,
            effort,
            rest: closure,
            rested_since: now,
            tightest: closure,
            widest: closure,
        });
        let before = std::mem::replace(&mut joint.closure, closure);
        joint.effort = effort;
        if (closure - joint.rest).abs() > gripper.tolerance / 2.0 {
            joint.rest = closure;
            joint.rested_since = now;
        }
        let still = seconds_between(joint.rested_since, now) >= gripper.stall_time;
        let unclamps = match self.clamp {
            Clamp::Holding { closure: held, .. } => closure < held - gripper.slip_travel,
            _ => false,
        };
        let parts = unclamps || joint.tightest - closure > gripper.release_travel;
        let closing = closure - joint.widest > gripper.release_travel;
        if parts || closing {
            joint.tightest = closure;
            joint.widest = closure;
        }
        joint.tightest = joint.tightest.max(closure);
        joint.widest = joint.widest.min(closure);

        let JawReading {
            wide_open, shut, ..
        } = gripper.stops(closure);
        // A command outranks an inference: jaws that part against it are giving way.
        let is_told_to_close = self
            .command
            .is_some_and(|command| command - closure > gripper.tolerance);
        let opening = parts && (!is_told_to_close || wide_open);
        self.is_yielding = unclamps && is_told_to_close;
        let pressing = self.presses(gripper, before, closure, now)
            || gripper
                .holding_effort
                .zip(effort)
                .is_some_and(|(least, effort)| effort >= least)
            || wrist_shows_object;
        let evidence = !wide_open && !opening && (self.detected || (!shut && pressing));
        self.clamp = self.clamp.next(closure, evidence, still, gripper);
        Ok(JawReading {
            opening,
            closing,
            is_told_to_close,
            ..gripper.stops(closure)
        })
    }

    /// Whether the jaws are short of their command, and not merely about to start.
    fn presses(&mut self, gripper: &GripperSettings, before: f64, closure: f64, now: Time) -> bool {
        let command = self.command.or(gripper.closes_fully.then_some(1.0));
        if command.is_none_or(|command| command - closure <= gripper.tolerance) {
            self.asked = None;
            return false;
        }
        let (since, from) = self.asked.get_or_insert((now, before));
        *from = from.min(closure);
        closure - *from > gripper.tolerance || seconds_between(*since, now) >= gripper.start_delay
    }

    pub fn command(&mut self, position: f64, gripper: &GripperSettings) -> JawReading {
        let command = gripper.closure(position);
        let change = command - self.command.replace(command).unwrap_or(f64::NAN);
        let Some(Joint { closure, .. }) = self.joint else {
            return JawReading::default();
        };
        // A hand that held only by pressing towards its command lets go as soon as that ends.
        let lets_go =
            self.is_holding() && self.asked.is_some() && command - closure <= gripper.tolerance;
        JawReading {
            opening: lets_go || command < closure - gripper.slip_travel,
            is_told_to_close: command - closure > gripper.tolerance,
            closing: change > gripper.tolerance && command > closure + gripper.tolerance,
            ..gripper.stops(closure)
        }
    }

    pub fn detect(&mut self, flag: f64, gripper: &GripperSettings) {
        self.detected = match &gripper.detected_values {
            _ if gripper.detected_moving == Some(flag) => self.detected,
            Some(values) => values.contains(&flag),
            None => flag != 0.0,
        };
    }

    /// The clock has jumped back. The command and the flag stand, since nobody sends them again.
    pub fn restart(&mut self, now: Time) {
        if let Some((since, _)) = &mut self.asked {
            *since = now;
        }
        if let Some(joint) = &mut self.joint {
            joint.rested_since = now;
        }
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.clamp, Clamp::Holding { .. })
    }

    /// What the jaws' motion says of the object that they hold.
    pub fn slide(&self) -> Option<Slide> {
        let is_closing = matches!(self.clamp, Clamp::Holding { slipping: true, .. });
        let yielding = self.is_yielding.then_some(Slide::JawsYielding);
        is_closing.then_some(Slide::JawsClosing).or(yielding)
    }

    pub fn is_wide_open(&self, gripper: &GripperSettings) -> bool {
        self.joint
            .as_ref()
            .is_some_and(|joint| gripper.stops(joint.closure).wide_open)
    }

    pub fn effort(&self) -> Option<f64> {
        self.joint.as_ref()?.effort
    }
}
