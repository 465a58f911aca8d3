//! The node's messages. One layout of each gives what the node publishes, a recording's bytes and JSON.

mod definitions;
mod marker;
mod parts;
mod status;
mod topics;

pub(crate) use definitions::Definitions;
pub(crate) use marker::encode_markers;
pub(super) use parts::epoch_seconds;
pub(crate) use parts::without_nul;
pub(crate) use status::{encode_regrasp, encode_slip, encode_status, write_status_json};
#[cfg(feature = "python")]
pub(crate) use status::{slip_fields, timed_status};
pub(crate) use topics::{MARKER_PERIOD, NodeMessages, NodeTopic};
