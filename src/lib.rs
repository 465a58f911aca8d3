//! Tells a robot whether its grasp will hold.

#[doc(hidden)]
pub mod cli;
mod view;

pub mod config;
pub mod mechanics;
mod monitor;
mod sensing;
