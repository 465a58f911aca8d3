//! Tells what the application's commands mean.

use super::reading::{NOISE_SHARE, Reading};
use super::{Control, ReflexSettings};

/// A goal or a message, in the controller's units. A topic's has only the part that is obeyed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    pub position: Option<f64>,
    pub effort: Option<f64>,
}

impl Command {
    /// The part that sets the squeeze, with the sign that makes more of it squeeze more.
    pub(super) fn level(self, settings: &ReflexSettings) -> Option<f64> {
        let part = match settings.control {
            Control::Effort => self.effort,
            Control::Position => self.position,
        };
        let is_finite = self.position.is_none_or(f64::is_finite);
        let part = part.filter(|part| part.is_finite() && is_finite);
        part.map(|part| settings.closing_sign() * part)
    }

    /// Every command of the reflex is made here, so that it differs from the application's in
    /// nothing else. With an effort, it then cannot move the jaws anywhere that they were not sent.
    pub(super) fn at_level(mut self, level: f64, settings: &ReflexSettings) -> Self {
        let part = Some(settings.closing_sign() * level);
        match settings.control {
            Control::Effort => self.effort = part,
            Control::Position => self.position = part,
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    /// Also a repeat or a later stage of a closing.
    Close(f64),
    /// Stays closed, with less effort.
    Ease(f64),
    Open,
    Unreadable,
}

#[derive(Default)]
pub struct Application {
    pub command: Command,
    is_closing: bool,
    /// The most effort since it last opened or eased, so that a slow easing shows too.
    firmest: f64,
}

impl Application {
    /// `closure` is the joint's position as a level, if it is heard.
    pub fn interpret(
        &mut self,
        command: Command,
        reading: &Reading,
        closure: Option<f64>,
        settings: &ReflexSettings,
    ) -> Intent {
        let level = command.level(settings);
        self.is_closing = match (settings.control, command.position, level) {
            (Control::Effort, Some(goal), _) => self.nears_closed(goal, reading, settings),
            (Control::Position, _, Some(level)) => self.advances(level, closure, settings),
            (_, _, level) => level.is_some_and(|level| level > 0.0),
        };
        self.command = command;
        let firmest = std::mem::take(&mut self.firmest);
        match (settings.control, level) {
            (_, Some(_)) if !self.is_closing => Intent::Open,
            (Control::Position, Some(level)) => Intent::Close(level),
            // Drivers take a goal's effort of 0 for none, for their default or for no limit.
            (Control::Effort, Some(effort)) if effort > 0.0 => {
                if effort < firmest * (1.0 - NOISE_SHARE) {
                    self.firmest = effort;
                    return Intent::Ease(effort);
                }
                self.firmest = firmest.max(effort);
                Intent::Close(effort)
            }
            _ => Intent::Unreadable,
        }
    }

    fn nears_closed(&self, goal: f64, reading: &Reading, settings: &ReflexSettings) -> bool {
        let gap = |position: f64| (position - settings.closed_position).abs();
        match self.command.position {
            _ if gap(goal) == 0.0 => true,
            Some(before) if before == goal => self.is_closing,
            Some(before) => gap(goal) < gap(before),
            // A first goal that finds an object in the hand is more likely to let it go.
            None => !reading.is_held(),
        }
    }

    fn advances(&self, level: f64, closure: Option<f64>, settings: &ReflexSettings) -> bool {
        let before = self.command.level(settings);
        if self.is_closing {
            return before.is_some_and(|before| level >= before);
        }
        // Jaws that are still on the object move outwards even for a narrower opening.
        let is_inwards = closure.is_none_or(|closure| level >= closure);
        is_inwards && before.is_none_or(|before| level > before)
    }
}
