#!/usr/bin/env python3
"""Stands in for ros_gz_bridge, for the message types in bridge.yaml only."""

import importlib
import re
import signal
from collections.abc import Callable
from pathlib import Path

import rclpy
import yaml
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3, Wrench
from google.protobuf.message import Message
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from ros_gz_interfaces.msg import Contact, Contacts, Entity, JointWrench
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


def joint_wrench(wrench: Message) -> JointWrench:
    return JointWrench(
        body_1_wrench=Wrench(force=vector(wrench.body_1_wrench.force)),
        body_2_wrench=Wrench(force=vector(wrench.body_2_wrench.force)),
    )


def contacts(message: Message) -> Contacts:
    pairs = [
        Contact(
            collision1=Entity(id=pair.collision1.id, name=pair.collision1.name),
            collision2=Entity(id=pair.collision2.id, name=pair.collision2.name),
            positions=[vector(position) for position in pair.position],
            normals=[vector(normal) for normal in pair.normal],
            depths=list(pair.depth),
            wrenches=[joint_wrench(wrench) for wrench in pair.wrench],
        )
        for pair in message.contact
    ]
    return Contacts(header=header(message), contacts=pairs)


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
