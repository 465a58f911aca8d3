"""Runs `grasp-monitor replay` on the stored recordings, alone or one after another."""

import struct
import subprocess
from pathlib import Path

from mcap.reader import make_reader
from mcap.writer import Writer

RECORDINGS = Path(__file__).parents[1] / "data/recordings"
# Each recording begins at this second, and is over after PERIOD more.
START = 1_700_000_000
PERIOD = 5


def bag_of(name):
    return RECORDINGS / name / "bag/bag.mcap"


def params_of(name):
    return RECORDINGS / name / "params.yaml"


def replay(bag, params, *options):
    command = ["grasp-monitor", "replay", bag, "--params", params, *options]
    return subprocess.check_output(command, text=True)


def report(bag, params, folder):
    path = folder / "report.html"
    replay(bag, params, "--report", path)
    return path


def records(path):
    with path.open("rb") as file:
        return list(make_reader(file, validate_crcs=True).iter_messages())


def write_joined(path, names):
    """Like a bag from Humble, it holds no definitions. The robot is described at its start."""
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start("ros2")
        channels = {}

        def add(topic, kind, time, data):
            if topic not in channels:
                schema = writer.register_schema(kind, "ros2msg", b"")
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time, data, time)

        description = b"\0\1\0\0" + struct.pack("<I", 9) + b"<robot/>\0"
        add("/robot_description", "std_msgs/msg/String", START * 10**9, description)
        for index, name in enumerate(names):
            shift = index * PERIOD
            for schema, channel, message in records(bag_of(name)):
                if index == 0 or channel.topic != "/tf_static":
                    time = message.log_time + shift * 10**9
                    add(channel.topic, schema.name, time, shifted(message, shift))
        writer.finish()


def shifted(message, shift):
    second = message.log_time // 10**9
    data = message.data
    for stamp in (second, second - 1):
        data = data.replace(struct.pack("<i", stamp), struct.pack("<i", stamp + shift))
    return data
