//! Reads a scene from YAML or JSON. See `docs/scenes.md`.

mod field;
mod lines;
mod locate;
mod schema;

#[cfg(feature = "ros")]
pub(super) use locate::line_of;

pub(crate) use lines::{SceneLine, SceneLines};
pub(crate) use schema::FITS;

use std::path::{Path, PathBuf};

use schema::MAX_BYTES;

use super::{read_text, tree};
use crate::mechanics::Scene;

/// Why a scene cannot be read. Its text names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default())]
pub struct SceneError {
    file: Option<PathBuf>,
    cause: String,
}

/// Reads a valid scene from a YAML or JSON file of at most 8 MiB.
pub fn read_scene(path: impl AsRef<Path>) -> Result<Scene, SceneError> {
    let path = path.as_ref();
    let text = read_text(path, MAX_BYTES).map_err(|error| error.to_string());
    text.and_then(|text| interpret(&text))
        .map_err(|cause| SceneError {
            file: Some(path.to_owned()),
            cause,
        })
}

/// Reads a valid scene from YAML or JSON text.
///
/// ```
/// let text = "contacts:\n  - {position: [0, 0], normal: [0, 1], mu: -0.5}";
/// let error = grasp_monitor::parse_scene(text).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: contacts[0].mu: must not be negative, but is -0.5");
/// ```
pub fn parse_scene(text: &str) -> Result<Scene, SceneError> {
    interpret(text.trim_start_matches('\u{feff}')).map_err(|cause| SceneError { file: None, cause })
}

fn interpret(text: &str) -> Result<Scene, String> {
    schema::scene(&tree::parse(text)?).map_err(|fault| {
        if fault.place.is_empty() {
            return fault.cause;
        }
        match locate::line_of(text, &fault.place) {
            Some(line) => format!("line {line}: {fault}"),
            None => fault.to_string(),
        }
    })
}
