//! A log's times, in whatever unit it has them.

use std::ops::Range;

use crate::config::TIME_UNITS;
use crate::sensing::Time;

/// Nanoseconds between rows, from 5 kHz to 5 Hz. Each unit is a thousand of the next, so only one
/// can fit.
const USUAL_STEP: Range<f64> = 2e5..2e8;
/// A stated unit may give from 100 kHz to 2 Hz.
const POSSIBLE_STEP: Range<f64> = 1e4..5e8;
/// Nanoseconds by which rows from several devices may be out of order.
const DISORDER: f64 = 5e7;

/// Rows come in batches of a few. Far more with one time means that its digits were lost.
const MAX_ROWS_PER_TIME: usize = 50;

/// The unit in a name such as `time_ms` or `t [s]`.
fn named_unit(column: &str) -> Option<f64> {
    let column = column.to_lowercase().replace(['\u{b5}', '\u{3bc}'], "u");
    let word = column
        .rsplit(|letter: char| !letter.is_alphabetic())
        .find(|word| !word.is_empty())?;
    TIME_UNITS
        .iter()
        .find(|(name, _)| *name == word)
        .map(|(_, unit)| *unit)
}

/// `values` are those of `column`, each with its line.
pub(super) fn times(
    column: &str,
    values: &[(u64, f64)],
    stated_unit: Option<f64>,
) -> Result<Vec<Time>, String> {
    if let Some((line, _)) = values.iter().find(|(_, value)| !value.is_finite()) {
        return Err(format!("line {line} has no time in the column {column}"));
    }
    let mut steps: Vec<_> = values
        .windows(2)
        .map(|pair| (pair[1].1 - pair[0].1).abs())
        .collect();
    steps.retain(|step| *step > 0.0);
    steps.sort_by(f64::total_cmp);
    let Some(step) = steps
        .get(steps.len() / 2)
        .filter(|_| steps.len() * MAX_ROWS_PER_TIME >= values.len())
    else {
        return Err(format!(
            "the times in the column {column} hardly change; name the right one in \
             replay.time, and save it with all its digits"
        ));
    };
    let fitting = TIME_UNITS
        .iter()
        .map(|(_, unit)| *unit)
        .find(|unit| USUAL_STEP.contains(&(step * unit)));
    let unit = stated_unit.or(named_unit(column)).or(fitting);
    let Some(unit) = unit.filter(|unit| POSSIBLE_STEP.contains(&(step * unit))) else {
        return Err(format!(
            "the times in the column {column} are {step} apart, which is no sensor's rate in \
             their unit; set replay.time_unit to s, ms, us or ns"
        ));
    };
    if let Some(pair) = values
        .windows(2)
        .find(|pair| (pair[0].1 - pair[1].1) * unit > DISORDER)
    {
        return Err(format!(
            "line {}: the time goes back from {} to {}; sort the rows, or split the log there",
            pair[1].0, pair[0].1, pair[1].1
        ));
    }
    if values[0].1 > values[values.len() - 1].1 {
        return Err(format!(
            "the times in the column {column} fall; sort the rows by time"
        ));
    }
    // To the microsecond, which a number of seconds since the epoch still holds.
    let microseconds = |value: f64| (value * (unit / 1e3)).round() as Time;
    Ok(values
        .iter()
        .map(|(_, value)| microseconds(*value).saturating_mul(1000))
        .collect())
}
