//! The polytope near the origin of a convex set that is known only by its support points.

mod cover;
mod depth;
mod lanes;
mod mesh;
mod polytope;
mod search;
mod span;
mod vec6;

pub use cover::Cover;
pub use depth::{ConvexSet, Depth, Termination};
pub use lanes::{LANES, Lanes, vectorized};
pub use polytope::Polytope;
pub use span::Span;
pub use vec6::Vec6;
