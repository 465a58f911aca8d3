//! Reads a stream with one JSON scene on each line.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::schema::{self, MAX_BYTES};
use crate::config::tree;
use crate::mechanics::Scene;

/// A line that is not blank. Reading it as a scene is left to whichever thread analyses it.
pub(crate) struct SceneLine {
    /// From 1, blank lines included.
    pub number: usize,
    /// Cut off just past the limit.
    pub bytes: Vec<u8>,
}

impl SceneLine {
    /// The valid scene, or what is wrong with the line.
    pub fn scene(&self) -> Result<Scene, String> {
        if self.bytes.len() as u64 > MAX_BYTES {
            return Err(format!("it is longer than the limit of {MAX_BYTES} bytes"));
        }
        let text = str::from_utf8(&self.bytes).map_err(|_| "it is not UTF-8 text")?;
        // Files that were joined with `cat` keep their byte-order marks.
        let node =
            tree::from_json(text.trim_start_matches('\u{feff}').trim_end()).map_err(|error| {
                let cause = error
                    .to_string()
                    .replace(" at line 1 column ", " at column ");
                if error.is_data() {
                    cause
                } else {
                    format!("{cause}; each line must be one whole scene in JSON")
                }
            })?;
        schema::scene(&node).map_err(|fault| {
            if fault.place.is_empty() {
                fault.cause
            } else {
                fault.to_string()
            }
        })
    }
}

pub(crate) struct SceneLines {
    reader: BufReader<Box<dyn Read>>,
    number: usize,
}

impl SceneLines {
    /// The text is UTF-8 or, with a byte-order mark, UTF-16.
    pub fn new(source: impl Read + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Self {
            reader: BufReader::with_capacity(1 << 16, Box::new(text)),
            number: 0,
        }
    }

    /// Whether the next line has arrived whole, so that taking it does not wait for the writer.
    pub fn is_ready(&self) -> bool {
        self.reader.buffer().trim_ascii_start().contains(&b'\n')
    }

    pub fn next_line(&mut self) -> io::Result<Option<SceneLine>> {
        loop {
            let mut bytes = Vec::new();
            let length = (&mut self.reader)
                .take(MAX_BYTES + 1)
                .read_until(b'\n', &mut bytes)? as u64;
            if length == 0 {
                return Ok(None);
            }
            if length > MAX_BYTES && !bytes.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
            }
            self.number += 1;
            if length > MAX_BYTES || !bytes.trim_ascii().is_empty() {
                return Ok(Some(SceneLine {
                    number: self.number,
                    bytes,
                }));
            }
        }
    }
}
