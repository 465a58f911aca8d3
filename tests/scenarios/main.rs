//! Tests of the whole pipeline, from parameters and message bytes to statuses, on virtual time.

mod abilities;
mod advice;
mod clocks;
mod counts;
mod driver;
mod faults;
mod freshness;
mod gazebo;
mod grip_force;
mod grippers;
mod hostile;
mod late_solver;
mod panics;
mod parameters;
mod patches;
mod picks;
mod pinch;
mod power_grasps;
mod presets;
mod recordings;
mod released;
mod rig;
mod robotiq;
mod sensor_errors;
#[path = "../simulator/mod.rs"]
mod simulator;
mod simulators;
mod slip;
mod states;
mod support;
mod tactile;
mod tray;
mod unknown_friction;
mod weighing;
mod zeroing;
