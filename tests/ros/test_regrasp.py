"""The closed loop of examples/regrasp: MuJoCo, the built nodes and py_trees over DDS."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "regrasp"


def run(script, *arguments):
    command = [sys.executable, EXAMPLE / script, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert "Traceback" not in result.stderr, result.stderr
    return result.stdout


def test_the_reflex_holds_with_less_squeeze_than_any_fixed_grip_that_does():
    """Three trials are too few for the benchmark's own targets."""
    report = run("benchmark.py", "--trials", "3", "--light")
    assert "| Reflex | 3 of 3 |" in report and "| Oracle | 3 of 3 |" in report, report
    assert "| Fixed 17 N | 2 of 3 |" in report, report
    assert int(re.search(r"with (\d+)% of the squeeze", report)[1]) < 75, report


def test_self_locking_jaws_are_stepped_until_they_hold_a_growing_weight():
    """The bar comes to need 8 N, and the closing gave 5 N."""
    story = run("run.py", "--gripper", "position", "--kind", "fill", "--seed", "49")
    assert re.fullmatch(r"Held\. .* grasps 1", story.splitlines()[-1]), story


def test_a_trial_begins_anew_when_the_bar_is_put_down(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    from grippers import EffortGripper
    from trials import make_trial
    from world import Command, World

    world = World(make_trial("carry", 1), EffortGripper, duration=1.0)
    while not world.finished:
        world.advance(Command(z=0.1 if world.time < 0.6 else 0.0))
    assert world.time == pytest.approx(1.6, abs=0.02)


def test_a_bar_that_slides_as_it_is_put_down_is_held_in_the_end():
    """How far it slides depends on the order of messages, so it takes two grasps or three."""
    story = run("run.py", "--kind", "off-centre")
    assert re.fullmatch(r"Held\. .* grasps [23]", story.splitlines()[-1]), story


def test_the_grip_is_moved_when_no_allowed_squeeze_is_enough():
    story = run("run.py", "--kind", "off-centre", "--seed", "9", "--light")
    *_, last_step, verdict = story.splitlines()
    assert verdict.startswith("Held.") and not verdict.endswith("grasps 1"), story
    _, _, step, squeeze, *_ = last_step.split()
    assert step == "carry" and float(squeeze) < 50, "where it was first grasped, it needs 70 N"
