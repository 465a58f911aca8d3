"""What the reflex reads of the monitor's statuses. Forces are in newtons."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

# A change of the squeeze that noise does not explain. Real pads show up to 0.05 N of slow noise,
# and keep 3% of a grip after it.
NOISE_FORCE, NOISE_SHARE = 0.1, 0.03
LATE = 0.1  # Seconds: the age at which the monitor itself withholds good news
CLOCK_DRIFT = 0.01  # Seconds a second: forgets a stepped clock, and is far above a real drift


class State(Enum):
    """The states of grasp_monitor/GraspStatus."""

    NO_DATA = 0
    EMPTY = 1
    TOUCHING = 2
    STABLE = 3
    MARGINAL = 4
    SLIPPING = 5
    LOST = 6
    PAUSED = 7


HELD = (State.STABLE, State.MARGINAL, State.SLIPPING)
NOT_HELD = (State.EMPTY, State.LOST)


class Change(Enum):
    """The monitor's `grip_force_change`."""

    NONE = "none"
    TIGHTEN = "tighten"
    LOOSEN = "loosen"


@dataclass(frozen=True)
class Grasp:
    """One status. The default is one that cannot be trusted."""

    time: float = 0.0
    state: State = State.NO_DATA
    squeeze: float = 0.0
    is_measured: bool = True
    change: Change = Change.NONE
    target: float = 0.0
    limit: float = 0.0


def read_grasp(
    time: float, state: int, squeeze: float, is_assumed: bool, extras: Mapping[str, str]
) -> Grasp:
    target = float(extras.get("grip_force", 0.0))
    limit = float(extras.get("grip_force_limit", target))
    if not math.isfinite(squeeze + target + limit):
        return Grasp(time)
    change = Change(extras.get("grip_force_change", "none"))
    if change == Change.TIGHTEN:
        target = min(target, limit)
    return Grasp(time, State(state), squeeze, not is_assumed, change, target, limit)


def exceeds(force: float, other: float) -> bool:
    """By more than noise."""
    return force > other * (1 + NOISE_SHARE) + NOISE_FORCE


class RecentSqueeze:
    """The readings of the last `span` seconds. Its peak is proof against a dropout."""

    def __init__(self, span: float) -> None:
        self._span = span
        self._readings: deque[tuple[float, float]] = deque([(-math.inf, 0.0)])
        self._unbroken_since: float | None = None
        self._is_whole = False

    def add(self, grasp: Grasp) -> None:
        if grasp.state in (State.NO_DATA, State.PAUSED):
            self._unbroken_since = None
            self._is_whole = False
            return
        if self._unbroken_since is None:
            self._unbroken_since = grasp.time
        self._readings.append((grasp.time, grasp.squeeze))
        start = grasp.time - self._span
        self._is_whole = self._unbroken_since <= start
        while self._is_whole and self._readings[1][0] <= start:
            self._readings.popleft()

    def peak(self, since: float = -math.inf) -> float:
        return max((force for time, force in self._readings if time >= since), default=0.0)

    def trough(self) -> float:
        return min(force for _, force in self._readings)

    def has_stopped_rising(self) -> bool:
        return self._is_whole and not exceeds(self.peak(), self._readings[0][1])


class Lateness:
    """Tells a status that was held up from one whose clock is steadily off."""

    def __init__(self) -> None:
        self._least_lag = math.inf
        self._stamp = math.inf

    def is_late(self, stamp: float, now: float) -> bool:
        if stamp < self._stamp:
            self._least_lag = math.inf  # The clock was set back
        drift = CLOCK_DRIFT * min(max(stamp - self._stamp, 0.0), LATE)
        self._stamp = stamp
        self._least_lag = min(self._least_lag + drift, now - stamp)
        return now - stamp > self._least_lag + LATE


class LossAlarm:
    """Rings once for each object that was held and is lost, so that a recovery may move."""

    def __init__(self) -> None:
        self._is_armed = False

    def rings(self, state: State) -> bool:
        rings = self._is_armed and state == State.LOST
        if state in HELD:
            self._is_armed = True
        elif state in NOT_HELD:
            self._is_armed = False
        return rings
