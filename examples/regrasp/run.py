#!/usr/bin/env python3
"""Watch the monitor save an object: scripts/with-ros examples/regrasp/run.py"""

import argparse
import itertools
from contextlib import suppress

from behavior import BehaviorNode
from closed_loop import POLICIES, private_ros, run_trial
from grasp_monitor.msg import GraspStatus
from trials import KINDS, make_trial

STATES = ("NO_DATA", "EMPTY", "TOUCHING", "STABLE", "MARGINAL", "SLIPPING", "LOST", "PAUSED")
STATE_NAMES = {getattr(GraspStatus, name): name for name in STATES}


class Commentary:
    """Prints a line when the monitor's verdict or the robot's command changes."""

    def __init__(self) -> None:
        self._shown: tuple[object, ...] = ()
        self._start: float | None = None

    def __call__(self, behavior: BehaviorNode) -> None:
        robot, step = behavior.robot, behavior.tree.tip()
        if step is None:
            return
        if self._start is None:
            self._start = robot.now
        status = robot.status
        facts = (status.state, step.name, round(robot.squeeze))
        if facts != self._shown:
            self._shown = facts
            print(
                f"{robot.now - self._start:5.2f} s  {step.name:<8} {robot.squeeze:4.1f} N  "
                f"{STATE_NAMES[status.state]:<8}  {status.advice.text or status.reason}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, help="what goes wrong (default: each in turn)")
    parser.add_argument("--policy", choices=POLICIES, default="monitor")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--loop", action="store_true", help="go on until Ctrl-C, for rviz")
    parser.add_argument("--domain", type=int, default=93, help="the ROS domain id")
    arguments = parser.parse_args()
    kinds = [arguments.kind] if arguments.kind else KINDS
    with private_ros(arguments.domain), suppress(KeyboardInterrupt):
        print(f"On loopback, with ROS_DOMAIN_ID={arguments.domain}")
        for kind in itertools.cycle(kinds) if arguments.loop else kinds:
            trial = make_trial(kind, arguments.seed)
            print(f"\n{kind}: {trial.mass:.2f} kg, mu {trial.mu:.2f}")
            outcome = run_trial(trial, POLICIES[arguments.policy], Commentary())
            verdict = "Held" if outcome.held else "Dropped"
            print(f"{verdict}. Mean squeeze {outcome.mean_squeeze:.1f} N, grasps {outcome.grasps}")


if __name__ == "__main__":
    main()
