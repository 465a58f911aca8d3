//! Files that a command writes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::Failure;

/// A file that replaces its namesake only once it is complete.
pub(super) struct OutputFile {
    writer: BufWriter<File>,
    /// Set while `writer` is a nameless draft, which not even Ctrl-C leaves behind. Devices and
    /// pipes are written directly.
    destination: Option<PathBuf>,
}

impl OutputFile {
    /// Starts the file, unless `path` is one of `in_use` under any name.
    pub(super) fn create(path: &Path, in_use: &[PathBuf]) -> Result<Self, Failure> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Failure::BadInput(format!("cannot write {}: {cause}", path.display()))
        };
        if path == Path::new("-") {
            return Err(refuse(&"this output is not printed: give it a file"));
        }
        let destination = resolve(path);
        if in_use.iter().any(|other| resolve(other) == destination) {
            return Err(refuse(&"this command already uses that file"));
        }
        Self::open(path, destination).map_err(|error| refuse(&error))
    }

    fn open(path: &Path, destination: PathBuf) -> io::Result<Self> {
        let (file, destination) = match destination.parent() {
            Some(folder) if path.is_file() || !path.exists() => {
                (tempfile::tempfile_in(folder)?, Some(destination))
            }
            _ => (File::create(path)?, None),
        };
        Ok(Self {
            writer: BufWriter::new(file),
            destination,
        })
    }

    /// Puts the file in its place.
    pub(super) fn finish(self) -> io::Result<()> {
        let mut draft = self.writer.into_inner()?;
        let Some(destination) = self.destination else {
            return Ok(());
        };
        // Unlike the default, `File::create_new` gives the user's usual permissions.
        let mut copy = tempfile::Builder::new()
            .make_in(destination.with_file_name(""), |path| {
                File::create_new(path)
            })?;
        draft.rewind()?;
        io::copy(&mut draft, copy.as_file_mut())?;
        copy.persist(destination)?;
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The path without links or dots, also for a file that does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let in_resolved_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    fs::canonicalize(path)
        .ok()
        .or_else(in_resolved_folder)
        .unwrap_or_else(|| path.to_owned())
}
