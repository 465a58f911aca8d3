//! The reflex's parameters. docs/regrasp.md explains each.

/// How the controller is commanded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Interface {
    GripperCommand,
    ParallelGripperCommand,
    ForwardCommand,
    /// There is no gripper to command, only MoveIt to stop.
    #[default]
    None,
}

/// The part of a command that sets the squeeze.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Effort,
    Position,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loosen {
    Never,
    ToApplication,
    ToLoad,
}

#[derive(Clone, Debug)]
pub struct ReflexSettings {
    pub interface: Interface,
    pub controller: String,
    pub control: Control,
    /// The user has set `control`, which is then believed of a controller that does not tell.
    pub is_control_stated: bool,
    pub loosen: Loosen,
    pub joint: String,
    pub joint_states: String,
    pub closed_position: f64,
    pub max_effort: f64,
    pub effort_per_newton: f64,
    pub position_step: f64,
    pub max_travel: f64,
    pub max_rate: f64,
    pub response_time: f64,
    pub monitor: String,
    pub moveit_stop_topic: Option<String>,
}

impl ReflexSettings {
    /// Turns the controller's effort or position into a level, which rises with the squeeze.
    pub(super) fn closing_sign(&self) -> f64 {
        match (self.control, self.interface) {
            (Control::Position, _) => self.position_step.signum(),
            (Control::Effort, Interface::ForwardCommand) => self.effort_per_newton.signum(),
            // A goal's effort is a size, and its position gives the direction.
            (Control::Effort, _) => 1.0,
        }
    }
}
