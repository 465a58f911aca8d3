//! The scenes that the command line names, in batches of about equal work.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::config::{SceneLine, SceneLines, has_extension};

/// A batch ends past this much text: about ten small grasps, whose analysis takes many times
/// longer than handing them to a thread.
const BATCH_BYTES: usize = 6000;

pub enum Input {
    File(PathBuf),
    /// With the path of its stream.
    Line(String, SceneLine),
    /// Why a stream ended early.
    Broken(String),
}

pub fn has_lines(path: &Path) -> bool {
    path == Path::new("-") || has_extension(path, &["jsonl", "ndjson"])
}

/// Passes each batch to `send`, for as long as that returns true.
pub fn read_batches(paths: Vec<PathBuf>, send: &mut dyn FnMut(Vec<Input>) -> bool) {
    for path in paths {
        let goes_on = if has_lines(&path) {
            read_stream(&path, send).unwrap_or_else(|error| {
                send(vec![Input::Broken(format!("{}: {error}", path.display()))])
            })
        } else {
            send(vec![Input::File(path)])
        };
        if !goes_on {
            return;
        }
    }
}

fn read_stream(path: &Path, send: &mut dyn FnMut(Vec<Input>) -> bool) -> io::Result<bool> {
    let mut lines = if path == Path::new("-") {
        SceneLines::new(io::stdin())
    } else {
        SceneLines::new(File::open(path)?)
    };
    let name = path.display().to_string();
    let (mut batch, mut bytes) = (Vec::new(), 0);
    // A batch is kept back only while the next line is ready, so none is left at an error or the end.
    while let Some(line) = lines.next_line()? {
        bytes += line.bytes.len();
        batch.push(Input::Line(name.clone(), line));
        if bytes > BATCH_BYTES || !lines.is_ready() {
            bytes = 0;
            if !send(std::mem::take(&mut batch)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
