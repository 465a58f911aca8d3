//! Everything about one scene, each verdict with its proof.

mod matrices;
mod proofs;
mod results;
mod scene;

pub use matrices::{ConeInequalities, GraspMatrix, cone_inequalities, grasp_matrix};
pub use proofs::escape;
pub use results::{Analysis, Closure, Equilibrium};
pub use scene::{RESULTS, analyze, analyze_some, epsilon};
