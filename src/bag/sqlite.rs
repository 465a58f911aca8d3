//! The SQLite storage of rosbag2, in every version of its tables.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::spool::Spool;
use super::{Fault, MAX_MESSAGE_BYTES};

pub(super) const MAGIC: &[u8] = b"SQLite f";

/// Reads a database that is being decompressed, by way of a temporary file.
pub(super) fn read_stream(mut stream: impl Read, spool: &mut Spool) -> Result<(), Fault> {
    let mut unpacked = tempfile::NamedTempFile::new()?;
    let copied = io::copy(&mut stream, &mut unpacked);
    match read(unpacked.path(), spool) {
        Err(Fault::Spool(error)) => Err(Fault::Spool(error)),
        outcome => copied.map_err(Fault::from).and(outcome),
    }
}

pub(super) fn read(path: &Path, spool: &mut Spool) -> Result<(), Fault> {
    let database = open(path).map_err(damaged)?;
    let topic_by_id = declare_topics(&database, spool)?;
    let wanted = topic_by_id.iter().filter(|(_, topic)| spool.wants(**topic));
    let wanted_ids = wanted
        .map(|(id, _)| id.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    // The table's own order reaches furthest in a truncated file; the index may be gone.
    let in_file_order = format!(
        "SELECT topic_id, timestamp,
                CASE WHEN topic_id IN ({wanted_ids}) AND length(data) <= {MAX_MESSAGE_BYTES} THEN data END
         FROM messages NOT INDEXED"
    );
    let mut query = database.prepare(&in_file_order).map_err(damaged)?;
    let mut rows = query.query([]).map_err(damaged)?;
    while let Some(row) = rows.next().map_err(damaged)? {
        let (id, time): (i64, i64) = (row.get(0).map_err(damaged)?, row.get(1).map_err(damaged)?);
        let Some(&topic) = topic_by_id.get(&id) else {
            return Err(Fault::Damaged(format!(
                "a message is on the undeclared topic {id}"
            )));
        };
        spool.add(topic, time, row.get_ref(2).map_err(damaged)?.as_blob().ok())?;
    }
    Ok(())
}

fn open(path: &Path) -> rusqlite::Result<Connection> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    // An immutable database needs no lock files beside it. But a recorder that was killed leaves
    // its last messages in a write-ahead log, which only the ordinary mode reads.
    let immutable = u8::from(!Path::new(&log).exists());
    let escaped: String = path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(|byte| format!("%{byte:02x}"))
        .collect();
    let database = Connection::open_with_flags(
        format!("file:{escaped}?immutable={immutable}"),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?;
    // A view named `messages` could run for ever.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    // Without this, SQLite refuses a file that is shorter than its header says.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    database.execute_batch("PRAGMA cache_size = -256")?;
    Ok(database)
}

fn declare_topics(database: &Connection, spool: &mut Spool) -> Result<HashMap<i64, usize>, Fault> {
    let mut query = database
        .prepare("SELECT id, name, type, serialization_format FROM topics")
        .map_err(damaged)?;
    let rows = query
        .query_map([], |row| <(i64, String, String, String)>::try_from(row))
        .map_err(damaged)?;
    let mut topic_by_id = HashMap::new();
    for row in rows {
        let (id, name, type_name, encoding) = row.map_err(damaged)?;
        let definition = definition_of(database, &type_name);
        topic_by_id.insert(
            id,
            spool.declare(&name, &type_name, &encoding, definition.as_deref())?,
        );
    }
    Ok(topic_by_id)
}

/// Recordings from before Iron have no such table.
fn definition_of(database: &Connection, type_name: &str) -> Option<String> {
    let query = "SELECT encoded_message_definition FROM message_definitions WHERE topic_type = ? AND encoding IN ('ros2msg', 'ros2idl')";
    database
        .query_row(query, [type_name], |row| row.get(0))
        .ok()
}

fn damaged(error: rusqlite::Error) -> Fault {
    Fault::Damaged(format!("the database is truncated or damaged ({error})"))
}
