//! Drives the pipeline on the caller's clock, with the cycles that `replay` would run.

use crate::monitor::{Command, Event, SlipWarning, Solver, Status};
use crate::pipeline::Pipeline;
use crate::sensing::{Time, after};

/// Seconds of a pause that are judged cycle by cycle, as in `replay`. The rest is skipped.
const LONGEST_PAUSE: f64 = 10.0;

/// An index into the pipeline's inputs, and a serialized message for it.
pub type Message = (usize, Vec<u8>);

pub struct Stream {
    pipeline: Pipeline,
    solver: Solver,
    /// `None` before the first step.
    pub now: Option<Time>,
    /// The latest.
    pub status: Status,
    /// For the caller to take.
    pub warnings: Vec<SlipWarning>,
}

impl Stream {
    pub fn new(pipeline: Pipeline) -> Self {
        Self {
            pipeline,
            solver: Solver::default(),
            now: None,
            status: Status::default(),
            warnings: Vec::new(),
        }
    }

    /// A cycle that is due at `now` waits for the messages.
    pub fn step(&mut self, now: Time, messages: &[Message]) {
        let reach = self.now.map(|last| last..=after(last, LONGEST_PAUSE));
        if let Some(reach) = &reach {
            self.run_cycles_through((now - 1).min(*reach.end()));
        }
        if !reach.is_some_and(|reach| reach.contains(&now)) {
            self.cycle(now);
        }
        for (input, bytes) in messages {
            self.pipeline.handle_message(*input, bytes, now);
            self.drain(now);
        }
        self.run_cycles_through(now);
        self.now = Some(now);
    }

    /// At the time of the last step.
    pub fn command(&mut self, command: Command) -> Result<String, String> {
        let now = self
            .now
            .ok_or("the monitor has no time yet: call step first")?;
        let answer = self.pipeline.handle_command(command, now);
        self.drain(now);
        answer
    }

    fn run_cycles_through(&mut self, time: Time) {
        while let Some(due) = self.pipeline.poll_timeout().filter(|due| *due <= time) {
            self.cycle(due);
        }
    }

    fn cycle(&mut self, now: Time) {
        self.pipeline.handle_timeout(now);
        self.drain(now);
    }

    fn drain(&mut self, now: Time) {
        while let Some(job) = self.pipeline.poll_job() {
            self.pipeline.handle_solution(self.solver.solve(job), now);
        }
        while let Some(event) = self.pipeline.poll_event() {
            match event {
                Event::Status(status) => self.status = *status,
                Event::Slip(warning) => self.warnings.push(warning),
                Event::Regrasp(_) => {}
            }
        }
    }
}
