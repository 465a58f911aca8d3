"""The closed loop of examples/regrasp: MuJoCo, the built nodes and py_trees over DDS.

Each run draws its own trials, and a failure names the command that repeats it.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from grasp_monitor.msg import Advice

EXAMPLE = Path(__file__).parents[2] / "examples" / "regrasp"
LIFTING_GRIP = 30  # N: what the heaviest and most slippery bar needs in the lift, and a fifth more


@pytest.fixture(autouse=True)
def example_modules(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)


def any_seed():
    return random.randrange(1_000_000)


def run(command):
    script, *arguments = command.split()
    print(f"scripts/with-ros examples/regrasp/{command}")
    result = subprocess.run(
        [sys.executable, EXAMPLE / script, *arguments], capture_output=True, text=True, timeout=900
    )
    print(result.stdout, result.stderr)
    assert result.returncode == 0
    return result.stdout


@pytest.mark.parametrize("setup", ["--gripper effort", "--gripper position --grip 17"])
def test_the_reflex_holds_all_that_the_applications_grip_holds(setup):
    report = run(f"benchmark.py --trials 2 --seed {any_seed()} {setup} --brief")
    assert re.search(r"saves \d and loses 0", report)


def test_a_bar_that_is_gripped_for_the_lift_is_held_through_any_shake():
    story = run(f"run.py --kind shake --grip {LIFTING_GRIP} --seed {any_seed()}")
    assert story.splitlines()[-1].startswith("Held.")


def test_the_grip_is_moved_when_no_allowed_squeeze_is_enough():
    from grippers import MAX_SQUEEZE, EffortGripper
    from trials import make_trial
    from world import World

    def is_beyond_any_squeeze(seed):
        return World(make_trial("off-centre", seed), EffortGripper).least_squeeze(0) > MAX_SQUEEZE

    seed = next(filter(is_beyond_any_squeeze, iter(any_seed, None)))
    story = run(f"run.py --kind off-centre --grip {LIFTING_GRIP} --seed {seed}")
    assert "put down" in story and not story.splitlines()[-1].endswith("grasps 1")


def test_the_tree_slows_down_once_for_each_time_that_the_arm_can_follow():
    from behavior import SLOWER, Robot, make_tree

    robot = Robot(first_grip=5.0)
    tree = make_tree(robot, may_regrasp=True)
    for tick in range(400):
        stamp = robot.status.header.stamp
        stamp.sec, stamp.nanosec = divmod(tick * 10_000_000, 1_000_000_000)
        robot.status.advice.action = Advice.SLOW_DOWN if 200 <= tick < 260 else Advice.NONE
        tree.tick_once()
    assert robot.speed == pytest.approx(SLOWER**2) and robot.z > 0


def test_a_trial_begins_anew_when_the_bar_is_put_down():
    from grippers import EffortGripper
    from trials import make_trial
    from world import Command, World

    world = World(make_trial("carry", any_seed()), EffortGripper, duration=1.0)
    while not world.finished:
        world.advance(Command(z=0.1 if world.time < 0.6 else 0.0))
    assert world.time == pytest.approx(1.6, abs=0.02)
