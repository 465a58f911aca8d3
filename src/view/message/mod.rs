//! The node's messages without ROS. One layout of each gives both JSON and a recording's bytes.

mod definitions;
mod marker;
mod parts;
mod status;

use std::io::{self, Write};

use serde::Serialize;

use super::markers::MarkerScene;
use crate::monitor::{Event, Status};
use crate::sensing::{Time, after, encode};
pub(crate) use definitions::Definitions;
use marker::MarkerMessage;
pub(super) use parts::epoch_seconds;
use status::{RegraspMessage, SlipMessage, StatusMessage};

/// Seconds between markers: the node's limit of 30 Hz.
const MARKER_PERIOD: f64 = 0.034;

/// Numbers that are unbounded or unknown become `null`.
pub(crate) fn write_status_json(out: &mut impl Write, status: &Status) -> io::Result<()> {
    let mut message = StatusMessage::from(status);
    message.t = Some(epoch_seconds(status.time));
    serde_json::to_writer(&mut *out, &message)?;
    out.write_all(b"\n")
}

#[derive(Clone, Copy)]
pub(crate) enum NodeTopic {
    Status,
    Slip,
    Regrasp,
    RegraspNeeded,
    Markers,
}

impl NodeTopic {
    /// The name under the node's and the type of each, in the order above.
    pub(crate) const ALL: [(&str, &str); 5] = [
        ("status", "grasp_monitor/msg/GraspStatus"),
        ("slip", "grasp_monitor/msg/SlipWarning"),
        ("regrasp", "grasp_monitor/msg/RegraspEvent"),
        ("regrasp_needed", "std_msgs/msg/Bool"),
        ("markers", "visualization_msgs/msg/MarkerArray"),
    ];
}

/// Gives what the node would publish.
#[derive(Default)]
pub(crate) struct NodeMessages {
    scene: MarkerScene,
    next_markers: Option<Time>,
    regrasp_needed: Option<bool>,
}

impl NodeMessages {
    pub(crate) fn of(&mut self, event: &Event) -> Vec<(NodeTopic, Vec<u8>)> {
        match event {
            Event::Slip(warning) => vec![on(NodeTopic::Slip, SlipMessage::from(warning))],
            Event::Regrasp(status) => vec![on(NodeTopic::Regrasp, RegraspMessage::from(&**status))],
            Event::Status(status) => self.of_status(status),
        }
    }

    fn of_status(&mut self, status: &Status) -> Vec<(NodeTopic, Vec<u8>)> {
        let mut messages = vec![on(NodeTopic::Status, StatusMessage::from(status))];
        if self.regrasp_needed.replace(status.regrasp_needed) != Some(status.regrasp_needed) {
            messages.push(on(NodeTopic::RegraspNeeded, status.regrasp_needed));
        }
        if self.next_markers.is_none_or(|due| due <= status.time) {
            self.next_markers = Some(after(status.time, MARKER_PERIOD));
            let markers = self.scene.update(status);
            let stamped = |marker| MarkerMessage::new(marker, status.time);
            let array: Vec<_> = markers.iter().map(stamped).collect();
            messages.push(on(NodeTopic::Markers, array));
        }
        messages
    }
}

fn on(topic: NodeTopic, message: impl Serialize) -> (NodeTopic, Vec<u8>) {
    (topic, encode(&message))
}
