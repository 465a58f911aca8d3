"""Runs the monitor on a recording."""

import csv
import io
import itertools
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

    def __str__(self) -> str:
        return f'{self.state.upper()} at {self.start:.2f} s, "{self.reason}"'


def replay(binary: str, folder: Path) -> list[Status]:
    command = [binary, "replay", f"{folder}/bag", "--params", f"{folder}/params.yaml", "--csv"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0 or not result.stdout:
        raise ReplayError(f"the replay of {folder} failed: {result.stderr.strip()}")
    rows = csv.DictReader(io.StringIO(result.stdout))
    return [
        Status(float(row["t"]) - EPOCH, float(after["t"]) - EPOCH, row["state"], row["reason"])
        for row, after in itertools.pairwise(rows)
    ]
