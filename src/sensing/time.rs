//! Instants, and the smoothing that goes by them.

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
