//! The thread that spins the node and owns the pipeline.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use r2r::grasp_monitor::msg::SlipWarning;
use r2r::{Node, Publisher, QosProfile};
use tokio::sync::oneshot;

use super::clock::Clock;
use super::diagnostics::{Health, SolveTimes};
use super::inputs::{Inputs, SENSOR_DEPTH, hint_at_wrong_types};
use super::reporter::{Report, ReportQueue};
use super::solver::SolverThread;
use super::{Failure, messages};
use crate::monitor::Event;
use crate::pipeline::Pipeline;
use crate::sensing::Time;

/// The longest that a request from another thread waits to be noticed.
const LONGEST_SPIN: Duration = Duration::from_millis(10);
const HEALTH_PERIOD: Duration = Duration::from_secs(1);

type Task = Box<dyn FnOnce(&mut Pipeline, Time) + Send>;

enum Request {
    Run(Task),
    Stop,
}

/// How the services reach the pipeline. Each awaits its answer, which bounds the queue.
#[derive(Clone)]
pub struct MonitorHandle(Sender<Request>);

impl MonitorHandle {
    /// Runs `task` between two samples, so it must be quick.
    pub async fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Pipeline, Time) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send(Request::Run(Box::new(move |pipeline, now| {
            let _ = answer.send(task(pipeline, now));
        })));
        answered.await.map_err(|_| "the node is shutting down")?
    }

    pub fn stop(&self) {
        let _ = self.0.send(Request::Stop);
    }
}

pub struct MonitorLoop {
    pipeline: Pipeline,
    inputs: Inputs,
    clock: Clock,
    requests: Receiver<Request>,
    solver: SolverThread,
    solve_times: SolveTimes,
    outlet: Outlet,
    /// Spins in a row that found a message while a cycle was due.
    drained: usize,
    next_standstill_status: Instant,
    next_health: Instant,
}

impl MonitorLoop {
    pub fn new(
        node: &mut Node,
        pipeline: Pipeline,
        inputs: Inputs,
        clock: Clock,
        reports: ReportQueue,
    ) -> Result<(Self, MonitorHandle), Failure> {
        let (handle, requests) = mpsc::channel();
        let slip = node.create_publisher("~/slip", QosProfile::default().keep_last(100))?;
        let monitor = Self {
            pipeline,
            inputs,
            clock,
            requests,
            solver: SolverThread::start()?,
            solve_times: SolveTimes::default(),
            outlet: Outlet {
                slip,
                held_back: Vec::new(),
                reports,
            },
            drained: 0,
            next_standstill_status: Instant::now(),
            next_health: Instant::now() + HEALTH_PERIOD,
        };
        Ok((monitor, MonitorHandle(handle)))
    }

    pub fn run(mut self, node: &mut Node) -> Result<(), Failure> {
        loop {
            node.spin_once(self.longest_wait());
            let wall = Instant::now();
            self.clock.tick(wall);
            let now = self.clock.now();
            // Before the samples, or one that beats the first /clock message would be judged.
            self.report_standstill_if_due(wall, now);

            let mut heard = false;
            for (input, bytes) in self.inputs.received() {
                self.pipeline.handle_message(input, &bytes, now);
                self.outlet.collect(&mut self.pipeline);
                heard = true;
            }
            if let Some((solution, took)) = self.solver.take()? {
                self.solve_times.add(took);
                self.pipeline.handle_solution(solution, now);
            }
            match self.requests.try_recv() {
                Ok(Request::Run(task)) => task(&mut self.pipeline, now),
                Ok(Request::Stop) => return self.outlet.reports.finish(),
                Err(_) => {}
            }
            self.run_cycle_if_due(heard, now);

            self.outlet.collect(&mut self.pipeline);
            if let Some(job) = self.pipeline.poll_job() {
                self.solver.submit(job)?;
            }
            self.report_health_if_due(node, wall, now);
            self.outlet.hand_over()?;
        }
    }

    fn longest_wait(&self) -> Duration {
        if self.drained > 0 {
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
            .chain(self.solver.next_look())
            .fold(LONGEST_SPIN, Duration::min)
    }

    fn report_standstill_if_due(&mut self, wall: Instant, now: Time) {
        if self.clock.has_stopped()
            && !self.clock.is_catching_up()
            && wall >= self.next_standstill_status
        {
            self.pipeline.handle_stopped_clock(now);
            self.next_standstill_status =
                wall + Duration::from_secs_f64(1.0 / self.pipeline.rate());
        }
    }

    /// A spin takes one message from each topic. The queues are emptied first, so that the cycle
    /// judges the newest samples; but a flood cannot put it off for longer than one full queue.
    fn run_cycle_if_due(&mut self, heard: bool, now: Time) {
        let drained = mem::take(&mut self.drained);
        if self.clock.has_stopped() || self.clock.is_catching_up() {
            return;
        }
        let is_due = self.pipeline.poll_timeout().is_none_or(|due| now >= due);
        if is_due && heard && drained < SENSOR_DEPTH {
            self.drained = drained + 1;
        } else if is_due || self.clock.has_jumped_back() {
            self.pipeline.handle_timeout(now);
        }
    }

    fn report_health_if_due(&mut self, node: &Node, wall: Instant, now: Time) {
        if wall < self.next_health {
            return;
        }
        self.next_health = wall + HEALTH_PERIOD;
        let mut inputs = self.pipeline.health(now);
        hint_at_wrong_types(node, self.pipeline.inputs(), &mut inputs);
        self.outlet.held_back.push(Report::Health(Health {
            time: now,
            inputs,
            solve_times: mem::take(&mut self.solve_times),
            stalls: self.clock.stalls,
            dropped_reports: self.outlet.reports.dropped,
        }));
    }
}

/// Publishes slip warnings at once, and holds all else back until the spin's samples are judged.
struct Outlet {
    slip: Publisher<SlipWarning>,
    held_back: Vec<Report>,
    reports: ReportQueue,
}

impl Outlet {
    fn collect(&mut self, pipeline: &mut Pipeline) {
        while let Some(event) = pipeline.poll_event() {
            match event {
                Event::Slip(warning) => messages::publish(&self.slip, &messages::slip(&warning)),
                Event::Status(status) => self.held_back.push(Report::Status(status)),
                Event::Regrasp(status) => self.held_back.push(Report::Regrasp(status)),
            }
        }
    }

    fn hand_over(&mut self) -> Result<(), Failure> {
        self.held_back
            .drain(..)
            .try_for_each(|report| self.reports.send(report))
    }
}
