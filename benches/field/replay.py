"""Runs the monitor on a recording."""

import itertools
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bag import EPOCH


class ReplayError(Exception):
    pass


@dataclass(frozen=True)
class Status:
    """Times are seconds into the recording."""

    start: float
    stop: float
    state: str
    reason: str
    mass: float | None

    def __str__(self) -> str:
        return f'{self.state.upper()} at {self.start:.2f} s, "{self.reason}"'


def replay(binary: str, folder: Path) -> list[Status]:
    command = [binary, "replay", f"{folder}/bag", "--params", f"{folder}/params.yaml", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0 or not result.stdout:
        raise ReplayError(f"the replay of {folder} failed: {result.stderr.strip()}")
    statuses = []
    for row, after in itertools.pairwise(map(json.loads, result.stdout.splitlines())):
        masses = (float(pair["value"]) for pair in row["extras"] if pair["key"] == "object_mass")
        start, stop = row["t"] - EPOCH, after["t"] - EPOCH
        statuses.append(Status(start, stop, row["state"], row["reason"], next(masses, None)))
    return statuses
