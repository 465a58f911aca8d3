//! The node's own topics, and what a replay puts on them.

use super::{encode_markers, encode_regrasp, encode_slip, encode_status};
use crate::monitor::{Event, Status};
use crate::sensing::{Time, after, encode};
use crate::view::markers::MarkerScene;

/// Seconds between markers, which keeps them under rviz's 30 frames a second.
pub(crate) const MARKER_PERIOD: f64 = 0.034;

#[derive(Clone, Copy)]
pub(crate) enum NodeTopic {
    Status,
    Slip,
    Regrasp,
    RegraspNeeded,
    Markers,
    GripForce,
}

impl NodeTopic {
    /// In the order of their discriminants.
    pub(crate) const ALL: [Self; 6] = [
        Self::Status,
        Self::Slip,
        Self::Regrasp,
        Self::RegraspNeeded,
        Self::Markers,
        Self::GripForce,
    ];

    /// The name under the node's, and the message type.
    pub(crate) fn name_and_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Status => ("status", "grasp_monitor/msg/GraspStatus"),
            Self::Slip => ("slip", "grasp_monitor/msg/SlipWarning"),
            Self::Regrasp => ("regrasp", "grasp_monitor/msg/RegraspEvent"),
            Self::RegraspNeeded => ("regrasp_needed", "std_msgs/msg/Bool"),
            Self::Markers => ("markers", "visualization_msgs/msg/MarkerArray"),
            Self::GripForce => ("grip_force", "std_msgs/msg/Float64"),
        }
    }
}

/// Gives what the node would publish, on a recording's clock.
#[derive(Default)]
pub(crate) struct NodeMessages {
    scene: MarkerScene,
    next_markers: Option<Time>,
    regrasp_needed: Option<bool>,
}

impl NodeMessages {
    pub(crate) fn of(&mut self, event: &Event) -> Vec<(NodeTopic, Vec<u8>)> {
        match event {
            Event::Slip(warning) => vec![(NodeTopic::Slip, encode_slip(warning))],
            Event::Regrasp(status) => vec![(NodeTopic::Regrasp, encode_regrasp(status))],
            Event::Status(status) => self.of_status(status),
        }
    }

    fn of_status(&mut self, status: &Status) -> Vec<(NodeTopic, Vec<u8>)> {
        let mut messages = vec![(NodeTopic::Status, encode_status(status))];
        if let Some(force) = status.grip_force {
            messages.push((NodeTopic::GripForce, encode(&force)));
        }
        if self.regrasp_needed != Some(status.regrasp_needed) {
            self.regrasp_needed = Some(status.regrasp_needed);
            messages.push((NodeTopic::RegraspNeeded, encode(&status.regrasp_needed)));
        }
        if self.next_markers.is_none_or(|due| due <= status.time) {
            self.next_markers = Some(after(status.time, MARKER_PERIOD));
            // A viewer of recordings counts a marker's lifetime from its stamp.
            let markers = encode_markers(&self.scene.update(status), status.time);
            messages.push((NodeTopic::Markers, markers));
        }
        messages
    }
}
