#!/usr/bin/env python3
"""Applies the monitor's grip force to a gripper, and can stop MoveIt when the object is lost."""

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
from reflex_grippers import LOG_PERIOD, ActionGripper, TopicGripper
from reflex_policy import Grasp, LossAlarm, Reflex, State
from reflex_settings import ACTIONS, SettingsError, read_settings
from sensor_msgs.msg import JointState
from std_msgs.msg import String

SILENCE = 2.0  # Seconds of wall time: two periods of the monitor at its lowest rate


def read_grasp(status: GraspStatus) -> Grasp:
    """The force is read from the status, where it cannot be out of step with the state."""
    extras = {pair.key: pair.value for pair in status.extras}
    is_active = extras.get("grip_force_active") == "true"
    return Grasp(
        time=status.header.stamp.sec + status.header.stamp.nanosec * 1e-9,
        state=State(status.state),
        grip_force=float(extras["grip_force"]) if is_active else None,
        squeeze=None if status.forces_assumed else status.squeeze,
    )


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
        self._reflex = Reflex(settings)
        self._loss = LossAlarm()
        self._heard_at = time.monotonic()

        self._gripper: ActionGripper | TopicGripper | None = None
        if settings.interface in ACTIONS:
            self._gripper = ActionGripper(self, settings, self._reflex)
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
        self.create_timer(SILENCE, self._check, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _on_status(self, status: GraspStatus) -> None:
        self._heard_at = time.monotonic()
        grasp = read_grasp(status)
        if self._loss.rings(grasp.state):
            self._stop_moveit()
        effort = self._reflex.on_status(grasp)
        gripper = self._gripper
        if effort is not None and gripper and gripper.is_present() and gripper.send(effort):
            self._reflex.on_sent(effort)
        if self._commanded.get_subscription_count():
            efforts = [] if self._reflex.effort is None else [self._reflex.effort]
            self._commanded.publish(JointState(header=status.header, effort=efforts))

    def _stop_moveit(self) -> None:
        if self._stop is not None:
            self._stop.publish(String(data="stop"))
            self.get_logger().warning("the object is lost: told MoveIt to stop")

    def _check(self) -> None:
        log = self.get_logger()
        if time.monotonic() > self._heard_at + SILENCE:
            log.warning(
                f"nothing comes on {self._statuses.topic_name}: the gripper keeps its last command",
                throttle_duration_sec=LOG_PERIOD,
            )
        if self._gripper and not self._gripper.is_present():
            self._reflex.on_refused()
            log.error(
                f"no controller is at {self._settings.controller}",
                throttle_duration_sec=LOG_PERIOD,
            )
        if self._stop is not None and not self._stop.get_subscription_count():
            log.warning(
                f"MoveIt does not listen on {self._stop.topic_name}",
                throttle_duration_sec=LOG_PERIOD,
            )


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
    except RCLError:
        # A signal may end the context in the middle of a callback.
        if rclpy.ok():
            raise
    return 0


if __name__ == "__main__":
    sys.exit(main())
