//! The topics of `--mcap`. `tests/viewers` decodes them with other readers.

use std::sync::Arc;

use super::*;

/// The channels of that name in the output, each with its type and its definition.
fn schemas_of(sandbox: &Sandbox, topic: &str) -> Vec<(String, String)> {
    let bytes = fs::read(sandbox.path("out.mcap")).unwrap();
    let summary = mcap::Summary::read(&bytes).unwrap().unwrap();
    let channels = summary.channels.values();
    let schemas = channels
        .filter(|channel| channel.topic == topic)
        .map(|channel| channel.schema.as_ref().unwrap());
    schemas
        .map(|schema| {
            let definition = String::from_utf8_lossy(&schema.data);
            (schema.name.clone(), definition.into_owned())
        })
        .collect()
}

#[test]
fn every_status_has_its_grip_force() {
    let sandbox = Sandbox::new();
    let statuses = sandbox.replay(&["--json", "--mcap", "out.mcap"]).statuses();
    let [(name, definition)] = &schemas_of(&sandbox, "/grasp_monitor/grip_force")[..] else {
        panic!("there must be one channel");
    };
    assert_eq!(name, "std_msgs/msg/Float64");
    assert_eq!(definition.trim(), "float64 data");

    let bytes = fs::read(sandbox.path("out.mcap")).unwrap();
    let recorded: Vec<_> = mcap::MessageStream::new(&bytes)
        .unwrap()
        .map(Result::unwrap)
        .filter(|message| message.channel.topic == "/grasp_monitor/grip_force")
        .map(|message| f64::from_le_bytes(message.data[4..].try_into().unwrap()))
        .collect();
    assert_eq!(recorded.len(), statuses.len());
    for (force, status) in recorded.iter().zip(&statuses) {
        let mut extras = status["extras"].as_array().unwrap().iter();
        let stated = extras.find(|pair| pair["key"] == "grip_force").unwrap();
        assert_eq!(stated["value"], format!("{force:.3}"));
    }
}

#[test]
fn an_input_that_was_recorded_without_a_type_gets_the_configured_one() {
    let sandbox = Sandbox::new();
    sandbox.edit_bag(|message| {
        Arc::make_mut(&mut message.channel).schema = None;
        true
    });
    let run = sandbox.replay(&["--mcap", "out.mcap"]);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    let (name, definition) = &schemas_of(&sandbox, "/left/wrench")[0];
    assert_eq!(name, "geometry_msgs/msg/WrenchStamped");
    assert!(definition.contains("Vector3 torque"), "{definition}");
}

#[test]
fn frames_from_the_parameters_join_the_recorded_static_transforms() {
    let sandbox = Sandbox::new();
    let frames = "    replay: {frames: {tool: {position: [0.0, 0.0, 0.25]}}}\n";
    sandbox.write("params.yaml", sandbox.read("params.yaml") + frames);
    sandbox.edit_bag(|message| {
        let channel = Arc::make_mut(&mut message.channel);
        channel.topic = channel.topic.replace("/tf_static", "/arm/tf_static");
        true
    });
    let options = [
        "--mcap",
        "out.mcap",
        "--remap",
        "/tf_static:=/arm/tf_static",
    ];
    sandbox.replay(&options).printed();
    assert_eq!(schemas_of(&sandbox, "/arm/tf_static").len(), 1);
    assert_eq!(schemas_of(&sandbox, "/tf_static"), []);
}
