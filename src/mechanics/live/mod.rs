//! The analysis that the monitor repeats on every cycle, which goes on from the last.

mod analyzer;
mod result;

pub use analyzer::LiveAnalyzer;
pub use result::LiveAnalysis;
