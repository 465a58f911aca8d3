//! Reads scenes and parameters into validated types.

mod bag_metadata;
mod parameters;
#[cfg(feature = "ros")]
mod rcl_check;
mod scene;
mod text;
mod tree;

pub(crate) use bag_metadata::read_bag_file_names;
#[cfg(feature = "internals")]
pub use parameters::all_declarations;
pub use parameters::{
    Configuration, Declaration, Fallback, NodeSettings, Parameters, ServiceSettings, Value,
    ValueType, configure, configure_reflex, read_override, read_parameter_file,
};
pub(crate) use parameters::{
    DEFAULT_NODE, LoggedSensor, MAX_FILE_BYTES, MAX_SOURCES, ReplaySettings, TIME_UNITS,
    USUAL_RANGE, configure_replay, default_number,
};
#[cfg(feature = "ros")]
pub(crate) use rcl_check::{check_syntax, explain_rcl_refusal};
#[cfg(feature = "python")]
pub(crate) use scene::FITS;
pub use scene::{SceneError, parse_scene, read_scene};
pub(crate) use scene::{SceneLine, SceneLines};
pub(crate) use text::{has_extension, read_text};
