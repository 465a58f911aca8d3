//! The polytope near the origin of a convex set that is known only by its support points.

mod depth;
mod mesh;
mod pairing;
mod polytope;
mod search;
mod span;
mod vec6;

pub use depth::{ConvexSet, Depth, Termination};
pub use polytope::Polytope;
pub use span::Span;
pub use vec6::Vec6;
