//! Tests of the whole pipeline, from parameters and message bytes to statuses, on virtual time.

mod advice;
mod clocks;
mod faults;
mod grippers;
mod hostile;
mod parameters;
mod pinch;
mod presets;
mod recordings;
mod rig;
mod simulators;
mod slip;
mod states;
mod tactile;
mod tray;
