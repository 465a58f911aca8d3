//! The analysis that the monitor repeats on every cycle, which goes on from the last.

mod analyzer;
mod gates;
mod loads;
mod margins;
mod result;
mod suppositions;
#[cfg(test)]
mod tests;

pub use analyzer::LiveAnalyzer;
pub use gates::Gates;
pub use result::LiveAnalysis;
pub use suppositions::{holding_force, required_force, scene_holds};
