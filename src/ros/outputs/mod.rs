//! What the monitor thread has to say, on its way out. Nothing here waits for the reporter.

mod diagnostics;
mod markers;
mod publisher;
mod reporter;

use std::collections::VecDeque;
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread::JoinHandle;
use std::time::Instant;

use r2r::{Node, QosProfile};

pub use diagnostics::{Health, SolveTimes};
use publisher::SerializedPublisher;
use reporter::Report;
pub use reporter::Reporter;

use super::{Failure, spawn};
use crate::monitor::Event;
use crate::pipeline::Pipeline;
use crate::view::{NodeTopic, encode_slip};

/// Over two seconds of statuses at the default rate.
const QUEUE_LENGTH: usize = 256;

/// Publishes slip warnings at once, and holds all else back until the spin's samples are judged.
pub struct Outbox {
    slip: SerializedPublisher,
    held_back: VecDeque<Report>,
    queue: SyncSender<Report>,
    reporter: JoinHandle<()>,
    pub dropped: u64,
}

impl Outbox {
    pub fn start(node: &mut Node, mut reporter: Reporter) -> Result<Self, Failure> {
        let (queue, reports) = mpsc::sync_channel(QUEUE_LENGTH);
        Ok(Self {
            slip: SerializedPublisher::new(
                node,
                NodeTopic::Slip,
                QosProfile::default().keep_last(100),
            )?,
            held_back: VecDeque::new(),
            queue,
            reporter: spawn("reporter", move || {
                reports.iter().for_each(|report| reporter.publish(report));
            })?,
            dropped: 0,
        })
    }

    /// `as_of` is when the time that the pipeline was given was true.
    pub fn collect(&mut self, pipeline: &mut Pipeline, as_of: Instant) {
        while let Some(event) = pipeline.poll_event() {
            match event {
                Event::Slip(warning) => self.slip.publish(&encode_slip(&warning)),
                Event::Status(status) => self.held_back.push_back(Report::Status(status, as_of)),
                Event::Regrasp(status) => self.held_back.push_back(Report::Regrasp(status)),
            }
        }
    }

    pub fn add_health(&mut self, health: Health, as_of: Instant) {
        self.held_back.push_back(Report::Health(health, as_of));
    }

    pub fn hand_over(&mut self) -> Result<(), Failure> {
        while let Some(report) = self.held_back.pop_front() {
            match self.queue.try_send(report) {
                Ok(()) => {}
                Err(TrySendError::Full(report)) => {
                    self.held_back.push_front(report);
                    self.drop_what_is_repeated();
                    break;
                }
                Err(TrySendError::Disconnected(_)) => return Err(Failure::ThreadDied("reporter")),
            }
        }
        Ok(())
    }

    /// The newest status and every regrasp event wait for room in the queue.
    fn drop_what_is_repeated(&mut self) {
        let is_status = |report: &&Report| matches!(report, Report::Status(..));
        let mut statuses_left = self.held_back.iter().filter(is_status).count();
        let before = self.held_back.len();
        self.held_back.retain(|report| match report {
            Report::Regrasp(_) => true,
            Report::Health(..) => false,
            Report::Status(..) => {
                statuses_left -= 1;
                statuses_left == 0
            }
        });
        self.dropped += (before - self.held_back.len()) as u64;
    }

    /// Publishes what is left, and ends the reporter's thread.
    pub fn finish(self) -> Result<(), Failure> {
        let died = || Failure::ThreadDied("reporter");
        for report in self.held_back {
            self.queue.send(report).map_err(|_| died())?;
        }
        drop(self.queue);
        self.reporter.join().map_err(|_| died())
    }
}
