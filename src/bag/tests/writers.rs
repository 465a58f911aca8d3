//! Writes bags for the tests: MCAP through the `mcap` crate, and SQLite with rosbag2's tables.

use std::collections::BTreeMap;
use std::io::Cursor;

use mcap::records::MessageHeader;
use mcap::{Compression, WriteOptions};

pub const TOPICS: [&str; 3] = ["/left", "/right", "/camera"];
pub const TYPE: &str = "vendor/msg/Pad";
pub const DEFINITION: &str = "float32 force\n";

/// The index into [`TOPICS`], the time and the bytes.
pub type Recorded = (usize, i64, Vec<u8>);

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Unchunked,
    Chunked(Option<Compression>),
    Sqlite,
}

pub const FORMATS: [Format; 5] = [
    Format::Unchunked,
    Format::Chunked(None),
    Format::Chunked(Some(Compression::Zstd)),
    Format::Chunked(Some(Compression::Lz4)),
    Format::Sqlite,
];

/// Messages in time order, each with bytes of its own.
pub fn messages(count: usize) -> Vec<Recorded> {
    let bytes = |i: usize| {
        format!(
            "\0\x01\0\0message {i} {:x}",
            (i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        )
    };
    (0..count)
        .map(|i| {
            (
                i % TOPICS.len(),
                1_700_000_000_000_000_000 + 1000 * i as i64,
                bytes(i).into_bytes(),
            )
        })
        .collect()
}

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

pub fn write(format: Format, messages: &[Recorded]) -> Vec<u8> {
    let options = WriteOptions::new().profile("ros2").chunk_size(Some(2048));
    match format {
        Format::Unchunked => write_mcap(options.use_chunks(false), messages),
        Format::Chunked(compression) => write_mcap(options.compression(compression), messages),
        Format::Sqlite => write_sqlite(messages),
    }
}

pub fn write_mcap(options: WriteOptions, messages: &[Recorded]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = options.compression_threads(0).create(&mut file).unwrap();
    let schema = writer
        .add_schema(TYPE, "ros2msg", DEFINITION.as_bytes())
        .unwrap();
    let channels = TOPICS.map(|topic| {
        writer
            .add_channel(schema, topic, "cdr", &BTreeMap::new())
            .unwrap()
    });
    for (topic, time, bytes) in messages {
        let header = MessageHeader {
            channel_id: channels[*topic],
            sequence: 0,
            log_time: *time as u64,
            publish_time: 0,
        };
        writer.write_to_known_channel(&header, bytes).unwrap();
    }
    writer.finish().unwrap();
    drop(writer);
    file.into_inner()
}

fn write_sqlite(messages: &[Recorded]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let database = rusqlite::Connection::open(file.path()).unwrap();
    database
        .execute_batch(
            "PRAGMA synchronous = OFF; BEGIN;
             CREATE TABLE topics (id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);
             CREATE TABLE message_definitions (topic_type TEXT, encoding TEXT, encoded_message_definition TEXT);
             CREATE TABLE messages (id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
             CREATE INDEX timestamp_idx ON messages (timestamp ASC);",
        )
        .unwrap();
    database
        .execute(
            "INSERT INTO message_definitions VALUES (?, 'ros2msg', ?)",
            (TYPE, DEFINITION),
        )
        .unwrap();
    for topic in TOPICS {
        database
            .execute(
                "INSERT INTO topics VALUES (NULL, ?, ?, 'cdr')",
                (topic, TYPE),
            )
            .unwrap();
    }
    for (topic, time, bytes) in messages {
        database
            .execute(
                "INSERT INTO messages VALUES (NULL, ?, ?, ?)",
                (*topic as i64 + 1, time, bytes),
            )
            .unwrap();
    }
    database.execute_batch("COMMIT").unwrap();
    std::fs::read(file.path()).unwrap()
}
