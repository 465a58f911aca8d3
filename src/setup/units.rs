//! Guesses a sensor's units from the size of its readings.

use super::draft::Draft;
use crate::config::Value;

/// A sensor of the normal force alone usually reads in grams, if not in newtons.
pub const NEWTONS_A_GRAM: f64 = 0.00981;
/// No finger sensor reads this many newtons, so a greater number is in counts or grams.
const MOST_NEWTONS: f64 = 300.0;
/// Metres. A longer lever than this means that the torque is in newton millimetres.
const LONGEST_LEVER: f64 = 0.2;

/// The factor to newtons for a sensor whose grip reads as `grip`.
pub fn force_scale(grip: f64) -> f64 {
    let mut scale = 1.0;
    while grip * scale > MOST_NEWTONS {
        scale /= 1000.0;
    }
    scale
}

/// The further factor to newton metres for a sensor whose torque over force reads as `lever`.
pub fn torque_scale(lever: f64) -> f64 {
    if lever > LONGEST_LEVER { 0.001 } else { 1.0 }
}

/// Writes nothing for readings in newtons.
pub fn write_force_scale(key: &str, scale: f64, draft: &mut Draft) {
    if scale != 1.0 {
        draft.assume(
            key,
            Value::Double(scale),
            "the readings are too large for newtons",
        );
        draft.report_missing(
            "the sensors' unit",
            "press a pad on a scale, and set force_scale",
        );
    }
}
