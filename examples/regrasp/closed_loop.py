"""Runs one trial with the simulated gripper, the real monitor and the behavior together."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import rclpy
from behavior import BehaviorNode, Robot
from gripper_node import GripperNode
from rclpy.executors import SingleThreadedExecutor
from trials import Trial
from world import MAX_SQUEEZE, Outcome, World

LIGHT_SQUEEZE = 6.0  # N: enough for the heaviest centred bar at rest
PATIENCE = 60.0  # Seconds of wall time without an answer from the loop


@dataclass(frozen=True)
class Policy:
    """How hard to grasp at first, and whether to listen to the monitor."""

    first_squeeze: float
    monitored: bool


POLICIES = {
    "light": Policy(LIGHT_SQUEEZE, monitored=False),
    "maximum": Policy(MAX_SQUEEZE, monitored=False),
    "monitor": Policy(LIGHT_SQUEEZE, monitored=True),
}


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
def monitor_node() -> Iterator[subprocess.Popen[bytes]]:
    """A fresh `grasp_monitor_node`, so that no trial inherits anything from the last."""
    parameters = Path(__file__).with_name("monitor.yaml")
    command = ["grasp_monitor_node", "--ros-args", "--params-file", str(parameters)]
    with subprocess.Popen([*command, "--log-level", "error"]) as process:
        try:
            yield process
        finally:
            process.terminate()


def run_trial(
    trial: Trial, policy: Policy, watch: Callable[[BehaviorNode], None] | None = None
) -> Outcome:
    """Runs as fast as it can, or in real time if there is someone to `watch`."""
    world = World(trial)
    gripper = GripperNode(world, real_time=watch is not None)
    behavior = BehaviorNode(Robot(policy.first_squeeze, MAX_SQUEEZE), policy.monitored)
    executor = SingleThreadedExecutor()
    executor.add_node(gripper)
    executor.add_node(behavior)
    try:
        with monitor_node() as monitor:
            while not world.finished:
                executor.spin_once(timeout_sec=0.1)
                if watch is not None:
                    watch(behavior)
                if monitor.poll() is not None:
                    raise RuntimeError(f"the monitor exited with {monitor.returncode}")
                if time.monotonic() > gripper.stepped_at + PATIENCE:
                    raise RuntimeError(f"the loop stalled: {behavior.robot.status.reason}")
    finally:
        executor.shutdown()
        gripper.destroy_node()
        behavior.destroy_node()
    return world.outcome()
