//! From bytes to numbers: CDR, message definitions and field paths.

pub mod cdr;
pub mod fields;
pub mod messages;
pub mod schema;
