//! Decides what the monitor got wrong, and what it could not have known.

pub mod excuses;
pub mod finding;
pub mod invariants;
pub mod outcomes;
mod senses;
