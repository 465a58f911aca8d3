//! Files as editors name and save them.

use std::fs::File;
use std::io::{Error, ErrorKind, Read, Result};
use std::path::Path;

/// The text of a UTF-8 or, with a byte-order mark, UTF-16 file of at most `limit_bytes`.
/// Errors do not name the path.
pub fn read_text(path: impl AsRef<Path>, limit_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(limit_bytes.saturating_add(1))
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit_bytes {
        let cause = format!("the file is larger than the limit of {limit_bytes} bytes");
        return Err(Error::new(ErrorKind::FileTooLarge, cause));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let valid = text.split('\u{fffd}').next().unwrap_or_default();
        let line = valid.matches('\n').count() + 1;
        let cause = format!("line {line} is not UTF-8 text: save the file as UTF-8");
        return Err(Error::new(ErrorKind::InvalidData, cause));
    }
    Ok(text.into_owned())
}

/// Whether it has one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
