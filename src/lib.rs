//! Tells a robot whether its grasp will hold.

#[doc(hidden)]
pub mod cli;
mod view;
