#!/usr/bin/env python3
"""Applies the monitor's grip force to a gripper, and can stop MoveIt when the object is lost."""

import math
import sys
import time
from contextlib import suppress

import rclpy
from grasp_monitor.msg import GraspStatus
from rclpy._rclpy_pybind11 import RCLError
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import NameValidationException
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from reflex_grippers import ActionGripper, TopicGripper
from reflex_policy import Reflex
from reflex_settings import SettingsError, read_settings
from reflex_status import Grasp, Lateness, LossAlarm, read_grasp
from sensor_msgs.msg import JointState
from std_msgs.msg import String

TICK = 0.05  # Seconds between looks at the controller
SILENCE = 2.0  # Seconds of wall time: two periods of the monitor at its lowest rate
LOG_PERIOD = 5.0  # Seconds between repeats of a complaint
SAME_CLOCK = 86400.0  # Seconds. Stamps further from the wall's time are a simulator's


class ReflexNode(Node):
    def __init__(self) -> None:
        super().__init__(
            "grip_reflex",
            automatically_declare_parameters_from_overrides=True,
            start_parameter_services=False,
        )
        given = {name: item.value for name, item in self.get_parameters_by_prefix("").items()}
        given.pop("use_sim_time", None)
        given.pop("start_type_description_service", None)
        settings = read_settings(given)
        self._settings = settings
        self._reflex = Reflex(settings, self._warn)
        self._lateness = Lateness()
        self._warned_at: dict[str, float] = {}
        self._loss = LossAlarm()
        self._heard_at = time.monotonic()

        self._gripper: ActionGripper | TopicGripper | None = None
        if settings.is_action:
            self._gripper = ActionGripper(self, settings, self._reflex, self._warn)
        elif settings.interface == "forward_command":
            self._gripper = TopicGripper(self, settings, self._reflex)
        self._stop = None
        if settings.moveit_stop_topic:
            self._stop = self.create_publisher(String, settings.moveit_stop_topic, 1)
        self._commanded = self.create_publisher(JointState, "~/commanded", 10)
        # Only the newest status is worth acting on.
        self._statuses = self.create_subscription(
            GraspStatus, f"{settings.monitor}/status", self._on_status, 1
        )
        if settings.control == "position":
            self.create_subscription(
                JointState, settings.joint_states, self._on_joints, qos_profile_sensor_data
            )
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(TICK, self._tick, clock=steady)
        self.create_timer(SILENCE, self._report_absences, clock=steady)

    def _on_status(self, status: GraspStatus) -> None:
        now = self._heard_at = time.monotonic()
        stamp = status.header.stamp.sec + status.header.stamp.nanosec * 1e-9
        extras = {pair.key: pair.value for pair in status.extras}
        grasp = read_grasp(stamp, status.state, status.squeeze, status.forces_assumed, extras)
        if self._loss.rings(grasp.state) and self._stop is not None:
            self._stop.publish(String(data="stop"))
            self.get_logger().warning("the object is lost: told MoveIt to stop")
        if self._gripper is not None:
            is_late = abs(time.time() - stamp) < SAME_CLOCK and self._lateness.is_late(stamp, now)
            if is_late:
                self._warn("a status came late, and is not acted on")
            self._reflex.on_status(Grasp(stamp) if is_late else grasp, now)
            self._gripper.act()
        if self._commanded.get_subscription_count():
            self._commanded.publish(self._commanded_state(status))

    def _commanded_state(self, status: GraspStatus) -> JointState:
        settings, standing = self._settings, self._reflex.standing
        state = JointState(header=status.header)
        if self._gripper is not None and self._gripper.check.has_passed:
            state.name = [settings.joint or settings.controller]
        if standing is not None and settings.control == "position":
            state.position = [settings.closing_sign * standing]
        elif standing is not None:
            state.effort = [standing]
        return state

    def _on_joints(self, joints: JointState) -> None:
        for name, position in zip(joints.name, joints.position, strict=False):
            if name == self._settings.joint:
                self._reflex.on_joint(position, time.monotonic())

    def _tick(self) -> None:
        now = time.monotonic()
        self._reflex.on_tick(now)
        if self._gripper is not None:
            is_present = self._gripper.is_present()
            if not is_present:
                self._reflex.on_refused()
            self._gripper.check.update(is_present, now)

    def _report_absences(self) -> None:
        if time.monotonic() > self._heard_at + SILENCE:
            topic = self._statuses.topic_name
            self._warn(f"nothing comes on {topic}: the gripper keeps its last command")
        if self._gripper is not None and not self._gripper.is_present():
            self._warn(f"no controller is at {self._settings.controller}")
        if self._stop is not None and not self._stop.get_subscription_count():
            self._warn(f"MoveIt does not listen on {self._stop.topic_name}")

    def _warn(self, text: str) -> None:
        now = time.monotonic()
        if now >= self._warned_at.get(text, -math.inf) + LOG_PERIOD:
            self._warned_at[text] = now
            self.get_logger().warning(text)


def main() -> int:
    try:
        rclpy.init()
        node = ReflexNode()
    except (SettingsError, NameValidationException, RCLError, ValueError) as error:
        print(f"grip_reflex: {error}", file=sys.stderr)
        return 2
    try:
        with suppress(KeyboardInterrupt, ExternalShutdownException):
            rclpy.spin(node)
    except SettingsError as error:
        print(f"grip_reflex: {error}", file=sys.stderr)
        return 2
    except RCLError:
        # A signal may end the context in the middle of a callback.
        if rclpy.ok():
            raise
    return 0


if __name__ == "__main__":
    sys.exit(main())
