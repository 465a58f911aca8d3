"""The closed loop of examples/regrasp: MuJoCo, the built node and py_trees over DDS."""

import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "regrasp"


def run(script, *arguments):
    command = [sys.executable, EXAMPLE / script, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_monitor_saves_what_a_light_grip_drops_with_less_than_the_maximum_squeeze():
    """One trial of each kind. The benchmark itself fails if a target is missed."""
    table = run("benchmark.py", "--trials", "4")
    assert "| maximum | 0 of 4 |" in table
    assert "| monitor | 0 of 4 |" in table


def test_the_grip_is_moved_when_no_allowed_squeeze_is_enough():
    story = run("run.py", "--kind", "off-centre")
    assert "move the grip" in story, story
    *_, last_step, verdict = story.splitlines()
    assert verdict.startswith("Held."), story
    _, _, step, squeeze, _, state, *_ = last_step.split()
    assert (step, state) == ("carry", "STABLE"), story
    assert float(squeeze) < 20, "where it was first grasped, the bar needs 33 N"
