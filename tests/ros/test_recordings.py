"""A recording that is played to the live node gives the states that `replay` gives."""

import itertools
import json
import subprocess

import pytest
from geometry_msgs.msg import WrenchStamped
from grasp_monitor.msg import GraspStatus
from mcap.reader import make_reader
from rclpy.time import Time
from rig import LATCHED, ROOT, SimulatedClock, each, seconds
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

CYCLE = 0.01
TOPICS = {
    "tf_static": (TFMessage, LATCHED),
    "tf": (TFMessage, 100),
    "joint_states": (JointState, 100),
    "left/wrench": (WrenchStamped, 100),
    "right/wrench": (WrenchStamped, 100),
}


def spans(timed_states):
    """Each run of one state, with its length in seconds."""
    starts = [next(run) for _, run in itertools.groupby(timed_states, lambda pair: pair[1])]
    ends = [time for time, _ in starts[1:]] + [float("inf")]
    return [(state, end - time) for (time, state), end in zip(starts, ends, strict=True)]


def lasting_states_occur_in(these, those):
    remaining = iter(state for state, _ in those)
    lasting = (state for state, length in these if length >= 2 * CYCLE)
    return all(state in remaining for state, _ in itertools.groupby(lasting))


def replayed(recording):
    command = ["grasp-monitor", "replay", recording / "bag", "--params", recording / "params.yaml"]
    lines = subprocess.check_output([*command, "--json"], text=True).splitlines()
    return [(s["t"], getattr(GraspStatus, s["state"].upper())) for s in map(json.loads, lines)]


def played(rig, recording):
    """Plays on simulated time, never more than a cycle ahead of the node, however busy it is."""
    publishers = {
        f"/{topic}": rig.node.create_publisher(kind, topic, qos)
        for topic, (kind, qos) in TOPICS.items()
    }
    remaps = each("-r", (f"/{topic}:={topic}" for topic in TOPICS))
    rig.start(recording / "params.yaml", "-p", "use_sim_time:=true", *remaps)
    clock = SimulatedClock(rig, 0.0)
    clock.running = False
    wired = [*publishers.values(), clock.publisher]
    rig.until(lambda: all(end.get_subscription_count() for end in wired), "the subscriptions")
    rig.spin(1.0)

    def has_caught_up():
        return seconds(rig.statuses[-1].header.stamp) > seconds(rig.now()) - 1.3 * CYCLE

    with (recording / "bag/bag.mcap").open("rb") as bag:
        messages = make_reader(bag).iter_messages()
        for time, together in itertools.groupby(messages, lambda entry: entry[2].log_time):
            clock.time = Time(nanoseconds=time)
            clock.publish()
            for _, channel, message in together:
                publishers[channel.topic].publish(message.data)
            rig.spin(0.001)
            rig.until(has_caught_up, "the cycle's status")
    judged = (s for s in rig.statuses if s.cause != GraspStatus.CAUSE_CLOCK_STOPPED)
    return [(seconds(status.header.stamp), status.state) for status in judged]


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("carry-1", GraspStatus.EMPTY),
        ("fade-1", GraspStatus.LOST),
        ("twist-1", GraspStatus.SLIPPING),
    ],
)
def test_live_and_replay_agree(rig, name, last):
    recording = ROOT / "tests/data/recordings" / name
    live, offline = spans(played(rig, recording)), spans(replayed(recording))

    assert lasting_states_occur_in(live, offline), (live, offline)
    assert lasting_states_occur_in(offline, live), (live, offline)
    assert GraspStatus.STABLE in dict(live) and live[-1][0] == last
