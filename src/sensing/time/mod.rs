//! Instants, and the smoothing that goes by them.

mod stamps;

pub use stamps::{Lateness, OTHER_CLOCK, Stamps};

/// Nanoseconds since the epoch of whichever clock drives the pipeline.
pub type Time = i64;

pub fn seconds_between(earlier: Time, later: Time) -> f64 {
    later.saturating_sub(earlier) as f64 / 1e9
}

pub fn after(time: Time, seconds: f64) -> Time {
    time.saturating_add((seconds * 1e9).round() as Time)
}

/// The weight of a new sample in a first-order low-pass filter.
pub fn smoothing(interval: f64, time_constant: f64) -> f64 {
    if time_constant > 0.0 {
        -(-interval / time_constant).exp_m1()
    } else {
        1.0
    }
}

/// Stamps that advance by less than this share of our time would freeze the filters.
const SLOWEST_STAMPS: f64 = 0.01;

/// The seconds between a stream's samples.
#[derive(Default)]
pub struct Pace {
    /// The last sample's arrival and stamp.
    last: Option<(Time, Option<Time>)>,
}

impl Pace {
    /// Stamps decide where they are plausible, because delivery bunches samples. The first
    /// interval is infinite.
    pub fn interval(&mut self, stamp: Option<Time>, timeout: f64, now: Time) -> f64 {
        let stamp = stamp.filter(|stamp| *stamp > 0);
        let Some((arrived, last_stamp)) = self.last.replace((now, stamp)) else {
            return f64::INFINITY;
        };
        let gap = seconds_between(arrived, now).abs();
        let by_stamps = last_stamp
            .zip(stamp)
            .map(|(last, stamp)| seconds_between(last, stamp));
        let is_plausible =
            |interval: &f64| *interval > gap * SLOWEST_STAMPS && *interval <= gap + timeout;
        by_stamps.filter(is_plausible).unwrap_or(gap)
    }
}
