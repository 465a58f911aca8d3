//! Wrenches, friction cones, closure, margins and equilibrium.

mod cone;
mod contact;
mod live;
mod scene;
mod validity;
mod wrench;

pub use cone::{Cone, Fit, Friction};
pub use contact::{Contact, ContactForce};
pub use live::{LiveAnalysis, LiveAnalyzer};
pub use scene::{Body, Motion, Scene};
pub use validity::Invalid;
pub use wrench::{Twist, Wrench};
