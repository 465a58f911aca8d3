//! What `replay` and `setup` share: a recording's definitions, its topics and its playback.

mod playback;
mod slow_solves;
mod topics;

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(super) use playback::Playback;
pub(super) use topics::{Naming, Remap, contents, find_clock, route};

use super::Failure;
use crate::bag::{Bag, BagError};
use crate::sensing::Schemas;
use crate::view::printable;

impl From<BagError> for Failure {
    fn from(error: BagError) -> Self {
        match error {
            BagError::Unreadable { .. } => Self::bad_input(error),
            BagError::Spool(_) => Self::Output(std::io::Error::other(error)),
        }
    }
}

pub(super) fn add_definitions(bag: &Bag, schemas: &mut Schemas) {
    for topic in bag.topics() {
        if let Some(definition) = &topic.definition {
            schemas.add_bundle(&topic.type_name, definition);
        }
    }
}

/// The given folders, then the sourced packages.
pub(super) fn schema_folders(given: &[PathBuf]) -> Result<Schemas, Failure> {
    if let Some(missing) = given.iter().find(|folder| !folder.is_dir()) {
        return Err(Failure::BadInput(format!(
            "--msg-path {} is not a folder",
            missing.display()
        )));
    }
    let sourced = std::env::var_os("AMENT_PREFIX_PATH");
    let mut schemas = Schemas::default();
    for folder in given
        .iter()
        .cloned()
        .chain(sourced.iter().flat_map(std::env::split_paths))
    {
        schemas.add_folder(folder);
    }
    Ok(schemas)
}

/// Drawn only where standard error is a terminal.
pub(super) fn progress_bar(task: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
        .expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}

pub(super) fn warn(warning: &str) {
    tracing::warn!("{}", printable(warning));
}
