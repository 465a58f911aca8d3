//! The mechanics, through the public library.

mod cases;
mod degenerate;
mod live;
mod properties;
mod random;
mod scene_files;
mod verify;
