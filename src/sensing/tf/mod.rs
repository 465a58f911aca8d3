//! Where each frame is, and how it moves.

pub mod frames;
pub mod motion;
pub mod transforms;
