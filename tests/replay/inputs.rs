//! Recordings of every kind, good and bad.

use std::sync::Arc;

use mcap::Compression;

use super::*;

const SECOND: u64 = 1_000_000_000;
const START: u64 = 1_700_000_000 * SECOND;

const VENDOR_SOURCE: &str = "type: mapped
        message_type: acme_tactile/msg/Pad
        fields:
          force: [newtons.x, newtons.y, newtons.z]
          torque: [newton_millimetres.x, newton_millimetres.y, newton_millimetres.z]
        torque_scale: 0.001";

#[test]
fn the_storage_makes_no_difference() {
    let sandbox = Sandbox::new();
    let expected = sandbox
        .replay_bag(&format!("{DATA}/recordings/fade-1/bag"), &["--json"])
        .statuses();
    for compression in [None, Some(Compression::Lz4), Some(Compression::Zstd)] {
        sandbox.rewrite_bag(mcap::WriteOptions::new().compression(compression), |_| true);
        assert!(sandbox.replay(&["--json"]).statuses() == expected);
    }
    let first_second = sandbox
        .replay_bag(&format!("{DATA}/bags/sqlite"), &["--json"])
        .statuses();
    assert!(first_second.len() >= 100 && expected.starts_with(&first_second));
}

#[test]
fn a_vendor_type_is_read_by_the_bag_s_definition_or_by_msg_path() {
    let sandbox = Sandbox::new();
    let margin_near_one_second = |run: Run| {
        run.statuses()
            .iter()
            .rfind(|status| status["t"].as_f64() < Some(1_700_000_000.985))
            .unwrap()["load_margin"]
            .as_f64()
            .unwrap()
    };
    let expected = margin_near_one_second(sandbox.replay(&["--json"]));
    sandbox.edit_parameters("type: wrench", VENDOR_SOURCE);
    sandbox.write(
        "bag.mcap",
        fs::read(format!("{DATA}/bags/vendor/vendor.mcap")).unwrap(),
    );
    assert!((margin_near_one_second(sandbox.replay(&["--json"])) / expected - 1.0).abs() < 1e-3);

    sandbox.edit_bag(|message| {
        let schema = Arc::make_mut(&mut message.channel).schema.as_mut().unwrap();
        Arc::make_mut(schema).data.to_mut().clear();
        true
    });
    sandbox
        .replay(&[])
        .assert_refused(&["acme_tactile", "--msg-path"]);
    sandbox.write(
        "src/acme_tactile/msg/Axes.msg",
        "float32 x\nfloat32 y\nfloat32 z\n",
    );
    sandbox.write(
        "src/acme_tactile/msg/Pad.msg",
        "std_msgs/Header header\nuint8 id\nAxes newtons\nAxes newton_millimetres\n",
    );
    assert!(
        (margin_near_one_second(sandbox.replay(&["--json", "--msg-path", "src"])) / expected - 1.0)
            .abs()
            < 1e-3
    );
    sandbox
        .replay(&["--msg-path", "absent"])
        .assert_refused(&["absent is not a folder"]);
}

#[test]
fn a_vendor_type_defined_in_idl_reads_the_same() {
    const IDL: &str = "===\nIDL: acme_tactile/msg/Pad\nmodule acme_tactile { module msg {
        struct Axes { float x; float y; float z; };
        struct Pad { std_msgs::msg::Header header; uint8 id; acme_tactile::msg::Axes newtons;
                     acme_tactile::msg::Axes newton_millimetres; }; }; };";
    let sandbox = Sandbox::new();
    sandbox.edit_parameters("type: wrench", VENDOR_SOURCE);
    let vendor = fs::read(format!("{DATA}/bags/vendor/vendor.mcap")).unwrap();
    sandbox.write("bag.mcap", vendor);
    let expected = sandbox.replay(&["--json"]).statuses();
    sandbox.edit_bag(|message| {
        let schema = Arc::make_mut(Arc::make_mut(&mut message.channel).schema.as_mut().unwrap());
        if schema.name == "acme_tactile/msg/Pad" {
            schema.encoding = "ros2idl".into();
            schema.data = IDL.as_bytes().into();
        }
        true
    });
    assert!(sandbox.replay(&["--json"]).statuses() == expected);
}

