#!/usr/bin/env python3
"""Picks the cube of world.sdf, and prints what the monitor says. Every third pick fails."""

import argparse
import random
import sys
import time
from collections.abc import Callable

import rclpy
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Vector3
from grasp_monitor.msg import GraspStatus
from outcome import Outcome, summary
from plan import JOINTS, Move, Targets, plan, waypoints
from rclpy.duration import Duration
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

STATES = ("NO_DATA", "EMPTY", "TOUCHING", "STABLE", "MARGINAL", "SLIPPING", "LOST", "PAUSED")
PATIENCE = 120.0  # Seconds of real time: Gazebo's first start is slow
PAUSE = 0.2  # Seconds between picks, by which a trajectory may have started late
QUEUE = 100


def seconds(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


class Gantry(Node):
    """Runs on Gazebo's time, so a slow machine changes no motion."""

    def __init__(self) -> None:
        super().__init__("picks", start_parameter_services=False)
        self.now = 0.0
        self.cube = Vector3()
        self.state = "NO_DATA"
        self.outcome: Outcome | None = None
        self._targets = Targets()
        self._heights: dict[float, dict[str, float]] = {}
        self._sinking = 0.0
        self._expect_release = self.create_client(Trigger, "/grasp_monitor/expect_release")
        self._trajectory = self.create_publisher(JointTrajectory, "/trajectory", 1)
        self.create_subscription(TFMessage, "/tf", self._on_poses, QUEUE)
        self.create_subscription(TFMessage, "/cube/pose", self._on_poses, QUEUE)
        self.create_subscription(GraspStatus, "/grasp_monitor/status", self._on_status, QUEUE)
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)

    def _on_poses(self, message: TFMessage) -> None:
        """The palm's and the cube's heights are compared only for the same instant."""
        for pose in message.transforms:
            if pose.child_frame_id not in ("cube", "gantry/palm"):
                continue
            stamp = seconds(pose.header.stamp)
            if pose.child_frame_id == "cube":
                self.cube = pose.transform.translation
            heights = self._heights.setdefault(stamp, {})
            heights[pose.child_frame_id] = pose.transform.translation.z
            if len(heights) == 2:
                self.now, self._sinking = stamp, heights["gantry/palm"] - heights["cube"]
                self._heights = {at: part for at, part in self._heights.items() if at > stamp}

    def _on_status(self, status: GraspStatus) -> None:
        state, stamp = STATES[status.state], seconds(status.header.stamp)
        if self.outcome is not None and state != self.state:
            self.outcome.states.append((stamp, state))
            print(f"{stamp:8.2f} s  {state:<8}  {status.reason}", flush=True)
        self.state = state

    def wait(self, is_done: Callable[[], bool], missing: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not is_done():
            if time.monotonic() > deadline:
                sys.exit(f"error: {missing} for {PATIENCE:.0f} s")
            self._spinner.spin_once(timeout_sec=0.1)

    def sleep_until(self, due: float, grasped_at: float | None = None) -> None:
        """Meanwhile it notes how far the cube has sunk in the hand since it was grasped."""
        while (before := self.now) < due:
            self.wait(lambda: self.now > before, "Gazebo has sent no poses")
            if self.outcome is not None and grasped_at is not None:
                self.outcome.on_sinking(self._sinking - grasped_at, self.now)

    def pick(self, moves: list[Move], outcome: Outcome) -> None:
        points = [
            JointTrajectoryPoint(
                positions=positions, time_from_start=Duration(seconds=due).to_msg()
            )
            for due, positions in waypoints(self._targets, moves)
        ]
        self._trajectory.publish(JointTrajectory(joint_names=JOINTS, points=points))
        self._targets, self.outcome = moves[-1].end, outcome
        due, grasped_at = self.now, None
        for move in moves:
            if move.name == "lift":
                grasped_at = self._sinking
            elif move.name == "fade":
                outcome.faded = due
            elif move.name == "open":
                grasped_at = None
                # The squeeze falls before the jaws move, which looks like a fading grip.
                self._expect_release.call_async(Trigger.Request())
            due += move.seconds
            self.sleep_until(due, grasped_at)
        self.sleep_until(due + PAUSE)


def run(count: int, draw: random.Random) -> list[Outcome]:
    gantry = Gantry()
    gantry.wait(lambda: gantry.now > 0, "Gazebo has sent no poses")
    gantry.wait(lambda: gantry.state == "EMPTY", "the monitor has not seen the empty hand")
    gantry.wait(lambda: gantry.count_subscribers("/trajectory") > 0, "no bridge has listened")
    gantry.sleep_until(gantry.now + 1.0)  # For Gazebo's side of the bridge to connect too
    outcomes = []
    for number in range(1, count + 1):
        outcome = Outcome(is_meant_to_fail=number % 3 == 0)
        print(f"\nPick {number}: {'the grip fades' if outcome.is_meant_to_fail else 'a good grip'}")
        gantry.pick(plan(gantry.cube.x, outcome.is_meant_to_fail, draw), outcome)
        print(f"In truth {outcome}", flush=True)
        outcomes.append(outcome)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1, help="draws the squeezes and the motions")
    arguments = parser.parse_args()
    rclpy.init()
    try:
        outcomes = run(arguments.picks, random.Random(arguments.seed))
    except (KeyboardInterrupt, ExternalShutdownException):
        return 130
    print(f"\n{summary(outcomes)}")
    return int(any(outcome.faults() for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
