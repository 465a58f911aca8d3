//! Closure, epsilon and the disturbance margin: each is the depth of the origin in a wrench set.

mod budget;
mod disturbance;
mod epsilon;
mod search;
mod tracker;
mod warm_start;

pub use budget::Budget;
pub use disturbance::disturbance;
pub use epsilon::{closure_depth, depths, epsilon, is_closed, live_epsilon};
pub use tracker::{Demand, Tracker};
