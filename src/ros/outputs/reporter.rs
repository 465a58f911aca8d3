//! Publishes everything but the slip warnings, on a thread of its own.

use std::time::Instant;

use r2r::diagnostic_msgs::msg::DiagnosticArray;
use r2r::{Node, Publisher, QosProfile};

use super::diagnostics::Health;
use super::markers::MarkerPublisher;
use super::publisher::SerializedPublisher;
use crate::monitor::{State, Status};
use crate::ros::clock::STALL;
use crate::ros::messages::publish;
use crate::ros::services::Calls;
use crate::sensing::encode;
use crate::view::{NodeTopic, encode_regrasp, encode_status, status_line};

/// An `Instant` is when the report was true.
pub enum Report {
    Status(Box<Status>, Instant),
    Regrasp(Box<Status>),
    Health(Health, Instant),
}

pub struct Reporter {
    node_name: String,
    status: SerializedPublisher,
    regrasp: SerializedPublisher,
    regrasp_needed: SerializedPublisher,
    grip_force: SerializedPublisher,
    diagnostics: Publisher<DiagnosticArray>,
    markers: MarkerPublisher,
    calls: Calls,
    latest: Option<Box<Status>>,
}

impl Reporter {
    pub fn new(node: &mut Node, calls: Calls) -> r2r::Result<Self> {
        let reliable = QosProfile::default;
        let latched = reliable().keep_last(1).transient_local();
        Ok(Self {
            node_name: node.fully_qualified_name()?,
            status: SerializedPublisher::new(node, NodeTopic::Status, reliable().keep_last(100))?,
            regrasp: SerializedPublisher::new(node, NodeTopic::Regrasp, reliable())?,
            regrasp_needed: SerializedPublisher::new(node, NodeTopic::RegraspNeeded, latched)?,
            grip_force: SerializedPublisher::new(node, NodeTopic::GripForce, reliable())?,
            diagnostics: node.create_publisher("/diagnostics", reliable())?,
            markers: MarkerPublisher::new(node)?,
            calls,
            latest: None,
        })
    }

    /// Good news that a stall has held up, of this thread or of the monitor's, may no longer be
    /// true, and is left out. An alarm is better late than never.
    pub fn publish(&mut self, report: Report) {
        match report {
            Report::Status(status, as_of) => {
                self.calls.follow_grasp(&status);
                if status.state != State::Stable || as_of.elapsed() <= STALL {
                    self.report_status(status);
                }
            }
            Report::Regrasp(status) => {
                self.regrasp.publish(&encode_regrasp(&status));
                self.calls.ask_for_regrasp(status.regrasp_count);
            }
            Report::Health(health, as_of) => {
                if as_of.elapsed() <= STALL {
                    self.report_health(&health);
                }
            }
        }
    }

    fn report_status(&mut self, status: Box<Status>) {
        self.status.publish(&encode_status(&status));
        if let Some(force) = status.grip_force
            && self.grip_force.has_subscribers()
        {
            self.grip_force.publish(&encode(&force));
        }
        let before = self.latest.as_deref();
        if before.is_none_or(|before| before.regrasp_needed != status.regrasp_needed) {
            self.regrasp_needed.publish(&encode(&status.regrasp_needed));
        }
        if before.is_none_or(|before| (before.state, before.cause) != (status.state, status.cause))
        {
            match status.state {
                State::NoData => tracing::warn!("{}", status_line(&status)),
                // Apart from the above, so that each has its own rate limit.
                State::Slipping | State::Lost => tracing::warn!("{}", status_line(&status)),
                _ => tracing::info!("{}", status_line(&status)),
            }
        }
        self.markers.draw(&status);
        self.latest = Some(status);
    }

    fn report_health(&self, health: &Health) {
        if let Some(status) = &self.latest {
            self.regrasp_needed.publish(&encode(&status.regrasp_needed));
            publish(&self.diagnostics, &health.message(&self.node_name, status));
        }
    }
}
