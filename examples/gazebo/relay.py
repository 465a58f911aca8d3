#!/usr/bin/env python3
"""Stands in for ros_gz_bridge, for the message types in bridge.yaml only."""

import importlib
import re
import signal
import struct
from collections.abc import Callable
from pathlib import Path

import rclpy
import yaml
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from google.protobuf.message import Message
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from ros_gz_interfaces.msg import Contacts
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

# Harmonic's bindings carry their version in their name. Later ones do not, and talk to it too.
try:
    from gz.transport13 import Node as GazeboNode

    MESSAGES = "msgs10"
except ModuleNotFoundError:
    from gz.transport import Node as GazeboNode

    MESSAGES = "msgs"

QUEUE = 100
LITTLE_ENDIAN = b"\0\1\0\0"
# A JointWrench's header, and its two bodies' names and ids, which Gazebo leaves empty.
NO_NAMES = struct.pack("<2iI4xI4xII4xI", 0, 0, 1, 1, 0, 1, 0)


def gazebo_type(name: str) -> type[Message]:
    short = name.removeprefix("gz.msgs.")
    module = re.sub("(?<=[a-z])(?=[A-Z])", "_", short).lower()
    return getattr(importlib.import_module(f"gz.{MESSAGES}.{module}_pb2"), short)


def time(stamp: Message) -> Time:
    return Time(sec=stamp.sec, nanosec=stamp.nsec)


def vector(value: Message) -> Vector3:
    return Vector3(x=value.x, y=value.y, z=value.z)


def frame(gazebo_header: Message, key: str) -> str:
    names = (pair.value[0] for pair in gazebo_header.data if pair.key == key)
    return next(names, "").replace("::", "/")


def header(message: Message) -> Header:
    return Header(stamp=time(message.header.stamp), frame_id=frame(message.header, "frame_id"))


def clock(message: Message) -> Clock:
    return Clock(clock=time(message.sim))


class Cdr(bytearray):
    """A serialized ROS message, less its first four bytes."""

    def numbers(self, code: str, *values: float) -> None:
        padding = -len(self) % struct.calcsize(code) if values else 0
        self.extend(struct.pack(f"<{padding}x{len(values)}{code}", *values))

    def text(self, value: str) -> None:
        ended = value.encode() + b"\0"
        self.numbers("I", len(ended))
        self.extend(ended)

    def vectors(self, *values: Message) -> None:
        self.numbers("d", *(axis for value in values for axis in (value.x, value.y, value.z)))

    def header(self, message: Message) -> None:
        self.numbers("i", message.header.stamp.sec, message.header.stamp.nsec)
        self.text(frame(message.header, "frame_id"))


def contacts(message: Message) -> bytes:
    """Serialized here, because rclpy's objects would cost more than the physics does."""
    out = Cdr()
    out.header(message)
    out.numbers("I", len(message.contact))
    for pair in message.contact:
        for entity in (pair.collision1, pair.collision2):
            out.numbers("Q", entity.id)
            out.text(entity.name)
            out.numbers("B", entity.type)
        for vectors in (pair.position, pair.normal):
            out.numbers("I", len(vectors))
            out.vectors(*vectors)
        out.numbers("I", len(pair.depth))
        out.numbers("d", *pair.depth)
        out.numbers("I", len(pair.wrench))
        for wrench in pair.wrench:
            out.extend(bytes(-len(out) % 4) + NO_NAMES)
            first, second = wrench.body_1_wrench, wrench.body_2_wrench
            out.vectors(first.force, first.torque, second.force, second.torque)
    return LITTLE_ENDIAN + bytes(out)


def joint_state(model: Message) -> JointState:
    return JointState(
        header=header(model),
        name=[joint.name for joint in model.joint],
        position=[joint.axis1.position for joint in model.joint],
        velocity=[joint.axis1.velocity for joint in model.joint],
        effort=[joint.axis1.force for joint in model.joint],
    )


def transform(pose: Message) -> TransformStamped:
    turn = pose.orientation
    rotation = Quaternion(x=turn.x, y=turn.y, z=turn.z, w=turn.w)
    return TransformStamped(
        header=header(pose),
        child_frame_id=frame(pose.header, "child_frame_id"),
        transform=Transform(translation=vector(pose.position), rotation=rotation),
    )


def transforms(message: Message) -> TFMessage:
    return TFMessage(transforms=[transform(pose) for pose in message.pose])


def trajectory(message: JointTrajectory) -> Message:
    converted = gazebo_type("gz.msgs.JointTrajectory")(joint_names=message.joint_names)
    for point in message.points:
        due = {"sec": point.time_from_start.sec, "nsec": point.time_from_start.nanosec}
        converted.points.add(positions=list(point.positions), time_from_start=due)
    return converted


TO_ROS: dict[str, tuple[type, Callable[[Message], object]]] = {
    "gz.msgs.Clock": (Clock, clock),
    "gz.msgs.Contacts": (Contacts, contacts),
    "gz.msgs.Model": (JointState, joint_state),
    "gz.msgs.Pose_V": (TFMessage, transforms),
}


def connect(entry: dict[str, str], ros: Node, gazebo: GazeboNode) -> None:
    ros_topic, gazebo_topic = entry["ros_topic_name"], entry["gz_topic_name"]
    route = entry["direction"], entry["gz_type_name"]
    if route == ("ROS_TO_GZ", "gz.msgs.JointTrajectory"):
        outlet = gazebo.advertise(gazebo_topic, gazebo_type(route[1]))
        ros.create_subscription(
            JointTrajectory, ros_topic, lambda message: outlet.publish(trajectory(message)), QUEUE
        )
    elif route[0] == "GZ_TO_ROS" and route[1] in TO_ROS:
        ros_type, convert = TO_ROS[route[1]]
        publisher = ros.create_publisher(ros_type, ros_topic, QUEUE)
        gazebo.subscribe(
            gazebo_type(route[1]), gazebo_topic, lambda message: publisher.publish(convert(message))
        )
    else:
        raise SystemExit(f"error: the relay cannot carry {route[1]} {route[0]}; use ros_gz_bridge")


def main() -> None:
    # A signal ends the process at once: Gazebo's thread would go on publishing after a shutdown.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    ros = rclpy.create_node("gazebo_relay", start_parameter_services=False)
    gazebo = GazeboNode()
    for entry in yaml.safe_load(Path(__file__).with_name("bridge.yaml").read_text()):
        connect(entry, ros, gazebo)
    rclpy.spin(ros)


if __name__ == "__main__":
    main()
