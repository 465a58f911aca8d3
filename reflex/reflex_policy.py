"""Decides when to command the gripper, and with what effort. No ROS here.

All times are the stamps of the monitor's statuses, so a silent monitor changes nothing.
"""

import math
from collections import deque
from dataclasses import dataclass
from enum import Enum

from reflex_settings import Settings

# Changes worth a command. A fall waits longer, since the monitor's is smooth and never urgent.
LEAST_RISE, LEAST_FALL = 1.03, 0.95
SQUEEZE_ERROR = 1.05  # The factor by which noise and cross-talk move a measured squeeze
LEAST_DELIVERY = 0.01  # Keeps the effort finite while the fingers feel nothing
RETRY_TIME = 0.5  # Seconds after a refused command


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


@dataclass(frozen=True)
class Grasp:
    """What the reflex reads of one status. Forces are in newtons."""

    time: float = 0.0
    state: State = State.NO_DATA
    grip_force: float | None = None  # None unless it is to be applied
    squeeze: float | None = None  # None unless it is measured


class Application(Enum):
    """What the application's own command to the gripper is doing."""

    IDLE = 0
    CLOSING = 1
    MAY_BE_OPENING = 2


class Reflex:
    """Efforts are sizes in the controller's unit, without the sign that closes."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._grasp = Grasp()
        self._application = Application.IDLE
        self._quiet_until = -math.inf
        self._sent: deque[tuple[float, float]] = deque()  # Times and efforts
        self._delivery = 1.0  # The share of the commanded squeeze that the fingers feel

    @property
    def effort(self) -> float | None:
        """The reflex's last command, unless the gripper is the application's."""
        return self._sent[-1][1] if self._sent else None

    def on_status(self, grasp: Grasp) -> float | None:
        """The effort to command now, if any. Call `on_sent` once it has gone."""
        if grasp.time < self._grasp.time:
            self._quiet_until = -math.inf
            self._sent.clear()
        self._grasp = grasp
        if grasp.state in (State.EMPTY, State.LOST):
            self._sent.clear()
            self._delivery = 1.0
        if grasp.grip_force is None or grasp.state not in HELD:
            return None
        self._learn_delivery()
        if grasp.time < self._quiet_until or self._must_yield():
            return None

        effort = min(self._effort_for(grasp.grip_force), self._settings.max_effort)
        present = self.effort
        if present is None:
            present = self._effort_for(grasp.squeeze or 0.0)
        rises = effort > present * LEAST_RISE or present < effort == self._settings.max_effort
        falls = effort < present * LEAST_FALL and grasp.state == State.STABLE
        return effort if rises or falls else None

    def on_sent(self, effort: float) -> None:
        self._sent.append((self._grasp.time, effort))
        self._quiet_until = self._grasp.time + 1 / self._settings.max_rate

    def on_refused(self) -> None:
        self._sent.clear()
        self._quiet_until = max(self._quiet_until, self._grasp.time + RETRY_TIME)

    def on_application_command(self, closes: bool | None) -> None:
        """Another client's goal cannot be read, and is taken to close only an empty hand."""
        if closes is None:
            closes = self._grasp.state in (State.EMPTY, State.LOST)
        self._application = Application.CLOSING if closes else Application.MAY_BE_OPENING
        self._sent.clear()

    def on_application_done(self) -> None:
        if self._application == Application.MAY_BE_OPENING:
            self._quiet_until = self._grasp.time + self._settings.resume_time
        self._application = Application.IDLE

    def _must_yield(self) -> bool:
        """A new goal cancels the application's, which only a grasp in danger is worth."""
        if self._application == Application.CLOSING:
            return self._grasp.state == State.STABLE
        return self._application == Application.MAY_BE_OPENING

    def _effort_for(self, force: float) -> float:
        return force * abs(self._settings.effort_per_newton) / self._delivery

    def _learn_delivery(self) -> None:
        """The fingers may be answering any recent command, so each bounds what they deliver."""
        settled = self._grasp.time - self._settings.response_time
        while len(self._sent) > 1 and self._sent[1][0] <= settled:
            self._sent.popleft()
        if self._grasp.squeeze is None or not self._sent or self._sent[0][0] > settled:
            return
        felt = self._grasp.squeeze * abs(self._settings.effort_per_newton)
        efforts = [effort for _, effort in self._sent]
        least = felt / max(efforts) / SQUEEZE_ERROR
        most = felt / min(efforts) * SQUEEZE_ERROR
        self._delivery = max(min(max(self._delivery, least), most, 1.0), LEAST_DELIVERY)


class LossAlarm:
    """Rings once for each object that was held and is lost, so that a recovery may move."""

    def __init__(self) -> None:
        self._is_armed = False

    def rings(self, state: State) -> bool:
        rings = self._is_armed and state == State.LOST
        if state in HELD:
            self._is_armed = True
        elif state in (State.EMPTY, State.LOST):
            self._is_armed = False
        return rings
