//! Slip, staleness and the state machine.

mod status;

pub use status::*;
