//! Shows verdicts as text, JSON, pages and markers. It decides nothing.

mod check;
mod contact_slots;
mod csv;
mod escape;
#[cfg(test)]
mod fixtures;
mod json;
#[cfg(any(feature = "ros", test))]
mod markers;
mod palette;
mod report;
mod timeline;

pub(crate) use check::{AccelerationLimit, CheckedScene};
pub(crate) use csv::StatusTable;
pub(crate) use escape::{escape_markup, printable, printable_lines};
pub(crate) use json::write_status_json;
#[cfg(feature = "ros")]
pub(crate) use markers::{Marker, MarkerScene};
pub(crate) use report::{Provenance, Report};
pub(crate) use timeline::Timeline;
#[cfg(feature = "ros")]
pub(crate) use timeline::status_line;
