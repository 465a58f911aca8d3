"""`grasp-monitor replay`, as a table."""

import csv
import io
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graspmon._json import Path, to_json

BAD_INPUT = 2  # The command's exit code


def replay(
    recording: Path,
    parameters: Mapping[str, Any] | Path,
    *,
    picks: bool = False,
    options: Iterable[str] = (),
) -> dict[str, NDArray[Any]]:
    """The columns of `replay --csv`, with a row for each status. `pandas.DataFrame` takes them.

    Args:
        recording: A bag, or a CSV log.
        parameters: As for `Monitor`.
        picks: Give the columns of `replay --picks` instead, with a row for each grasp.
        options: More arguments for the command, such as `["--remap", "/left:=/tip"]`.
    """
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(parameters, Mapping):
            parameters = _write(parameters, os.path.join(folder, "parameters.yaml"))
        # In a process of its own, Ctrl-C stops it and its warnings are kept apart.
        command = [sys.executable, "-m", "graspmon", "replay", "--picks=-" if picks else "--csv=-"]
        command += [f"--params={os.fspath(parameters)}", *options, "--", os.fspath(recording)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        kind = ValueError if done.returncode == BAD_INPUT else RuntimeError
        raise kind(done.stderr.strip().removeprefix("error: "))
    for line in done.stderr.splitlines():
        warnings.warn(line.strip().removeprefix("WARN "), RuntimeWarning, stacklevel=2)
    header, *rows = csv.reader(io.StringIO(done.stdout))
    return {name: _typed([row[index] for row in rows]) for index, name in enumerate(header)}


def _write(parameters: Mapping[str, Any], path: str) -> str:
    given = dict(parameters)
    # A relative scene would be looked for beside the file.
    if isinstance(given.get("scene"), str | os.PathLike):
        given["scene"] = os.path.abspath(given["scene"])
    with open(path, "w", encoding="utf-8") as file:
        file.write(to_json({"/**": {"ros__parameters": given}}))
    return path


def _typed(cells: Sequence[str]) -> NDArray[Any]:
    """An empty cell among numbers is NaN."""
    if cells and set(cells) <= {"true", "false"}:
        return np.array([cell == "true" for cell in cells])
    for kind in (np.int64, np.float64):
        with suppress(ValueError, OverflowError):
            return np.array([cell or "nan" for cell in cells], dtype=kind)
    return np.array(cells, dtype=object)
