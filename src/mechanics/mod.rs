//! Wrenches, friction cones, closure, margins and equilibrium. See `docs/mechanics.md`.

mod analysis;
mod cone;
mod conic;
mod contact;
mod disturbance;
mod equilibrium;
mod forces;
mod frame;
mod geometry;
mod live;
mod live_analysis;
mod margins;
mod matrices;
mod model;
mod program;
mod proofs;
mod reach;
mod results;
mod scene;
mod section;
mod thresholds;
mod validity;
mod wrench;

pub use analysis::{analyze, epsilon};
pub use cone::{Cone, Fit, Friction};
pub use contact::{Contact, ContactForce};
pub use live::LiveAnalyzer;
pub use live_analysis::LiveAnalysis;
pub use matrices::{ConeInequalities, GraspMatrix, cone_inequalities, grasp_matrix};
pub use results::{Analysis, Bounds, Closure, Equilibrium};
pub use scene::{Body, Motion, Scene};
pub use thresholds::max_acceleration;
pub use validity::Invalid;
pub(crate) use validity::check_count;
pub use wrench::{Twist, Wrench};
