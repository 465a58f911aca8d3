"""Decides whether the gripper may be commanded, and has a servo say with what. No ROS here.

The monitor decides the squeeze and the way in which it is to change. `now` is a steady clock's
time, which judges only freshness. All else goes by the statuses' stamps.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from reflex_effort import EffortServo
from reflex_position import PositionServo
from reflex_settings import Settings
from reflex_status import HELD, LATE, NOT_HELD, Change, Grasp, RecentSqueeze, State, exceeds

PAUSE = 0.3  # Seconds without a tick that mean that this process was not running: six ticks
KEPT = 0.9  # Chosen: a goal that leaves less of the squeeze is taken for an opening
JOINT_TIMEOUT = 0.5  # Seconds: several periods of the slowest drivers, which publish at 15 Hz

UNSEEN = "the reflex did not see the application close, and waits for its next command"
OPENING = "the application is opening"


class Reflex:
    """Commands are efforts or closures: `Settings.closing_sign` makes them the controller's."""

    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._settings = settings
        self._warn = warn
        self._grasp = Grasp()
        self._recent = RecentSqueeze(settings.response_time)
        self._heard_at = self._joint_at = self._caught_up_at = -math.inf
        self._ticked_at = math.inf
        self._closure = math.nan
        self._is_history_unknown = False
        self._application: float | None = None  # Its last command on a topic
        self._resumes_after = 0.0  # Seconds, once its goal has ended
        self._squeeze_before = 0.0  # Before a goal that may yet prove to be an opening
        self._quiet_for = 0.0  # Seconds, from the next status on
        self._quiet_until = -math.inf
        # None while the gripper is the application's alone.
        self._servo: EffortServo | PositionServo | None = None
        self._why_not = UNSEEN
        if settings.is_action:
            self.on_application_done(effort=0.0, has_arrived=False)

    @property
    def standing(self) -> float | None:
        """The reflex's last command, unless the application has given one since."""
        return self._servo.standing if self._servo and self._servo.has_sent else None

    def on_tick(self, now: float) -> None:
        """After a pause, an opening may still be on its way through the middleware."""
        gap = now - self._ticked_at
        if gap > PAUSE:
            self._caught_up_at = now + min(gap, self._settings.resume_time)
        self._ticked_at = now

    def on_joint(self, position: float, now: float) -> None:
        if math.isfinite(position):
            self._closure = self._settings.closing_sign * position
            self._joint_at = now

    def on_status(self, grasp: Grasp, now: float) -> None:
        self.on_tick(now)
        if grasp.time < self._grasp.time - LATE:
            # The clock has jumped back, so nothing that goes by it still applies.
            self._recent = RecentSqueeze(self._settings.response_time)
            self._quiet_until = -math.inf
            self._stand_back(UNSEEN)
        elif grasp.time > self._grasp.time + max(self._settings.response_time, PAUSE):
            self._recent.add(Grasp())
        if self._settings.control == "position":
            grasp = self._for_position(grasp, now)
        self._grasp = grasp
        self._heard_at = now
        if self._quiet_for:
            self._quiet_until = grasp.time + self._quiet_for
            self._quiet_for = 0.0
        if grasp.state == State.EMPTY:
            self._is_history_unknown = False
        self._recent.add(grasp)
        self._watch_for_opening(grasp)
        if self._servo is not None and grasp.state not in (State.NO_DATA, State.PAUSED):
            self._servo.observe(grasp, self._recent, self._closure)
        if grasp.change == Change.TIGHTEN and (problem := self._hindrance()):
            self._warn(f"the grasp needs more squeeze, but {problem}")

    def _watch_for_opening(self, grasp: Grasp) -> None:
        """Slow fingers may still hold the object when `resume_time` is over."""
        if self._servo is None or grasp.state not in HELD or grasp.time < self._quiet_until:
            return
        if exceeds(KEPT * self._squeeze_before, grasp.squeeze):
            self._stand_back(OPENING)
        self._squeeze_before = 0.0

    def _for_position(self, grasp: Grasp, now: float) -> Grasp:
        if now > self._joint_at + JOINT_TIMEOUT:
            if grasp.state in HELD:
                self._warn(f"{self._settings.joint} is not on {self._settings.joint_states}")
            return Grasp(grasp.time)
        if not self._settings.is_action:
            return grasp
        # The controller may obey the goal's effort, which must then not be under the squeeze.
        limit = min(grasp.limit, self._settings.max_effort / abs(self._settings.effort_per_newton))
        target = min(grasp.target, limit) if grasp.change == Change.TIGHTEN else grasp.target
        is_beyond = self._recent.peak() > limit
        change = Change.NONE if is_beyond else grasp.change
        return replace(grasp, limit=limit, target=target, change=change)

    def _hindrance(self) -> str | None:
        servo = self._servo
        if self._is_history_unknown:
            return UNSEEN
        if servo is None:
            return self._why_not
        if servo.has_stopped(self._grasp):
            return "the squeeze does not respond to the commands, so the reflex has stopped"
        if isinstance(servo, PositionServo) and not self._grasp.is_measured:
            return "control: position needs a measured squeeze"
        if isinstance(servo, PositionServo) and servo.is_at_its_end():
            return "the jaws are at the end of max_travel"
        return None

    def command(self, now: float) -> float | None:
        """What to command now, if anything. Call `on_sent` once it has gone."""
        grasp, servo = self._grasp, self._servo
        if servo is None or self._is_history_unknown or not self._is_current(now):
            return None
        if grasp.state not in HELD or self._quiet_for or grasp.time < self._quiet_until:
            return None
        command = None
        if grasp.change == Change.TIGHTEN:
            command = servo.tighten(grasp, self._recent)
        elif grasp.change == Change.LOOSEN and self._settings.may_loosen:
            command = servo.loosen(grasp, self._recent)
        if command is not None:
            assert command >= servo.standing or (grasp.state == State.STABLE and grasp.is_measured)
            assert command <= servo.standing or not exceeds(self._recent.trough(), grasp.limit)
            servo.check(command)
        return command

    def _is_current(self, now: float) -> bool:
        return self._caught_up_at <= now <= self._heard_at + LATE

    def on_sent(self, command: float) -> None:
        assert self._servo is not None
        self._servo.on_sent(command, self._grasp, self._recent)
        # Stamps jitter, and a status that comes a little early must not halve the rate.
        self._quiet_until = self._grasp.time + 0.99 / self._settings.max_rate

    def on_refused(self) -> None:
        if self.standing is not None and self._servo is not None:
            self._servo.on_refused()

    def on_application_command(self, command: float) -> None:
        """A message on the controller's topic."""
        before, self._application = self._application, command
        if self._settings.control == "effort":
            closes = command > 0
            if before is not None and 0 < command < before:
                self._quiet_for = self._settings.resume_time  # It may be opening by degrees
        elif command == before:
            closes = self._servo is not None
        else:
            closes = command >= (self._closure if before is None else before)
        if closes:
            self._take_over(command)
        else:
            self._stand_back(OPENING)

    def on_application_goal(self, is_history: bool, now: float) -> None:
        """Another client's goal cannot be read, and is taken to close only an empty hand."""
        closes = self._grasp.state in NOT_HELD and self._is_current(now)
        self._stand_back("the application's goal is still running")
        self._is_history_unknown = is_history
        self._squeeze_before = 0.0 if closes else self._recent.peak()
        self._resumes_after = 0.0 if closes else self._settings.resume_time

    def on_application_done(self, effort: float, has_arrived: bool) -> None:
        """`effort` is the one in the goal's result, or 0."""
        settings = self._settings
        self._quiet_for = self._resumes_after
        effort = max(effort, settings.application_effort)
        if settings.control == "effort" and effort > 0:
            self._take_over(effort)
        elif settings.control == "effort":
            # A guess from the squeeze would be too low for weak fingers or a clipped reading.
            self._stand_back("the application's effort is unknown: set application_effort")
        elif has_arrived or settings.self_locking:
            self._take_over(-math.inf)
        else:
            self._stand_back("the application's goal was not reached, so a step might loosen it")

    def _take_over(self, command: float) -> None:
        """A servo acts only once it has observed a status."""
        kind = EffortServo if self._settings.control == "effort" else PositionServo
        self._servo = kind(self._settings, command)
        self._grasp = replace(self._grasp, change=Change.NONE)
        self._quiet_until = -math.inf

    def _stand_back(self, reason: str) -> None:
        """Until the application's next command."""
        self._servo = None
        self._why_not = reason
