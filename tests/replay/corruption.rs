//! Corrupt bags through the whole tool, with its memory limited.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

/// The first 0.4 s without chunks, so that no checksum keeps damage from the decoder.
fn unprotected_bag(sandbox: &Sandbox) -> Vec<u8> {
    sandbox.rewrite_bag(mcap::WriteOptions::new().use_chunks(false), |message| {
        message.log_time < 1_700_000_000_400_000_000
    });
    fs::read(sandbox.path("bag.mcap")).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_ends_in_a_replay_or_a_refusal(
        edits in prop::collection::vec((any::<Index>(), prop_oneof![
            any::<[u8; 4]>(),
            Just(u32::MAX.to_le_bytes()),
            Just(i32::MAX.to_le_bytes()),
            Just([0; 4]),
        ]), 1..20),
    ) {
        let sandbox = Sandbox::new();
        let mut bytes = unprotected_bag(&sandbox);
        for (place, edit) in edits {
            let start = place.index(bytes.len() - edit.len());
            bytes[start..start + edit.len()].copy_from_slice(&edit);
        }
        sandbox.write("bag.mcap", bytes);
        let replay = sandbox.command("bag.mcap", &["--csv", "out.csv", "--report", "out.html"]);
        let output = Command::new("sh")
            .args(["-c", "ulimit -v 200000 && exec \"$@\"", "sh"])
            .arg(replay.get_program())
            .args(replay.get_args())
            .current_dir(&sandbox.0)
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        prop_assert!(matches!(output.status.code(), Some(0 | 2)), "{}", errors);
        prop_assert_eq!(output.status.success(), sandbox.path("out.html").exists());
    }
}
