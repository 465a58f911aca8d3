//! Reads scenes and parameters into validated types.

mod bag_metadata;
mod text;

pub(crate) use bag_metadata::read_bag_file_names;
pub use text::read_text;
