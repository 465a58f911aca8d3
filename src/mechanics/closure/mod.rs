//! Closure, epsilon and the disturbance margin: each is the depth of the origin in a wrench set.

mod budget;
mod disturbance;
mod epsilon;

pub use budget::Budget;
pub use disturbance::{WarmStart, disturbance};
pub use epsilon::{closure_depth, depths, epsilon, is_closed};
