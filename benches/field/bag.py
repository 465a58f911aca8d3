"""ROS 2 messages and the rosbag2 that holds them, without ROS."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

EPOCH = 1_700_000_000  # The stamp at which every recording starts
TYPES = get_typestore(Stores.ROS2_JAZZY)

Message: TypeAlias = Any  # rosbags makes the classes at run time.


@dataclass(frozen=True)
class Entry:
    arrival: float
    topic: str
    message: Message


def make(name: str, *fields: object) -> Message:
    return TYPES.types[name](*fields)


def header(time: float, frame: str) -> Message:
    seconds, nanoseconds = divmod(round(time * 1e9), 10**9)
    stamp = make("builtin_interfaces/msg/Time", EPOCH + seconds, nanoseconds)
    return make("std_msgs/msg/Header", stamp, frame)


def number(value: float) -> Message:
    return make("std_msgs/msg/Float64", value)


def vector(values: Sequence[float]) -> Message:
    return make("geometry_msgs/msg/Vector3", *values)


def wrench(time: float, frame: str, values: Sequence[float]) -> Message:
    both = make("geometry_msgs/msg/Wrench", vector(values[:3]), vector(values[3:]))
    return make("geometry_msgs/msg/WrenchStamped", header(time, frame), both)


def taxels(time: float, frame: str, forces: Sequence[Sequence[float]]) -> Message:
    """No standard type holds taxels, so a polygon's points stand in for a vendor's message."""
    points = [make("geometry_msgs/msg/Point32", *force) for force in forces]
    polygon = make("geometry_msgs/msg/Polygon", points)
    return make("geometry_msgs/msg/PolygonStamped", header(time, frame), polygon)


def joint(time: float, name: str, position: float) -> Message:
    positions = np.array([position])
    none = np.zeros(0)
    return make("sensor_msgs/msg/JointState", header(time, ""), [name], positions, none, none)


def link(
    time: float,
    parent: str,
    child: str,
    position: Sequence[float] = (0, 0, 0),
    quaternion: Sequence[float] = (0, 0, 0, 1),
) -> Message:
    rotation = make("geometry_msgs/msg/Quaternion", *quaternion)
    transform = make("geometry_msgs/msg/Transform", vector(position), rotation)
    return make("geometry_msgs/msg/TransformStamped", header(time, parent), child, transform)


def frames(links: list[Message]) -> Message:
    return make("tf2_msgs/msg/TFMessage", links)


def write_bag(path: Path, entries: list[Entry]) -> None:
    writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
    writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for entry in sorted(entries, key=lambda entry: entry.arrival):
            kind = entry.message.__msgtype__
            if entry.topic not in connections:
                connections[entry.topic] = writer.add_connection(entry.topic, kind, typestore=TYPES)
            arrival = EPOCH * 10**9 + round(entry.arrival * 1e9)
            data = TYPES.serialize_cdr(entry.message, kind)
            writer.write(connections[entry.topic], arrival, data)
