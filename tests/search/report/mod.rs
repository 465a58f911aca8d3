//! What a search prints.

pub mod calibration;
pub mod story;
pub mod tables;
pub mod trace;
