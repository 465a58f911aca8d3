//! A log's times: which column has them, and in what unit.

use std::ops::Range;

use super::numbers::number;
use super::table::{Row, Table};
use crate::config::{ReplaySettings, TIME_UNITS};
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

/// Parts of a time column's name, its whole name, and parts that make it a counter's.
const TIME_WORDS: [&str; 4] = ["time", "stamp", "date", "elapsed"];
const TIME_NAMES: [&str; 7] = ["t", "ts", "tus", "sec", "secs", "seconds", "millis"];
const COUNTER_WORDS: [&str; 4] = ["step", "index", "count", "seq"];

const REMEDY: &str = "name the column of times in replay.time, or give the rows a second in \
                      replay.rate (for setup, --rate)";

fn words(column: &str) -> Vec<String> {
    let column = column.to_lowercase().replace(['\u{b5}', '\u{3bc}'], "u");
    let words = column.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// The unit in a name such as `time_ms` or `t [s]`.
fn named_unit(column: &str) -> Option<f64> {
    let last = words(column).pop()?;
    let unit = TIME_UNITS.iter().find(|(name, _)| *name == last);
    unit.map(|(_, unit)| *unit)
}

pub(super) fn is_named_as_time(column: &str) -> bool {
    let mut words = words(column);
    let says = |parts: &[&str]| parts.iter().any(|part| words.concat().contains(part));
    if says(&TIME_WORDS) {
        return !says(&COUNTER_WORDS);
    }
    if named_unit(column).is_some() {
        words.pop();
    }
    matches!(&words[..], [word] if TIME_NAMES.contains(&word.as_str()))
}

/// The first that is named as time and can be read, or else the very first.
fn likely_column(table: &Table) -> Result<&str, String> {
    let sample = table.first_sample();
    let mut named = sample.iter().filter(|(name, _)| is_named_as_time(name));
    let readable = named.clone().find(|(_, cell)| number(cell).is_some());
    let has_decimals = |(_, cell): &&(&str, String)| cell.contains(['.', ',']);
    let first = sample.first();
    let likely = readable.or(first.filter(has_decimals)).or(named.next());
    match likely.or(first) {
        Some((name, cell)) if number(cell).is_some() => Ok(name),
        Some((name, cell)) => Err(format!(
            "the column {name:?} begins with {cell:?}, which is no time and no date such as \
             2024-05-17 14:03:59.25; {REMEDY}"
        )),
        None => Err("it has no rows of numbers".into()),
    }
}

pub(super) enum Clock<'a> {
    /// Rows a second.
    Rate(f64),
    Column {
        name: &'a str,
        /// In nanoseconds.
        unit: Option<f64>,
        /// The parameters name the column or its unit, so it is no row counter.
        is_stated: bool,
    },
}

impl<'a> Clock<'a> {
    pub fn find(table: &'a Table, settings: &'a ReplaySettings) -> Result<Self, String> {
        if let Some(rate) = settings.rate {
            return Ok(Self::Rate(rate));
        }
        let name = match &settings.time {
            Some(name) => name,
            None => likely_column(table)?,
        };
        Ok(Self::Column {
            name,
            unit: settings.time_unit.or(named_unit(name)),
            is_stated: settings.time.is_some() || settings.time_unit.is_some(),
        })
    }

    pub fn column(&self) -> Option<&'a str> {
        match self {
            Self::Rate(_) => None,
            Self::Column { name, .. } => Some(name),
        }
    }

    /// Each row's values begin with that of [`Self::column`]. The `paced` rows are one device's,
    /// since the rows of several may follow each other at any distance.
    pub fn times(&self, rows: &[Row], paced: &[&Row]) -> Result<Vec<Time>, String> {
        let (column, unit, is_stated) = match *self {
            Self::Rate(rate) => {
                let time = |index| to_time(index as f64, 1e9 / rate);
                return Ok((0..rows.len()).map(time).collect());
            }
            Self::Column {
                name,
                unit,
                is_stated,
            } => (name, unit, is_stated),
        };
        if let Some(row) = rows.iter().find(|row| !row.values[0].is_finite()) {
            let line = row.line;
            return Err(format!("line {line} has no time in the column {column}"));
        }
        if !is_stated && unit.is_none() && !shows_time(column, rows) {
            return Err(format!(
                "the column {column:?} may count rows or hold anything else; {REMEDY}"
            ));
        }
        let unit = fitting_unit(column, unit, paced)?;
        let goes_back = |pair: &&[Row]| (pair[0].values[0] - pair[1].values[0]) * unit > DISORDER;
        if let Some([before, row]) = rows.windows(2).find(goes_back) {
            return Err(format!(
                "line {}: the time goes back from {} to {}; sort the rows, or split the log there",
                row.line, before.values[0], row.values[0]
            ));
        }
        if rows[0].values[0] > rows[rows.len() - 1].values[0] {
            return Err(format!(
                "the times in the column {column} fall; sort the rows by time"
            ));
        }
        Ok(rows
            .iter()
            .map(|row| to_time(row.values[0], unit))
            .collect())
    }
}

/// Whole numbers may be a counter's. So they need a time's name, and must not go 0, 1, 2.
fn shows_time(column: &str, rows: &[Row]) -> bool {
    let times = || rows.iter().map(|row| row.values[0]);
    if is_named_as_time(column) {
        let counts = (0..rows.len()).map(|index| rows[0].values[0] + index as f64);
        return rows[0].values[0] > 1.0 || !times().eq(counts);
    }
    let rises = times().zip(times().skip(1)).filter(|(a, b)| a < b).count();
    // Noise rises in half of the rows, and a clock in nearly all.
    times().any(|time| time.fract() != 0.0) && 4 * rises > 3 * rows.len()
}

fn fitting_unit(column: &str, stated: Option<f64>, rows: &[&Row]) -> Result<f64, String> {
    let step = |pair: &[&Row]| (pair[1].values[0] - pair[0].values[0]).abs();
    let mut steps: Vec<_> = rows.windows(2).map(step).collect();
    steps.retain(|step| *step > 0.0);
    steps.sort_by(f64::total_cmp);
    if steps.len() * MAX_ROWS_PER_TIME < rows.len() {
        return Err(format!(
            "the times in the column {column} hardly change; save all their digits, {REMEDY}"
        ));
    }
    let step = steps[steps.len() / 2];
    let mut units = TIME_UNITS.iter().map(|(_, unit)| *unit);
    let unit = stated.or(units.find(|unit| USUAL_STEP.contains(&(step * unit))));
    let unit = unit.filter(|unit| POSSIBLE_STEP.contains(&(step * unit)));
    unit.ok_or(format!(
        "the times in the column {column} are {step} apart, which is no sensor's rate in their \
         unit; set replay.time_unit to s, ms, us or ns"
    ))
}

/// To the microsecond, which a number of seconds since the epoch still holds.
fn to_time(value: f64, unit: f64) -> Time {
    ((value * (unit / 1e3)).round() as Time).saturating_mul(1000)
}
