//! The bookkeeping that lets the application use the relay as it would the controller.

mod goals;
mod twins;

pub use goals::{Cancellation, GoalId, Goals, Progress};
pub use twins::{Lane, Twins};
