"""Runs trials with the simulated robot, the behavior, and the installed monitor and reflex."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import rclpy
from behavior import BehaviorNode
from gripper_node import GripperNode
from grippers import Gripper
from rclpy.executors import SingleThreadedExecutor
from world import Outcome, World

FIRST_SQUEEZE = 5.0  # N: what the behavior closes with, knowing nothing of the object
PATIENCE = 60.0  # Seconds of wall time without an answer from the loop

Process = subprocess.Popen[bytes]


@contextmanager
def private_ros(domain: int) -> Iterator[None]:
    """Starts ROS on loopback, and away from the domain of a robot on this machine."""
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    os.environ.pop("ROS_DISCOVERY_SERVER", None)
    os.environ.pop("ROS_STATIC_PEERS", None)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()


@contextmanager
def installed_node(executable: str, *parameter_files: str) -> Iterator[Process]:
    command = [executable, "--ros-args", "--log-level", "error"]
    for name in parameter_files:
        command += ["--params-file", str(Path(__file__).with_name(name))]
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.terminate()


class ClosedLoop(ExitStack):
    """Runs as fast as it can, or in real time."""

    def __init__(
        self, domain: int, gripper: Gripper, is_light: bool, real_time: bool = False
    ) -> None:
        super().__init__()
        self._monitor_files = ["monitor.yaml", "light_grip.yaml"] if is_light else ["monitor.yaml"]
        self.enter_context(private_ros(domain))
        self.gripper = GripperNode(real_time)
        self.behavior = BehaviorNode()
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.gripper)
        self._executor.add_node(self.behavior)
        self.callback(self._executor.shutdown)
        self._reflex = self.enter_context(installed_node("grip_reflex", gripper.REFLEX))

    def run(
        self,
        world: World,
        first_squeeze: float = FIRST_SQUEEZE,
        may_regrasp: bool = False,
        watch: Callable[[], None] | None = None,
    ) -> Outcome:
        """Each trial has new sensors, and so a fresh monitor."""
        self.behavior.tree = None
        self.gripper.start(world)
        with installed_node("grasp_monitor_node", *self._monitor_files) as monitor:
            while not (self.gripper.is_heard() and self.behavior.is_heard()):
                self._spin(monitor)
            self.behavior.start(world.gripper.command_for(first_squeeze), may_regrasp)
            while not world.finished and (may_regrasp or world.is_in_place):
                self._spin(monitor)
                if watch is not None:
                    watch()
        return world.outcome()

    def _spin(self, monitor: Process) -> None:
        self._executor.spin_once(timeout_sec=0.1)
        for name, process in (("monitor", monitor), ("reflex", self._reflex)):
            if process.poll() is not None:
                raise RuntimeError(f"the {name} exited with {process.returncode}")
        if time.monotonic() > self.gripper.stepped_at + PATIENCE:
            raise RuntimeError(f"the loop stalled: {self.behavior.robot.status.reason}")
