//! The thread that spins the node and owns the pipeline.

use std::mem;
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use r2r::Node;

use super::Failure;
use super::clock::Clock;
use super::handle::Request;
use super::inputs::{Inputs, SENSOR_DEPTH};
use super::outputs::{Health, Outbox, SolveTimes};
use super::services::Services;
use super::solver::SolverThread;
use crate::monitor::State;
use crate::pipeline::Pipeline;
use crate::sensing::Time;

/// The longest that a request from another thread waits to be noticed.
const LONGEST_SPIN: Duration = Duration::from_millis(10);
/// A burst of requests is worked off this many at a time, with the samples in between.
const REQUESTS_PER_SPIN: usize = 16;
/// An empty hand has no slip to warn of, so its samples gather for this long, and are read without
/// a wait for each. It is a twentieth of the default `settle_time`, and fills no queue under 20 kHz.
const IDLE_NAP: Duration = Duration::from_millis(5);
const HEALTH_PERIOD: Duration = Duration::from_secs(1);

pub struct MonitorLoop {
    pipeline: Pipeline,
    inputs: Inputs,
    clock: Clock,
    services: Services,
    requests: Receiver<Request>,
    solver: SolverThread,
    solve_times: SolveTimes,
    outbox: Outbox,
    /// Spins in a row that found a message while a cycle was due.
    drained: usize,
    has_more_requests: bool,
    /// The hand is empty, and the last spin found a message.
    is_reading_batch: bool,
    next_standstill_status: Instant,
    next_health: Instant,
}

impl MonitorLoop {
    pub fn new(
        pipeline: Pipeline,
        inputs: Inputs,
        clock: Clock,
        services: Services,
        requests: Receiver<Request>,
        outbox: Outbox,
    ) -> Result<Self, Failure> {
        Ok(Self {
            pipeline,
            inputs,
            clock,
            services,
            requests,
            solver: SolverThread::start()?,
            solve_times: SolveTimes::default(),
            outbox,
            drained: 0,
            has_more_requests: false,
            is_reading_batch: false,
            next_standstill_status: Instant::now(),
            next_health: Instant::now() + HEALTH_PERIOD,
        })
    }

    pub fn run(mut self, node: &mut Node) -> Result<(), Failure> {
        loop {
            node.spin_once(self.longest_wait());
            let wall = Instant::now();
            self.clock.tick(wall);
            let now = self.clock.now();
            // Before the samples, or one that beats the first /clock message would be judged.
            let mut has_judged = self.report_standstill_if_due(wall, now);

            let mut heard = false;
            for (input, bytes) in self.inputs.received() {
                self.pipeline.handle_message(input, &bytes, now);
                self.outbox
                    .collect(&mut self.pipeline, self.clock.read_at());
                heard = true;
            }
            if let Some((solution, took)) = self.solver.take()? {
                self.solve_times.add(took);
                self.pipeline.handle_solution(solution, now);
            }
            self.services.pass_on_requests();
            if self.run_requests(now).is_break() {
                return self.outbox.finish();
            }
            has_judged |= self.run_cycle_if_due(heard, now);

            self.outbox
                .collect(&mut self.pipeline, self.clock.read_at());
            if let Some(job) = self.pipeline.poll_job() {
                self.solver.submit(job)?;
            }
            // The diagnostics repeat the state, which after a stall must first be judged again.
            if has_judged && wall >= self.next_health {
                self.report_health(node, wall, now);
            }
            self.outbox.hand_over()?;
            self.nap_after_batch(heard);
        }
    }

    /// A simulator may run many times faster than the wall clock, so a nap would be a stall to it.
    fn nap_after_batch(&mut self, heard: bool) {
        let is_idle = self.pipeline.state() == State::Empty && !self.clock.is_simulated();
        let was_reading = mem::replace(&mut self.is_reading_batch, is_idle && heard);
        if is_idle && was_reading && !heard {
            thread::sleep(self.longest_wait().min(IDLE_NAP));
        }
    }

    fn run_requests(&mut self, now: Time) -> ControlFlow<()> {
        let mut count = 0;
        for request in self.requests.try_iter().take(REQUESTS_PER_SPIN) {
            match request {
                Request::Run(task) => task(&mut self.pipeline, now),
                Request::Stop => return ControlFlow::Break(()),
            }
            count += 1;
        }
        self.has_more_requests = count == REQUESTS_PER_SPIN;
        ControlFlow::Continue(())
    }

    fn longest_wait(&self) -> Duration {
        if self.drained > 0 || self.has_more_requests || self.is_reading_batch {
            return Duration::ZERO;
        }
        let limit = if self.clock.is_catching_up() {
            None
        } else if self.clock.has_stopped() {
            Some(
                self.next_standstill_status
                    .saturating_duration_since(Instant::now()),
            )
        } else {
            self.clock
                .until(self.pipeline.poll_timeout().unwrap_or(Time::MIN))
        };
        limit
            .into_iter()
            .chain(self.solver.next_look(self.pipeline.rate()))
            .fold(LONGEST_SPIN, Duration::min)
    }

    /// Says whether it was due.
    fn report_standstill_if_due(&mut self, wall: Instant, now: Time) -> bool {
        let is_due = self.clock.has_stopped()
            && !self.clock.is_catching_up()
            && wall >= self.next_standstill_status;
        if is_due {
            self.pipeline.handle_stopped_clock(now);
            self.next_standstill_status =
                wall + Duration::from_secs_f64(1.0 / self.pipeline.rate());
        }
        is_due
    }

    /// Says whether it ran.
    ///
    /// A spin takes one message from each topic. The queues are emptied first, so that the cycle
    /// judges the newest samples; but a flood cannot put it off for longer than one full queue.
    fn run_cycle_if_due(&mut self, heard: bool, now: Time) -> bool {
        let drained = mem::take(&mut self.drained);
        if self.clock.has_stopped() || self.clock.is_catching_up() {
            return false;
        }
        let is_due = self.pipeline.poll_timeout().is_none_or(|due| now >= due);
        if is_due && heard && drained < SENSOR_DEPTH {
            self.drained = drained + 1;
            return false;
        }
        let runs = is_due || self.clock.has_jumped_back();
        if runs {
            self.pipeline.handle_timeout(now);
        }
        runs
    }

    fn report_health(&mut self, node: &Node, wall: Instant, now: Time) {
        self.next_health = wall + HEALTH_PERIOD;
        let mut inputs = self.pipeline.health(now);
        self.inputs.publishers.check(node, &mut inputs);
        let health = Health {
            time: now,
            inputs,
            abilities: self.pipeline.abilities(),
            solve_times: mem::take(&mut self.solve_times),
            stalls: self.clock.stalls,
            dropped_reports: self.outbox.dropped,
        };
        self.outbox.add_health(health, wall);
    }
}
