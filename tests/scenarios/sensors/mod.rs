//! Each kind of sensor: what it publishes, and how it errs.

mod contact_points;
mod counts;
mod errors;
mod gazebo;
mod patches;
mod presets;
mod tactile;
mod wrist;
mod zeroing;
