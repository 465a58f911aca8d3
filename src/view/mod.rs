//! Shows verdicts as text, JSON, pages and markers. It decides nothing.

mod check;
mod contact_slots;
mod csv;
mod escape;
mod markers;
mod message;
mod palette;
mod picks;
mod report;
mod timeline;

pub(crate) use check::{AccelerationLimit, CheckedScene};
pub(crate) use csv::StatusTable;
pub(crate) use escape::{escape_markup, printable, printable_lines};
#[cfg(feature = "ros")]
pub(crate) use markers::MarkerScene;
pub(crate) use message::{Definitions, NodeMessages, NodeTopic, write_status_json};
#[cfg(feature = "ros")]
pub(crate) use message::{
    MARKER_PERIOD, encode_markers, encode_regrasp, encode_slip, encode_status, without_nul,
};
#[cfg(feature = "python")]
pub(crate) use message::{slip_fields, timed_status};
pub(crate) use picks::{write_picks_csv, write_picks_text};
pub(crate) use report::{AROUND_A_PICK, Provenance, Report};
#[cfg(feature = "ros")]
pub(crate) use timeline::status_line;
pub(crate) use timeline::{Timeline, time_of};
