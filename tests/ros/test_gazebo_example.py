"""The parts of examples/gazebo that need no Gazebo: its wiring, and how it scores a pick."""

import runpy
from xml.etree import ElementTree

import pytest
import yaml
from rig import ROOT

EXAMPLE = ROOT / "examples/gazebo"
Outcome = runpy.run_path(str(EXAMPLE / "outcome.py"))["Outcome"]


def test_each_contact_sensor_is_bridged_to_a_source():
    world = ElementTree.parse(EXAMPLE / "world.sdf")
    bridge = yaml.safe_load((EXAMPLE / "bridge.yaml").read_text())
    parameters = yaml.safe_load((EXAMPLE / "params.yaml").read_text())["/**"]["ros__parameters"]
    in_ros = {entry["gz_topic_name"]: entry["ros_topic_name"] for entry in bridge}
    sensors = {in_ros[topic.text] for topic in world.iterfind(".//sensor/contact/topic")}
    assert sensors == {source["topic"] for source in parameters["sources"].values()}
    assert world.find(".//mimic").get("joint") == parameters["gripper"]["joint"]


@pytest.mark.parametrize(
    ("states", "lead", "faults"),
    [
        ([(2.5, "MARGINAL"), (3.3, "LOST")], 0.5, []),
        ([(2.5, "MARGINAL")], 0.5, ["a missed drop"]),
        ([(1.5, "MARGINAL"), (3.3, "LOST")], 1.5, ["a false alarm"]),
        (
            [(2.5, "MARGINAL"), (2.9, "STABLE"), (3.3, "LOST")],
            -0.3,
            ["no warning before the slide"],
        ),
    ],
)
def test_a_drop_is_scored_against_the_cubes_motion(states, lead, faults):
    outcome = Outcome(is_meant_to_fail=True, states=[(1.0, "STABLE"), *states], faded=2.0)
    outcome.on_sinking(0.001, 3.0)
    outcome.on_sinking(0.05, 3.2)
    assert (outcome.lead, outcome.faults()) == (pytest.approx(lead), faults)
