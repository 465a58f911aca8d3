//! Reads and rewrites the goals of the two gripper actions of `control_msgs`.

use r2r::WrappedActionTypeSupport;
use r2r::control_msgs::action::{GripperCommand, ParallelGripperCommand};

use crate::reflex::{Command, Controller};

pub trait GripperAction: WrappedActionTypeSupport + 'static {
    fn command_of(goal: &Self::Goal, controller: &Controller) -> Command;

    /// Changes nothing else, so the goal keeps its velocity and its joint's name.
    fn set_position(goal: &mut Self::Goal, position: f64);

    fn set_effort(goal: &mut Self::Goal, effort: f64);

    fn has_stalled(result: &Self::Result) -> bool;
}

impl GripperAction for GripperCommand::Action {
    fn command_of(goal: &Self::Goal, _: &Controller) -> Command {
        Command {
            position: Some(goal.command.position),
            effort: Some(goal.command.max_effort),
        }
    }

    fn set_position(goal: &mut Self::Goal, position: f64) {
        goal.command.position = position;
    }

    fn set_effort(goal: &mut Self::Goal, effort: f64) {
        goal.command.max_effort = effort;
    }

    fn has_stalled(result: &Self::Result) -> bool {
        result.stalled
    }
}

impl GripperAction for ParallelGripperCommand::Action {
    fn command_of(goal: &Self::Goal, controller: &Controller) -> Command {
        let [position] = goal.command.position[..] else {
            return Command::default();
        };
        let effort = goal.command.effort.first().copied();
        Command {
            position: Some(position),
            effort: effort.or(controller.max_effort),
        }
    }

    fn set_position(goal: &mut Self::Goal, position: f64) {
        goal.command.position = vec![position];
    }

    fn set_effort(goal: &mut Self::Goal, effort: f64) {
        goal.command.effort = vec![effort];
    }

    fn has_stalled(result: &Self::Result) -> bool {
        result.stalled
    }
}
