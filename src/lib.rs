//! Tells a robot whether its grasp will hold.

mod bag;
#[doc(hidden)]
pub mod cli;
mod view;

pub mod config;
pub mod mechanics;
mod monitor;
mod pipeline;
#[cfg(feature = "ros")]
#[doc(hidden)]
pub mod ros;
mod sensing;
