//! Whether `held_probability` means what it says.

use std::fmt;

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
    bins: [Bin; EDGES.len() - 1],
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
            calibration.bins[index].add(&Bin {
                seconds,
                said: seconds * probability,
                held: seconds * held,
                squared_error: seconds * (probability - held).powi(2),
            });
        }
        calibration
    }

    pub fn add(&mut self, other: &Self) {
        self.bins
            .iter_mut()
            .zip(&other.bins)
            .for_each(|(bin, other)| bin.add(other));
    }
}

/// Nothing, if no status had the probability.
impl fmt::Display for Calibration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut all = Bin::default();
        self.bins.iter().for_each(|bin| all.add(bin));
        if all.seconds == 0.0 {
            return Ok(());
        }
        writeln!(out, "held_probability   seconds  mean said  truly held")?;
        for (bin, edges) in self
            .bins
            .iter()
            .zip(EDGES.windows(2))
            .filter(|(bin, _)| bin.seconds > 0.0)
        {
            let [said, held] = [bin.said, bin.held].map(|sum| sum / bin.seconds);
            let range = format!("{:.2} to {:.2}", edges[0], edges[1]);
            writeln!(out, "{range:16}{:10.1}{said:11.3}{held:12.3}", bin.seconds)?;
        }
        writeln!(out, "Brier score: {:.4}\n", all.squared_error / all.seconds)
    }
}