#[test]
fn a_channel_without_a_schema_has_the_configured_type() {
    let sandbox = Sandbox::new();
    let expected = sandbox.replay(&["--json"]).statuses();
    sandbox.edit_bag(|message| {
        Arc::make_mut(&mut message.channel).schema = None;
        true
    });
    assert!(sandbox.replay(&["--json"]).statuses() == expected);
}

#[test]
fn a_truncated_bag_is_replayed_as_far_as_it_goes() {
    let sandbox = Sandbox::new();
    let whole = sandbox.replay(&["--json"]).statuses();
    sandbox.edit_bag(|_| true);
    let bytes = fs::read(sandbox.path("bag.mcap")).unwrap();
    sandbox.write("bag.mcap", &bytes[..bytes.len() / 2]);
    let run = sandbox.replay(&["--json", "--report", "out.html"]);
    let part = run.statuses();
    assert!(part.len() > 150 && part.len() < 200 && whole.starts_with(&part[..part.len() - 1]));
    assert!(run.stderr.contains("bag.mcap: the file is truncated"));
    assert!(sandbox.read("out.html").contains("the file is truncated"));
}

#[test]
fn a_missing_or_mistyped_topic_gets_the_bag_s_contents() {
    let contents = [
        "/right/wrench  geometry_msgs/msg/WrenchStamped (1585 messages)",
        "/tf_static",
    ];
    for (topic, cause) in [
        ("/left/force", "is not in the recording"),
        ("/joint_states", "has the type sensor_msgs/msg/JointState"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.edit_parameters("/left/wrench", topic);
        let run = sandbox.replay(&["--json"]);
        run.assert_refused(&[topic, cause]);
        run.assert_refused(&contents);
    }
}

#[test]
fn a_bad_parameter_is_named_with_its_file() {
    let sandbox = Sandbox::new();
    sandbox.edit_parameters("torsion", "torsoin");
    sandbox
        .replay(&[])
        .assert_refused(&["params.yaml", "torsoin", "torsion"]);
}

#[test]
fn a_namespaced_robot_is_replayed_with_its_node_name_and_remaps() {
    let sandbox = Sandbox::new();
    let verdicts = |run: Run| -> Vec<_> {
        run.statuses()
            .iter()
            .map(|status| [status["state"].clone(), status["load_margin"].clone()])
            .collect()
    };
    let expected = verdicts(sandbox.replay(&["--json"]));
    sandbox.edit_bag(|message| {
        Arc::make_mut(&mut message.channel)
            .topic
            .insert_str(0, "/arm");
        true
    });
    sandbox.edit_parameters("topic: /", "topic: ");
    let options = [
        "--json",
        "--node",
        "/arm/grasp_monitor",
        "--remap",
        "/tf:=tf",
        "--remap",
        "/tf_static:=tf_static",
    ];
    assert!(verdicts(sandbox.replay(&options)) == expected);
}

#[test]
fn sensors_that_die_before_the_recording_ends_are_noticed() {
    let sandbox = Sandbox::new();
    sandbox.edit_parameters("gripper:", "# gripper:");
    sandbox.edit_bag(|message| {
        message.log_time < START + 3 * SECOND / 2 || message.channel.topic == "/joint_states"
    });
    let last = sandbox.replay(&["--json"]).statuses().pop().unwrap();
    assert_eq!(last["state"], "no_data");
    assert!(last["t"].as_f64() > Some(1_700_000_003.1));
}

#[test]
fn messages_at_the_ends_of_time_cost_no_endless_output() {
    let sandbox = Sandbox::new();
    let mut extremes = vec![0, i64::MAX as u64, i64::MIN as u64, i64::MAX as u64 - 1];
    sandbox.edit_bag(|message| {
        if message.channel.topic == "/left/wrench" {
            message.log_time = extremes.pop().unwrap_or(message.log_time);
        }
        true
    });
    let run = sandbox.replay(&["--json", "--report", "out.html"]);
    let statuses = run.statuses();
    assert!(statuses.len() < 4000 && run.stderr.contains("cut short"));
    assert!(in_order(
        statuses
            .iter()
            .map(|status| status["state"].as_str().unwrap()),
        &["stable", "slipping", "lost"]
    ));
}
