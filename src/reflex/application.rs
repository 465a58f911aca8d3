//! Tells what the application's commands mean.

use super::reading::NOISE_SHARE;
use super::{Control, Hindrance, ReflexSettings};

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

pub enum Intent {
    /// Also a repeat or a later stage of a closing.
    Close(f64),
    /// Stays closed, with less effort.
    Ease(f64),
    /// Nothing may be added to it, for this reason.
    Other(Hindrance),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Direction {
    Closing,
    Opening,
    /// There was nothing to compare the command with.
    #[default]
    Unknown,
}

impl Direction {
    fn of(closes: bool) -> Self {
        if closes { Self::Closing } else { Self::Opening }
    }
}

#[derive(Default)]
pub struct Application {
    pub command: Command,
    direction: Direction,
    /// The most effort since it last opened or eased, so that a slow easing shows too.
    firmest: f64,
}

impl Application {
    /// `closure` is the joint's position as a level, if it is heard.
    pub fn interpret(
        &mut self,
        command: Command,
        closure: Option<f64>,
        settings: &ReflexSettings,
    ) -> Intent {
        self.direction = match (settings.control, command.position, command.level(settings)) {
            (Control::Effort, Some(goal), _) => self.of_goal(goal, settings),
            (Control::Effort, None, Some(effort)) => Direction::of(effort > 0.0),
            (Control::Position, _, Some(level)) => self.of_step(level, closure, settings),
            (_, _, None) => Direction::Unknown,
        };
        self.command = command;
        self.intent(settings)
    }

    /// A goal of unknown direction that stalls has met an object.
    pub fn interpret_stall(&mut self, settings: &ReflexSettings) -> Option<Intent> {
        (self.direction == Direction::Unknown).then(|| {
            self.direction = Direction::Closing;
            self.intent(settings)
        })
    }

    fn intent(&mut self, settings: &ReflexSettings) -> Intent {
        let firmest = std::mem::take(&mut self.firmest);
        let Some(level) = self.command.level(settings) else {
            return Intent::Other(Hindrance::Unreadable);
        };
        match (self.direction, settings.control) {
            (Direction::Opening, _) => Intent::Other(Hindrance::Opening),
            (Direction::Unknown, _) => Intent::Other(Hindrance::MayBeOpening),
            (_, Control::Position) => Intent::Close(level),
            // Drivers take a goal's effort of 0 for none, for their default or for no limit.
            _ if level <= 0.0 => Intent::Other(Hindrance::Unreadable),
            _ if level < firmest * (1.0 - NOISE_SHARE) => {
                self.firmest = level;
                Intent::Ease(level)
            }
            _ => {
                self.firmest = firmest.max(level);
                Intent::Close(level)
            }
        }
    }

    fn of_goal(&self, goal: f64, settings: &ReflexSettings) -> Direction {
        let gap = |position: f64| (position - settings.closed_position).abs();
        match self.command.position {
            _ if gap(goal) == 0.0 => Direction::Closing,
            Some(before) if before == goal => self.direction,
            Some(before) => Direction::of(gap(goal) < gap(before)),
            None => Direction::Unknown,
        }
    }

    fn of_step(&self, level: f64, closure: Option<f64>, settings: &ReflexSettings) -> Direction {
        match (self.command.level(settings), closure) {
            (Some(before), _) if before == level => self.direction,
            (Some(before), _) if self.direction == Direction::Closing => {
                Direction::of(level > before)
            }
            // Jaws that are still on the object move outwards even for a narrower opening.
            (Some(before), _) => {
                Direction::of(level > before && closure.is_none_or(|it| level >= it))
            }
            // Jaws at rest stand a little to either side of their command.
            (None, Some(closure)) => Direction::of(level > closure + settings.position_step.abs()),
            (None, None) => Direction::Unknown,
        }
    }
}
