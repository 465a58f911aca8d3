//! From bytes to numbers: CDR, message definitions and field paths.

mod built_in;
pub mod cdr;
pub mod fields;
mod idl;
mod listing;
pub mod messages;
mod path;
pub mod schema;
mod walk;
