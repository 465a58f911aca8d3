#!/usr/bin/env python3
"""A scripted gripper that publishes ordinary sensor topics, and prints what the monitor reports.

The fingers squeeze along the palm's y axis and carry the weight by friction, which is all of the
physics here. The object slides once its weight exceeds what the squeeze can carry.
"""

import math
import random
import sys
import time
from dataclasses import dataclass

import rclpy
from geometry_msgs.msg import TransformStamped, WrenchStamped
from grasp_monitor.msg import GraspStatus, RegraspEvent, SlipWarning
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

RATE = 200
MU = 0.6
WEIGHT = 0.5 * 9.81
OPEN_HALF_WIDTH = 0.04
ON_OBJECT = 0.015  # The joint's travel when the fingers meet the object
STATES = ["NO_DATA", "EMPTY", "TOUCHING", "STABLE", "MARGINAL", "SLIPPING", "LOST", "PAUSED"]
SEVERITIES = ["recovered", "is at risk", "is slipping"]


@dataclass(frozen=True)
class Step:
    """Where the gripper is after `seconds`; it moves there evenly from the step before."""

    seconds: float
    title: str
    joint: float = ON_OBJECT
    squeeze: float = 0.0
    lifted: float = 0.0  # The share of the weight that is off the table


SCRIPT = [
    Step(1.0, "waits", joint=0.0),
    Step(0.5, "closes on a 0.5 kg box"),
    Step(0.4, "", squeeze=20),
    Step(0.6, "lifts it", squeeze=20, lifted=1),
    Step(1.5, "", squeeze=20, lifted=1),
    Step(1.5, "weakens", squeeze=8, lifted=1),
    Step(2.5, "", squeeze=3.8, lifted=1),
    Step(0.2, "", squeeze=3.5, lifted=1),
    Step(0.01, "drops the box", lifted=1),
    Step(1.0, ""),
    Step(0.5, "opens", joint=0.0),
    Step(0.5, "", joint=0.0),
    Step(0.5, "grasps again, harder"),
    Step(0.4, "", squeeze=30),
    Step(0.6, "", squeeze=30, lifted=1),
    Step(1.5, "", squeeze=30, lifted=1),
    Step(0.6, "puts it down and lets go", squeeze=30),
    Step(0.4, ""),
    Step(0.5, "", joint=0.0),
    Step(0.5, "", joint=0.0),
]


def transform(parent: str, child: str, y: float, z: float, roll: float) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id = parent
    message.transform.translation.y, message.transform.translation.z = y, z
    message.transform.rotation.x = math.sin(roll / 2)
    message.transform.rotation.w = math.cos(roll / 2)
    return message


class Gripper(Node):
    def __init__(self) -> None:
        super().__init__("demo_gripper")
        self.loop: bool = self.declare_parameter("loop", False).value
        self.noise = random.Random(0)
        self.started = time.monotonic()
        self.state: int | None = None
        self.has_held = False
        self.tf = self.create_publisher(TFMessage, "/tf", 10)
        self.joints = self.create_publisher(JointState, "joint_states", 10)
        self.fingers = {
            name: self.create_publisher(WrenchStamped, f"{name}/wrench", 10)
            for name in ("left", "right")
        }
        self.create_subscription(GraspStatus, "grasp_monitor/status", self.show_status, 10)
        self.create_subscription(SlipWarning, "grasp_monitor/slip", self.show_slip, 10)
        self.create_subscription(RegraspEvent, "grasp_monitor/regrasp", self.show_regrasp, 10)

    def show(self, who: str, text: str) -> None:
        print(f"{time.monotonic() - self.started:6.2f} s  {who:8} {text}", flush=True)

    def show_status(self, status: GraspStatus) -> None:
        if status.state != self.state:
            self.state = status.state
            self.has_held |= status.state == GraspStatus.STABLE
            self.show("monitor", f"{STATES[status.state]:9} {status.reason}")

    def show_slip(self, warning: SlipWarning) -> None:
        text = f"{warning.contact} {SEVERITIES[warning.severity]}"
        text += f", using {warning.utilization:.0%} of its friction"
        if 0 < warning.time_to_slip < math.inf:
            text += f"; slip in {warning.time_to_slip:.2f} s"
        self.show("monitor", f"{'slip':9} {text}")

    def show_regrasp(self, event: RegraspEvent) -> None:
        self.show("monitor", f"{'regrasp':9} {event.advice.text}")

    def publish(self, joint: float, squeeze: float, lifted: float) -> None:
        stamp = self.get_clock().now().to_msg()
        reach = OPEN_HALF_WIDTH - joint
        frames = [
            transform("world", "palm", 0.0, 0.1 + 0.05 * lifted, 0.0),
            transform("palm", "left", reach, 0.0, math.pi / 2),
            transform("palm", "right", -reach, 0.0, -math.pi / 2),
        ]
        for frame in frames:
            frame.header.stamp = stamp
        self.tf.publish(TFMessage(transforms=frames))
        joints = JointState(name=["finger_joint"], position=[joint])
        joints.header.stamp = stamp
        self.joints.publish(joints)

        # Each sensor's z points into the object; its y points up on the left, down on the right.
        shear = min(lifted * WEIGHT / 2, MU * squeeze)
        for name, up in (("left", 1), ("right", -1)):
            message = WrenchStamped()
            message.header.stamp, message.header.frame_id = stamp, name
            message.wrench.force.y = -up * shear + self.noise.gauss(0, 0.01)
            message.wrench.force.z = -squeeze + self.noise.gauss(0, 0.01)
            self.fingers[name].publish(message)

    def listen(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            rclpy.spin_once(self, timeout_sec=left)

    def wait_for_monitor(self) -> None:
        deadline = time.monotonic() + 30
        while self.state in (None, GraspStatus.NO_DATA):
            if time.monotonic() > deadline:
                sys.exit("The monitor did not see the gripper within 30 s.")
            self.publish(0.0, 0.0, 0.0)
            self.listen(1 / RATE)

    def play(self) -> None:
        for before, step in zip([SCRIPT[-1], *SCRIPT], SCRIPT, strict=False):
            if step.title:
                self.show("gripper", step.title)
            began, share = time.monotonic(), 0.0
            while share < 1:
                self.listen(1 / RATE)
                share = min((time.monotonic() - began) / step.seconds, 1)
                self.publish(
                    before.joint + share * (step.joint - before.joint),
                    before.squeeze + share * (step.squeeze - before.squeeze),
                    before.lifted + share * (step.lifted - before.lifted),
                )


def main() -> None:
    rclpy.init()
    gripper = Gripper()
    try:
        gripper.wait_for_monitor()
        gripper.play()
        while gripper.loop:
            gripper.play()
    except (KeyboardInterrupt, ExternalShutdownException, BrokenPipeError):
        return
    except Exception:
        # A signal can also shut rclpy down in the middle of a publish.
        if rclpy.ok():
            raise
        return
    if not gripper.has_held:
        sys.exit("The monitor never reported a stable grasp.")


if __name__ == "__main__":
    main()
