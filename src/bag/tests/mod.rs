mod damage;
mod writers;

use std::fs;
use std::path::Path;

use indicatif::ProgressBar;
use writers::{DEFINITION, FORMATS, Format, Recorded, TOPICS, TYPE, compress, messages, write};

use super::{Bag, BagError, BagFiles};

/// Wants the first two of the three topics.
fn open(path: &Path) -> Result<Bag, BagError> {
    let wanted = [TOPICS[0].to_owned(), TOPICS[1].to_owned()];
    Bag::read(&BagFiles::find(path)?, &wanted, &ProgressBar::hidden())
}

fn open_bytes(bytes: &[u8]) -> Result<Bag, BagError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    open(file.path())
}

fn played(bag: &Bag) -> Vec<Recorded> {
    let mut played = Vec::new();
    bag.play(|message| {
        let topic = TOPICS
            .iter()
            .position(|name| *name == bag.topics()[message.topic].name);
        played.push((topic.unwrap(), message.time, message.bytes.to_vec()));
        Ok::<_, BagError>(())
    })
    .unwrap();
    played
}

fn wanted(messages: &[Recorded]) -> Vec<Recorded> {
    messages
        .iter()
        .filter(|message| message.0 < 2)
        .cloned()
        .collect()
}

fn write_metadata(folder: &Path, names: &[&str]) {
    let text = format!("rosbag2_bagfile_information:\n  relative_file_paths: {names:?}\n");
    fs::write(folder.join("metadata.yaml"), text).unwrap();
}

#[test]
fn every_format_gives_the_wanted_messages_and_lists_all_topics() {
    let all = messages(300);
    let each_packed: Vec<_> = all
        .iter()
        .map(|(topic, time, bytes)| (*topic, *time, compress(bytes)))
        .collect();
    for format in FORMATS {
        for bytes in [
            write(format, &all),
            compress(&write(format, &all)),
            write(format, &each_packed),
        ] {
            let bag = open_bytes(&bytes).unwrap();
            assert_eq!(played(&bag), wanted(&all), "{format:?}");
            assert_eq!(bag.warnings(), [""; 0]);
            assert_eq!(bag.end(), Some(all[299].1));
            let listed: Vec<_> = bag
                .topics()
                .iter()
                .map(|topic| (&*topic.name, &*topic.type_name, topic.count))
                .collect();
            assert_eq!(listed, TOPICS.map(|name| (name, TYPE, 100)));
            assert_eq!(bag.topics()[0].definition.as_deref(), Some(DEFINITION));
        }
    }
}

#[test]
fn a_bag_written_topic_by_topic_plays_in_time_order() {
    let all = messages(3000);
    let mut by_topic = all.clone();
    by_topic.sort();
    for format in FORMATS {
        assert_eq!(
            played(&open_bytes(&write(format, &by_topic)).unwrap()),
            wanted(&all)
        );
    }
}

#[test]
fn messages_of_one_instant_keep_their_order() {
    let all: Vec<_> = messages(300)
        .into_iter()
        .map(|(topic, _, bytes)| (topic, 5, bytes))
        .collect();
    for format in FORMATS {
        assert_eq!(
            played(&open_bytes(&write(format, &all)).unwrap()),
            wanted(&all)
        );
    }
}

#[test]
fn a_split_bag_plays_whole_with_or_without_its_metadata() {
    let all = messages(120);
    let folder = tempfile::Builder::new()
        .prefix("a bag? #1 100%")
        .tempdir()
        .unwrap();
    let names: Vec<_> = (0..12)
        .map(|part| format!("old_name/bag_{part}.db3"))
        .collect();
    for (part, messages) in all.chunks(10).enumerate() {
        fs::write(
            folder.path().join(format!("bag_{part}.db3")),
            write(Format::Sqlite, messages),
        )
        .unwrap();
    }
    // The recorder was killed while compressing this part.
    fs::write(
        folder.path().join("bag_3.db3.zstd"),
        compress(&write(Format::Sqlite, &all[30..40])),
    )
    .unwrap();
    let bag = open(folder.path()).unwrap();
    assert_eq!(played(&bag), wanted(&all));
    assert!(bag.warnings()[0].contains("metadata.yaml"));

    write_metadata(
        folder.path(),
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    for path in [
        folder.path().to_owned(),
        folder.path().join("metadata.yaml"),
    ] {
        let bag = open(&path).unwrap();
        assert_eq!(played(&bag), wanted(&all));
        assert_eq!(bag.warnings(), [""; 0]);
    }
    assert_eq!(
        fs::read_dir(folder.path()).unwrap().count(),
        14,
        "nothing is left beside the bag"
    );
}

#[test]
fn a_missing_part_is_named() {
    let all = messages(30);
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("bag_1.mcap"),
        write(Format::Unchunked, &all),
    )
    .unwrap();
    write_metadata(folder.path(), &["bag_0.mcap", "bag_1.mcap"]);
    let bag = open(folder.path()).unwrap();
    assert_eq!(played(&bag), wanted(&all));
    assert!(bag.warnings()[0].contains("bag_0.mcap"));
}

#[test]
fn messages_still_in_the_write_ahead_log_are_read() {
    let all = messages(30);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bag.db3");
    fs::write(&path, write(Format::Sqlite, &all[1..])).unwrap();
    let recorder = rusqlite::Connection::open(&path).unwrap();
    recorder.pragma_update(None, "journal_mode", "WAL").unwrap();
    recorder
        .execute(
            "INSERT INTO messages VALUES (NULL, 1, ?, ?)",
            (all[0].1, &all[0].2),
        )
        .unwrap();
    assert_eq!(played(&open(&path).unwrap()), wanted(&all));
}

#[test]
fn what_is_no_recording_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (outcome, cause) in [
        (open(folder.path()), "holds no .mcap or .db3 file"),
        (open(&folder.path().join("absent")), "absent"),
        (open_bytes(b""), "truncated"),
        (open_bytes(b"#ROSBAG V2.0\n"), "ROS 1"),
        (
            open_bytes(b"grasp_frame: palm\n"),
            "neither an MCAP nor an SQLite",
        ),
    ] {
        let message = outcome.err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
