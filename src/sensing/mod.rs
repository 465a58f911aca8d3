//! Turns messages into contacts and loads.

mod time;

pub use time::*;
