//! Reads scenes and parameters into validated types.

mod text;

pub use text::read_text;
