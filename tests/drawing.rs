//! `grasp-monitor check --svg`, read back by an XML parser.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

/// The lines above the drawing, and the labels of its first panel. All text must lie inside.
fn drawn(scene: &Value) -> (Vec<String>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    // YAML takes these two characters only as escapes.
    let text = scene.to_string().replace('\u{ffff}', "\\uffff");
    fs::write(folder.path().join("scene.json"), text).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_grasp-monitor"))
        .args(["check", "scene.json", "--svg", "out.svg"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let svg = fs::read_to_string(folder.path().join("out.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let page = document.root_element();
    let panel = page.children().find(|node| node.has_tag_name("svg"));
    (texts_inside(page), texts_inside(panel.unwrap()))
}

fn texts_inside(frame: roxmltree::Node) -> Vec<String> {
    let number = |node: roxmltree::Node, name| {
        let value = node.ancestors().find_map(|node| node.attribute(name));
        value.unwrap().parse::<f64>().unwrap()
    };
    let texts = frame.children().filter(|node| node.has_tag_name("text"));
    let checked = texts.map(|node| {
        let text = node.text().unwrap_or_default();
        let width = 0.6 * number(node, "font-size") * text.width() as f64;
        let left = match node.attribute("text-anchor") {
            Some("middle") => number(node, "x") - width / 2.0,
            Some("end") => number(node, "x") - width,
            _ => number(node, "x"),
        };
        assert!(
            left >= 0.0 && left + width <= number(frame, "width"),
            "{text}"
        );
        assert!((0.0..number(frame, "height")).contains(&number(node, "y")));
        text.to_owned()
    });
    checked.collect()
}

fn pinch(names: [&str; 3], mass: f64) -> Value {
    let pad = |name, side: f64| {
        json!({"name": name, "position": [-0.02 * side, 0, 0], "normal": [side, 0, 0],
               "mu": 0.5, "torsion": 0.004, "max_force": 9.81})
    };
    json!({
        "bodies": [{"name": names[0], "mass": mass, "com": [0, 0, 0]}],
        "contacts": [pad(names[1], 1.0), pad(names[2], -1.0)],
    })
}

#[test]
fn the_verdict_comes_first() {
    for (mass, verdict) in [
        (0.5, "Holds, up to 2 times its load"),
        (2.0, "Does not hold within max_force"),
    ] {
        assert_eq!(drawn(&pinch(["box", "a", "b"], mass)).0[0], verdict);
    }
}

#[test]
fn what_the_text_names_is_labelled_among_many() {
    // Twenty blocks stand on two feet each, but for the last, whose weight is beside them.
    let bodies = (0..20).map(
        |i| json!({"name": format!("block{i}"), "mass": 1, "com": [f64::from(i + i / 19), 0.5]}),
    );
    let feet = (0..40).map(|i| {
        let body = format!("block{}", i / 2);
        let x = f64::from(i) / 2.0 - 0.25;
        json!({"body": body, "position": [x, 0], "normal": [0, 1], "mu": 1})
    });
    let scene = json!({"bodies": bodies.collect::<Vec<_>>(), "contacts": feet.collect::<Vec<_>>()});
    let (lines, labels) = drawn(&scene);
    for name in ["block19", "contacts[38]"] {
        assert!(lines.iter().any(|line| line.contains(name)), "{lines:?}");
        assert!(labels.iter().any(|label| label == name), "{labels:?}");
    }
    assert!(
        !lines
            .iter()
            .chain(&labels)
            .any(|text| text.contains("block3"))
    );
}

#[test]
fn any_name_stays_distinct_and_inside() {
    for filler in ["W", "把", "<&\"'>", "\u{ffff}\u{1b}", "]]>"] {
        let names = ["0", "1", "2"].map(|middle| format!("{0}{middle}{0}", filler.repeat(90)));
        let (_, labels) = drawn(&pinch([&names[0], &names[1], &names[2]], 2.0));
        let shortened = labels.iter().filter(|label| label.contains('…'));
        assert_eq!(shortened.collect::<BTreeSet<_>>().len(), 3, "{labels:?}");
    }
}
