//! Whether `held_probability` means what it says.

use std::fmt;

use grasp_monitor::internals::monitor::{Cause, State, Status};

use crate::run::{Run, held_probability, time_of};

/// The bins are narrow at the ends, where the verdicts are made.
const EDGES: [f64; 10] = [0.0, 0.01, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99, 1.0];

/// Each sum is over seconds.
#[derive(Clone, Copy, Default)]
struct Bin {
    seconds: f64,
    said: f64,
    held: f64,
    squared_error: f64,
}

#[derive(Clone, Default)]
pub struct Calibration {
    /// Of all statuses, and of those in which a grasp is established.
    bins: [[Bin; 2]; EDGES.len() - 1],
}

fn is_established(status: &Status) -> bool {
    match status.state {
        State::Stable | State::Marginal | State::Slipping => true,
        State::Touching => !matches!(status.cause, Cause::Settling | Cause::TooFewContacts),
        _ => false,
    }
}

impl Bin {
    fn add(&mut self, other: &Self) {
        self.seconds += other.seconds;
        self.said += other.said;
        self.held += other.held;
        self.squared_error += other.squared_error;
    }
}

impl Calibration {
    pub fn of(run: &Run) -> Self {
        let mut calibration = Self::default();
        for pair in run.statuses().windows(2) {
            let Some(probability) = held_probability(&pair[0]) else {
                continue;
            };
            let time = time_of(&pair[0]);
            let seconds = time_of(&pair[1]) - time;
            let held = f64::from(run.history.at(time).hold.is_some());
            let index = EDGES[1..EDGES.len() - 1].partition_point(|edge| *edge <= probability);
            let moment = Bin {
                seconds,
                said: seconds * probability,
                held: seconds * held,
                squared_error: seconds * (probability - held).powi(2),
            };
            let [all, established] = &mut calibration.bins[index];
            all.add(&moment);
            if is_established(&pair[0]) {
                established.add(&moment);
            }
        }
        calibration
    }

    pub fn add(&mut self, other: &Self) {
        self.bins
            .as_flattened_mut()
            .iter_mut()
            .zip(other.bins.as_flattened())
            .for_each(|(bin, other)| bin.add(other));
    }
}

/// Nothing, if no status had the probability.
impl fmt::Display for Calibration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut all = Bin::default();
        self.bins.iter().for_each(|[bin, _]| all.add(bin));
        if all.seconds == 0.0 {
            return Ok(());
        }
        let columns = "   seconds  mean said  truly held";
        writeln!(
            out,
            "{:16}{:>32}{:>33}",
            "", "at any time", "in an established grasp"
        )?;
        writeln!(out, "held_probability{columns}{columns}")?;
        for (bins, edges) in self.bins.iter().zip(EDGES.windows(2)) {
            write!(out, "{:.2} to {:.2}    ", edges[0], edges[1])?;
            for bin in bins.iter().filter(|bin| bin.seconds > 0.0) {
                let [said, held] = [bin.said, bin.held].map(|sum| sum / bin.seconds);
                write!(out, "{:10.1}{said:11.3}{held:12.3}", bin.seconds)?;
            }
            writeln!(out)?;
        }
        writeln!(out, "Brier score: {:.4}\n", all.squared_error / all.seconds)
    }
}
