//! Questions about a convex set in six dimensions that is known only by its support points.

mod corral;
mod depth;
mod mesh;
mod pairing;
mod search;
mod span;
mod vec6;

pub use corral::{cast, separation};
pub use depth::{Depth, Effort, Expander, Probe};
pub use vec6::Vec6;
