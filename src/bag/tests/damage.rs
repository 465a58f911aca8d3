//! Truncated and corrupt bags.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::writers::write_mcap;
use super::*;
use crate::bag::MAX_MESSAGE_BYTES;

const COUNT: usize = 600;

/// Every format, plain and then file-compressed.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let plain = FORMATS.map(|format| write(format, &messages(COUNT)));
    plain
        .iter()
        .cloned()
        .chain(plain.iter().map(|bytes| compress(bytes)))
        .collect()
});

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_truncated_bag_gives_its_beginning_and_a_warning(file: Index, length: Index) {
        let file = file.get(&FILES);
        if let Ok(bag) = open_bytes(&file[..length.index(file.len())]) {
            let (played, whole) = (played(&bag), wanted(&messages(COUNT)));
            prop_assert!(whole.starts_with(&played));
            prop_assert!(played == whole || bag.warnings()[0].contains("truncated"));
        }
    }

    #[test]
    fn corrupt_bytes_and_huge_lengths_give_no_more_than_the_file_holds(
        file: Index,
        edits in prop::collection::vec((any::<Index>(), prop_oneof![
            prop::collection::vec(any::<u8>(), 1..4),
            Just(vec![0xff; 8]),
            Just(vec![0xff, 0xff, 0xff, 0x7f]),
            Just(vec![0; 64]),
        ]), 1..5),
    ) {
        let mut bytes = file.get(&FILES).clone();
        for (place, edit) in edits {
            let start = place.index(bytes.len() - edit.len());
            bytes[start..start + edit.len()].copy_from_slice(&edit);
        }
        if let Ok(bag) = open_bytes(&bytes) {
            let played = played(&bag);
            prop_assert!(played.is_sorted_by_key(|message| message.1));
            let largest_file = FILES.iter().map(Vec::len).max().unwrap();
            prop_assert!(played.iter().map(|message| message.2.len()).sum::<usize>() <= largest_file);
        }
    }
}

#[test]
fn half_a_file_gives_about_half_its_messages() {
    let all = messages(30_000);
    let one_chunk = |compression| {
        write_mcap(
            mcap::WriteOptions::new()
                .compression(compression)
                .chunk_size(None)
                .emit_message_indexes(false),
            &all,
        )
    };
    let mut files = FORMATS.map(|format| write(format, &all)).to_vec();
    files.extend([
        compress(&files[0]),
        compress(&files[4]),
        one_chunk(None),
        one_chunk(Some(mcap::Compression::Zstd)),
    ]);
    for (number, file) in files.iter().enumerate() {
        let bag = open_bytes(&file[..file.len() / 2]).unwrap();
        let share = played(&bag).len() as f64 / wanted(&all).len() as f64;
        assert!((0.4..0.6).contains(&share), "file {number}: {share}");
        assert!(bag.warnings()[0].contains("truncated"));
    }
}

#[test]
fn a_chunk_with_a_wrong_checksum_is_left_out_and_the_rest_plays() {
    let whole = wanted(&messages(COUNT));
    let mut bytes = write(Format::Chunked(None), &messages(COUNT));
    let place = bytes
        .windows(12)
        .position(|text| text == b"message 300 ")
        .unwrap();
    bytes[place] ^= 1;
    let bag = open_bytes(&bytes).unwrap();
    let played = played(&bag);
    assert!(played.iter().all(|message| whole.contains(message)));
    assert!((whole.len() - 30..whole.len()).contains(&played.len()));
    assert_eq!(played.last(), whole.last());
    assert!(bag.warnings()[0].contains("wrong checksum"));
}

#[test]
fn a_message_past_the_limit_is_left_out_however_well_it_compresses() {
    let huge = vec![0; MAX_MESSAGE_BYTES as usize + 1];
    for (format, bytes) in [
        (Format::Unchunked, &huge),
        (Format::Sqlite, &huge),
        (Format::Unchunked, &compress(&huge)),
    ] {
        let mut all = messages(6);
        all[0].2.clone_from(bytes);
        let bag = open_bytes(&write(format, &all)).unwrap();
        assert_eq!(played(&bag), wanted(&all[1..]));
        assert!(bag.warnings()[0].ends_with("larger than 16 MiB: 1"));
    }
}

#[test]
fn every_length_field_may_claim_anything() {
    let all = messages(3);
    for format in [Format::Unchunked, Format::Chunked(None)] {
        let file = write(format, &all);
        let first_message = file
            .windows(9)
            .position(|text| text == b"message 0")
            .unwrap();
        for place in 8..first_message {
            let mut bytes = file.clone();
            bytes[place..place + 4].copy_from_slice(&[0xff, 0xff, 0xff, 0x7f]);
            // In a record's length this declares up to 8 EiB: reserving that would abort.
            let count = open_bytes(&bytes).map_or(0, |bag| played(&bag).len());
            assert!(count <= wanted(&all).len());
        }
    }
}
