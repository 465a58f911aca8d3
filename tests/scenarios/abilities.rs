//! What each kind of hand is told that it can see.

use super::rig::{Rig, preset};
use super::robotiq::WRIST;

fn told(name: &str, overrides: &str) -> Vec<String> {
    let abilities = Rig::new(preset(name), overrides).pipeline.abilities();
    abilities.iter().map(ToString::to_string).collect()
}

#[test]
fn each_hand_is_told_what_it_sees_and_what_would_add_the_rest() {
    for (name, overrides, words) in [
        (
            "robotiq_2f85",
            "",
            ["never STABLE", "only if the jaws", "A wrist sensor", "no."],
        ),
        (
            "robotiq_2f85",
            WRIST,
            ["of a growing load", "only a pivot", "from 51 g", "yes"],
        ),
        (
            "grasp_monitor",
            "min_load: 0.1",
            ["if mu is right", "yes", "from 10 g", "yes"],
        ),
        ("uskin", "", ["lower than stated", "yes", "yes", "yes"]),
        (
            "robotiq_tsf85",
            "",
            ["no newtons", "once the object", "any weight", "no."],
        ),
    ] {
        let lines = told(name, overrides);
        assert_eq!(lines.len(), words.len());
        for (line, words) in lines.iter().zip(words) {
            assert!(line.contains(words), "{name}: {line}");
        }
    }
    assert_eq!(told("tray", ""), [""; 0]);
}
