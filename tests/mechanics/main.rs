//! The mechanics, through the public library.

mod cases;
mod checked;
mod cones;
mod degenerate;
mod live;
mod meanings;
mod properties;
mod random;
mod reuse;
mod scene_files;
mod verify;
