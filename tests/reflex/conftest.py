"""The reflex's policy and the real monitor in virtual time. These tests need cargo, and no ROS."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "reflex"))


@pytest.fixture(scope="session")
def monitor():
    """The process of monitor_pipe.rs."""
    build = ["cargo", "build", "--locked", "--example", "monitor_pipe", "--message-format=json"]
    built = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    artifacts = (json.loads(line).get("executable") for line in built.stdout.splitlines())
    program = next(path for path in artifacts if path and path.endswith("monitor_pipe"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program], text=True, **pipes) as process:
        yield process
