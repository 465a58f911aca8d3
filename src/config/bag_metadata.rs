//! The `metadata.yaml` of a rosbag2 folder.

use std::io;
use std::path::Path;

use serde::Deserialize;

use super::{read_text, tree};

const MAX_BYTES: u64 = 8 << 20;

#[derive(Deserialize)]
struct Metadata {
    rosbag2_bagfile_information: Information,
}

#[derive(Deserialize)]
struct Information {
    relative_file_paths: Vec<String>,
}

/// The files of the recording, in order. All else is taken from those files themselves.
pub(crate) fn read_bag_file_names(path: &Path) -> io::Result<Vec<String>> {
    let metadata: Metadata =
        tree::parse_as(&read_text(path, MAX_BYTES)?).map_err(io::Error::other)?;
    Ok(metadata.rosbag2_bagfile_information.relative_file_paths)
}
