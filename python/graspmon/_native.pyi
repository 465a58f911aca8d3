from collections.abc import Sequence
from os import PathLike
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from graspmon._grasps import Block

__all__ = [
    "VERSION",
    "Monitor",
    "analyze_rows",
    "check_file",
    "check_text",
    "epsilon_rows",
    "gradient_rows",
    "run_command",
]

VERSION: str

def epsilon_rows(block: Block, table: NDArray[np.float64], signed: bool) -> dict[int, str]: ...
def gradient_rows(block: Block, table: NDArray[np.float64]) -> dict[int, str]: ...
def analyze_rows(
    block: Block, table: NDArray[np.float64], results: Sequence[str]
) -> dict[int, str]: ...
def check_file(path: str | PathLike[str]) -> bytes: ...
def check_text(json: str) -> bytes: ...
def run_command(command_line: Sequence[str]) -> int: ...

@final
class Monitor:
    def __new__(
        cls,
        file: str | PathLike[str] | None,
        overrides: str,
        frames: dict[str, Any],
        msg_path: Sequence[str | PathLike[str]],
    ) -> Monitor: ...
    def step(
        self, time: float, readings: dict[str, Any], frames: dict[str, Any]
    ) -> dict[str, Any]: ...
    def reset(self) -> str: ...
    def tare(self) -> str: ...
    def expect_release(self) -> str: ...
    def enable(self, enabled: bool) -> str: ...
