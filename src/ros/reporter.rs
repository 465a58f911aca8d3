//! The thread that publishes everything but the slip warnings.

use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread::JoinHandle;

use r2r::diagnostic_msgs::msg::DiagnosticArray;
use r2r::grasp_monitor::msg::{GraspStatus, RegraspEvent};
use r2r::std_msgs::msg::Bool;
use r2r::{Node, Publisher, QosProfile};

use super::diagnostics::Health;
use super::markers::MarkerPublisher;
use super::messages::{self, publish};
use super::services::RegraspCalls;
use super::{Failure, spawn};
use crate::monitor::{State, Status};
use crate::view::status_line;

const QUEUE_LENGTH: usize = 256;

pub enum Report {
    Status(Box<Status>),
    Regrasp(Box<Status>),
    Health(Health),
}

pub struct ReportQueue {
    reports: SyncSender<Report>,
    thread: JoinHandle<()>,
    pub dropped: u64,
}

impl ReportQueue {
    /// Never waits: a report that does not fit is dropped and counted.
    pub fn send(&mut self, report: Report) -> Result<(), Failure> {
        match self.reports.try_send(report) {
            Ok(()) => {}
            Err(TrySendError::Full(_)) => self.dropped += 1,
            Err(TrySendError::Disconnected(_)) => return Err(Failure::ThreadDied("reporter")),
        }
        Ok(())
    }

    /// Publishes what is queued, and ends the thread.
    pub fn finish(self) -> Result<(), Failure> {
        drop(self.reports);
        self.thread
            .join()
            .map_err(|_| Failure::ThreadDied("reporter"))
    }
}

pub struct Reporter {
    node_name: String,
    status: Publisher<GraspStatus>,
    regrasp: Publisher<RegraspEvent>,
    regrasp_needed: Publisher<Bool>,
    diagnostics: Publisher<DiagnosticArray>,
    markers: MarkerPublisher,
    regrasp_calls: Option<RegraspCalls>,
    latest: Option<Box<Status>>,
}

impl Reporter {
    pub fn start(
        node: &mut Node,
        regrasp_calls: Option<RegraspCalls>,
    ) -> Result<ReportQueue, Failure> {
        let reliable = QosProfile::default;
        let latched = reliable().keep_last(1).transient_local();
        let mut reporter = Self {
            node_name: node.fully_qualified_name()?,
            status: node.create_publisher("~/status", reliable().keep_last(100))?,
            regrasp: node.create_publisher("~/regrasp", reliable())?,
            regrasp_needed: node.create_publisher("~/regrasp_needed", latched)?,
            diagnostics: node.create_publisher("/diagnostics", reliable())?,
            markers: MarkerPublisher::new(node)?,
            regrasp_calls,
            latest: None,
        };
        let (reports, queue) = mpsc::sync_channel(QUEUE_LENGTH);
        let thread = spawn("reporter", move || {
            for report in queue {
                match report {
                    Report::Status(status) => reporter.report_status(status),
                    Report::Regrasp(status) => reporter.report_regrasp(&status),
                    Report::Health(health) => reporter.report_health(&health),
                }
            }
        })?;
        Ok(ReportQueue {
            reports,
            thread,
            dropped: 0,
        })
    }

    fn report_status(&mut self, status: Box<Status>) {
        publish(&self.status, &messages::status(&status));
        let before = self.latest.as_deref();
        if before.is_none_or(|before| before.regrasp_needed != status.regrasp_needed) {
            publish(
                &self.regrasp_needed,
                &Bool {
                    data: status.regrasp_needed,
                },
            );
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

    fn report_regrasp(&self, status: &Status) {
        publish(&self.regrasp, &messages::regrasp(status));
        if let Some(calls) = &self.regrasp_calls {
            calls.request(status.regrasp_count);
        }
    }

    fn report_health(&self, health: &Health) {
        if let Some(status) = &self.latest {
            publish(
                &self.regrasp_needed,
                &Bool {
                    data: status.regrasp_needed,
                },
            );
            publish(&self.diagnostics, &health.message(&self.node_name, status));
        }
    }
}
