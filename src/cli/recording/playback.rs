//! Drives the pipeline on the recording's clock, so every run gives the same output.

use std::io;
use std::time::Instant;

use indicatif::ProgressBar;

use super::slow_solves::SlowSolves;
use super::warn;
use crate::bag::Bag;
use crate::cli::Failure;
use crate::config::Configuration;
use crate::monitor::{Event, Solver, State};
use crate::pipeline::Pipeline;
use crate::sensing::messages::{Header, TransformStamped};
use crate::sensing::{Delivery, Schemas, Time, after, decode, encode};

/// Seconds of silence that are judged cycle by cycle. The rest is skipped: one message with a
/// wrong time would otherwise be followed by decades of statuses.
const LONGEST_SILENCE: f64 = 10.0;

type Observer<'a> = &'a mut dyn FnMut(&Event) -> io::Result<()>;

pub struct Playback {
    pipeline: Pipeline,
    slow_solves: SlowSolves,
    /// A message of static transforms, with the frames that the parameters place.
    pub frames: Vec<u8>,
}

impl Playback {
    pub fn new(configuration: &Configuration, schemas: &Schemas) -> Result<Self, String> {
        let frames = configuration
            .replay
            .frames
            .iter()
            .map(|(name, pose)| TransformStamped {
                header: Header::new(0, &configuration.settings.sensing.grasp_frame),
                child_frame_id: name.clone(),
                translation: pose.translation.into(),
                rotation: pose.rotation.coords.into(),
            });
        Ok(Self {
            pipeline: Pipeline::new(configuration.settings.clone(), schemas)?,
            slow_solves: SlowSolves::new(configuration.settings.monitor.analysis_timeout),
            frames: encode(&frames.collect::<Vec<_>>()),
        })
    }

    /// `routes` has the inputs that each topic feeds, and `clock` is the topic of simulated time.
    /// Gives what to warn of.
    pub(in crate::cli) fn play(
        self,
        bag: &Bag,
        routes: &[Vec<usize>],
        clock: Option<usize>,
        progress: &ProgressBar,
        on_event: Observer,
    ) -> Result<Vec<String>, Failure> {
        let mut inputs = self.pipeline.inputs().iter();
        let mut frames_input = inputs.position(|input| input.delivery == Delivery::Static);
        let mut run = Run {
            pipeline: self.pipeline,
            solver: Solver::default(),
            slow_solves: self.slow_solves,
            on_event,
            last_message: None,
            recorded: None,
            skips: 0,
            blindness: Some("nothing has arrived".into()),
        };
        // As in the node, simulated time is 0 until the clock has spoken.
        let mut simulated = clock.map(|_| 0);
        bag.play(|message| {
            run.recorded = clock.map(|_| message.time);
            if Some(message.topic) == clock
                && let Ok((sec, nanosec)) = decode(message.bytes)
            {
                let time = Header {
                    sec,
                    nanosec,
                    ..Header::default()
                };
                run.set_clock(simulated.replace(time.stamp()), time.stamp())?;
            }
            let inputs = &routes[message.topic];
            let time = simulated.unwrap_or(message.time);
            if !inputs.is_empty() {
                if let Some(input) = frames_input.take() {
                    run.deliver(&[input], &self.frames, time)?;
                }
                progress.inc(1);
                run.deliver(inputs, message.bytes, time)?;
            }
            Ok::<_, Failure>(())
        })?;
        Ok(run.finish(simulated.or(bag.end()))?)
    }
}

struct Run<'a> {
    pipeline: Pipeline,
    solver: Solver,
    slow_solves: SlowSolves,
    on_event: Observer<'a>,
    last_message: Option<Time>,
    /// The recording's time, which the outputs give, while the pipeline runs on simulated time.
    recorded: Option<Time>,
    skips: u64,
    /// The latest reason, for as long as every status has been `NO_DATA`.
    blindness: Option<String>,
}

impl Run<'_> {
    /// Messages must come in time order. A cycle that is due at their instant waits for them all.
    fn deliver(&mut self, inputs: &[usize], bytes: &[u8], time: Time) -> io::Result<()> {
        if self.last_message.is_none() || self.run_cycles_through(time.saturating_sub(1))? {
            self.cycle(time)?;
        }
        self.last_message = Some(time);
        for &input in inputs {
            self.pipeline.handle_message(input, bytes, time);
        }
        self.drain(time)
    }

    /// A clock that starts or goes back has no cycles to catch up on.
    fn set_clock(&mut self, before: Option<Time>, time: Time) -> io::Result<()> {
        if before.is_none_or(|before| before == 0 || time < before) {
            self.last_message = None;
        }
        self.deliver(&[], &[], time)
    }

    /// Runs on to the recording's `end`, since sensors can die before it. Gives what to warn of.
    fn finish(mut self, end: Option<Time>) -> io::Result<Vec<String>> {
        if let Some(end) = end {
            self.run_cycles_through(end)?;
        }
        let skips = self.skips;
        let note = format!(
            "silences of more than {LONGEST_SILENCE} s on every configured topic were cut short: {skips}"
        );
        // It depends on the machine, so it stays out of the report.
        if let Some(warning) = self.slow_solves.warning() {
            warn(&warning);
        }
        // An empty table of picks would otherwise pass for a shift without trouble.
        let blind = self
            .blindness
            .map(|reason| format!("every status is NO_DATA, so nothing was judged: {reason}"));
        Ok(blind
            .into_iter()
            .chain((skips > 0).then_some(note))
            .collect())
    }

    /// Tells whether it stopped short, at the longest silence.
    fn run_cycles_through(&mut self, time: Time) -> io::Result<bool> {
        let limit = self
            .last_message
            .map_or(time, |last| after(last, LONGEST_SILENCE));
        // At the end of time, deadlines no longer advance.
        let last = time.min(limit).min(Time::MAX - 1);
        while let Some(due) = self.pipeline.poll_timeout().filter(|due| *due <= last) {
            self.cycle(due)?;
        }
        self.skips += u64::from(limit < time);
        Ok(limit < time)
    }

    fn cycle(&mut self, now: Time) -> io::Result<()> {
        self.pipeline.handle_timeout(now);
        self.drain(now)
    }

    /// Solves take none of the recording's time.
    fn drain(&mut self, now: Time) -> io::Result<()> {
        while let Some(job) = self.pipeline.poll_job() {
            let start = Instant::now();
            let solution = self.solver.solve(job);
            self.slow_solves.on_solved(start.elapsed().as_secs_f64());
            self.pipeline.handle_solution(solution, now);
        }
        while let Some(mut event) = self.pipeline.poll_event() {
            if let Some(recorded) = self.recorded {
                match &mut event {
                    Event::Slip(warning) => warning.time = recorded,
                    Event::Status(status) | Event::Regrasp(status) => status.time = recorded,
                }
            }
            if let (Some(_), Event::Status(status)) = (&self.blindness, &event) {
                self.blindness = (status.state == State::NoData).then(|| status.reason.clone());
            }
            (self.on_event)(&event)?;
        }
        Ok(())
    }
}
