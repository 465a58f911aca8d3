//! The thread that runs the full analysis, so that no sample waits for it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use super::{Failure, SOLVER_NICENESS, spawn, yield_to_monitor};
use crate::monitor::{Job, Solution, Solver};

/// A sample of a 1 kHz sensor ends the spin by then, so looking costs no spin of its own.
const FIRST_LOOK: Duration = Duration::from_micros(1200);

/// The pipeline has one job out at a time, which bounds both channels.
pub struct SolverThread {
    jobs: Sender<Job>,
    solutions: Receiver<(Solution, Duration)>,
    submitted: Option<Instant>,
}

impl SolverThread {
    pub fn start() -> Result<Self, Failure> {
        let (jobs, job_queue) = mpsc::channel();
        let (solved, solutions) = mpsc::channel();
        spawn("solver", move || {
            yield_to_monitor(SOLVER_NICENESS);
            let mut solver = Solver::default();
            for job in job_queue {
                let started = Instant::now();
                let solution = solver.solve(job);
                if solved.send((solution, started.elapsed())).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self {
            jobs,
            solutions,
            submitted: None,
        })
    }

    pub fn submit(&mut self, job: Job) -> Result<(), Failure> {
        self.submitted = Some(Instant::now());
        self.jobs
            .send(job)
            .map_err(|_| Failure::ThreadDied("solver"))
    }

    /// A finished solution, with the time that it took.
    pub fn take(&mut self) -> Result<Option<(Solution, Duration)>, Failure> {
        match self.solutions.try_recv() {
            Ok(solved) => {
                self.submitted = None;
                Ok(Some(solved))
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Failure::ThreadDied("solver")),
        }
    }

    /// When to look for a solution again, since nothing can wake a spin from another thread.
    pub fn next_look(&self, rate: f64) -> Option<Duration> {
        let soonest = FIRST_LOOK.min(Duration::from_secs_f64(1.0 / rate) / 3);
        self.submitted
            .map(|submitted| soonest.max(submitted.elapsed() / 2))
    }
}
