"""`replay --mcap`, read by the MCAP project's own decoder and by ROS 2's generated types."""

import importlib
import json
from collections import defaultdict

import pytest
import yaml
from mcap_ros2.decoder import DecoderFactory
from rclpy.serialization import deserialize_message
from replaying import PERIOD, START, bag_of, params_of, records, replay, write_joined

NODE = "/grasp_monitor"


def by_its_schema(path):
    """Each topic's messages, decoded with nothing but the file."""
    decoders, topics = DecoderFactory(), defaultdict(list)
    for schema, channel, message in records(path):
        decode = decoders.decoder_for(channel.message_encoding, schema)
        topics[channel.topic].append(decode(message.data))
    return topics


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    if hasattr(value, "__slots__"):
        names = getattr(value, "get_fields_and_field_types", lambda: value.__slots__)()
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, float):
        return repr(value)
    return value if isinstance(value, int | str) else list(value)


@pytest.fixture(scope="module")
def fade(tmp_path_factory):
    path = tmp_path_factory.mktemp("mcap") / "out.mcap"
    lines = replay(bag_of("fade-1"), params_of("fade-1"), "--json", "--mcap", path)
    return path, [json.loads(line) for line in lines.splitlines()]


def test_it_holds_what_the_node_would_publish(fade):
    path, expected = fade
    topics = by_its_schema(path)
    statuses = topics[f"{NODE}/status"]
    assert [(s.reason, s.squeeze, s.header.stamp.nanosec) for s in statuses] == [
        (s["reason"], s["squeeze"], s["header"]["stamp"]["nanosec"]) for s in expected
    ]
    assert statuses[-1].state == 6
    assert {w.contact for w in topics[f"{NODE}/slip"] if w.severity == 2} == {"left", "right"}
    assert [event.number for event in topics[f"{NODE}/regrasp"]] == [1]
    assert [flag.data for flag in topics[f"{NODE}/regrasp_needed"]] == [False, True]
    squeezes = [force.data for force in topics[f"{NODE}/grip_force"]]
    stated = [float(e.value) for s in statuses for e in s.extras if e.key == "grip_force"]
    assert squeezes == pytest.approx(stated, abs=0.001) and len(set(squeezes)) > 10
    arrays = topics[f"{NODE}/markers"]
    assert 70 <= len(arrays) <= 95
    assert any("STABLE" in marker.text for marker in arrays[40].markers)


def test_ros_reads_the_same_from_every_message(fade):
    decoders = DecoderFactory()
    for schema, channel, message in records(fade[0]):
        if channel.topic.startswith(NODE):
            package, _, name = schema.name.split("/")
            kind = getattr(importlib.import_module(f"{package}.msg"), name)
            by_schema = decoders.decoder_for("cdr", schema)(message.data)
            assert plain(deserialize_message(message.data, kind)) == plain(by_schema)


def test_the_inputs_are_kept_byte_for_byte(fade):
    def inputs(path):
        kept = (r for r in records(path) if not r[1].topic.startswith(NODE))
        return sorted((channel.topic, m.log_time, m.data) for _, channel, m in kept)

    assert inputs(fade[0]) == inputs(bag_of("fade-1"))


def test_frames_that_the_parameters_place_are_in_it(tmp_path):
    params, out = tmp_path / "params.yaml", tmp_path / "out.mcap"
    frames = "    replay: {frames: {tool: {position: [0.0, 0.0, 0.25]}}}\n"
    params.write_text(params_of("fade-1").read_text() + frames)
    replay(bag_of("fade-1"), params, "--mcap", out)
    transforms = [t for message in by_its_schema(out)["/tf_static"] for t in message.transforms]
    assert [t.transform.translation.z for t in transforms if t.child_frame_id == "tool"] == [0.25]


def test_one_pick_comes_with_the_robot_and_with_schemas_that_its_bag_lacked(tmp_path):
    bag, out = tmp_path / "bag.mcap", tmp_path / "out.mcap"
    write_joined(bag, ["carry-1"] * 3)
    replay(bag, params_of("carry-1"), "--pick", "2", "--mcap", out)
    topics = by_its_schema(out)
    assert [message.data for message in topics["/robot_description"]] == ["<robot/>"]
    assert topics["/tf_static"][0].transforms and topics["/tf"][0].transforms
    assert max(message.wrench.force.z**2 for message in topics["/left/wrench"]) > 1
    for _, channel, message in records(out):
        assert PERIOD - 0.5 < message.log_time / 1e9 - START < 2 * PERIOD
        if channel.topic in ("/tf_static", "/robot_description"):
            transient_local = 1
            [profile] = yaml.safe_load(channel.metadata["offered_qos_profiles"])
            assert profile["durability"] == transient_local
