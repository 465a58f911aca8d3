//! What the node asks of an action's relay and of a topic's.

use r2r::Node;

use crate::reflex::{Command, Controller, Reflex};

/// Messages that wait for a relay that has stalled. The last one is never the one to be dropped.
pub const QUEUE_DEPTH: usize = 100;

pub trait Relay {
    /// Passes on, in both directions, what the last spin has brought.
    fn pass(
        &mut self,
        node: &mut Node,
        reflex: &mut Reflex,
        controller: &Controller,
    ) -> r2r::Result<()>;

    /// Sends a command of the reflex's own.
    fn send(&mut self, command: Command);

    /// Whether the controller is there.
    fn is_connected(&self) -> bool;

    /// Whether the last command still awaits the controller's answer.
    fn is_busy(&self) -> bool;

    /// Whether the application has ever sent a command.
    fn is_used(&self) -> bool;
}
