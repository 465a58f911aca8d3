//! The reflex's policy and the real monitor in a closed loop, in virtual time and without ROS.

mod closed_loop;
mod draw;
mod evidence;
mod harms;
mod invariants;
mod parameters;
#[allow(dead_code)]
#[path = "../scenarios/pinch.rs"]
mod pinch;
mod plant;
#[allow(dead_code)]
#[path = "../scenarios/rig.rs"]
mod rig;
mod story;
