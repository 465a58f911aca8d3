"""Follows the monitor's target with an effort. Efforts are sizes, without the sign that closes."""

import math

from reflex_settings import Settings
from reflex_status import NOISE_SHARE, Change, Grasp, RecentSqueeze, exceeds

# The changes that are worth a command. A fall waits longer, since it is never urgent.
LEAST_RISE, LEAST_FALL = 1 + NOISE_SHARE, 0.95
# Chosen, in each `response_time`: the most by which a command grows beyond the target, which is
# just what follows the benchmark's fading fingers, and the most by which it falls in half of one.
MOST_RISE, MOST_FALL = 1.3, 0.9
# Chosen: a rise of this factor must show in the squeeze, and so much is risked without proof.
NOTABLE_RISE = 1.1
PATIENCE = 3  # Response times without a response until the servo stops: one each for two tries


class EffortServo:
    """Takes over from one command of the application.

    A command is not taken to be in effect until the squeeze shows it. The effort for a newton is
    judged by the efforts that are proven, so a stall, slow fingers and a clipped reading teach
    nothing.
    """

    def __init__(self, settings: Settings, application: float) -> None:
        self._settings = settings
        self._nominal = abs(settings.effort_per_newton)
        self._floor = 0.0 if settings.loosen == "to_load" else application
        self.standing = application
        self.has_sent = False
        self._least = self._most = application  # Bound the effort that is in effect
        self._per_newton = math.inf
        self._changed_at = self._sent_at = -math.inf
        self._is_confirmed = False  # The command has been sent since the shortfall began
        self._is_refused = False
        self._unfelt: tuple[float, float, float] | None = None  # Time, effort and squeeze before

    def observe(self, grasp: Grasp, recent: RecentSqueeze, _closure: float) -> None:
        peak = recent.peak()
        if grasp.change != Change.TIGHTEN:
            self._is_confirmed = False
        if self._unfelt is not None:
            time, effort, squeeze = self._unfelt
            is_felt = exceeds(grasp.squeeze, squeeze)
            self._unfelt = None if is_felt else (time, effort, min(squeeze, peak))
        if peak > 0:
            self._per_newton = min(max(self._per_newton, self._least / peak), self._most / peak)
            felt = self._per_newton * peak
            self._least = min(max(self._least, felt / LEAST_RISE), self.standing)
            self._most = max(min(self._most, felt * LEAST_RISE), self.standing)

    def has_stopped(self, grasp: Grasp) -> bool:
        return self._unfelt_for(grasp) > PATIENCE * self._settings.response_time

    def _unfelt_for(self, grasp: Grasp) -> float:
        """Seconds for which a notable rise has not shown."""
        if self._unfelt is None or self.standing < NOTABLE_RISE * self._unfelt[1]:
            return -math.inf
        return grasp.time - self._unfelt[0] if grasp.is_measured else -math.inf

    def tighten(self, grasp: Grasp, recent: RecentSqueeze) -> float | None:
        if self.standing > self._settings.max_effort:
            return None
        if self._is_refused:
            return self.standing
        if self.has_stopped(grasp):
            return None
        if not grasp.is_measured:
            return self._raise_to(self._nominal * grasp.target)
        prompt = max(self._nominal * grasp.target, self._most)
        effort = self._raise_to(min(prompt, self._per_newton * grasp.target))
        return effort or self._mend_shortfall(grasp, recent)

    def _raise_to(self, effort: float) -> float | None:
        greatest = self._settings.max_effort
        effort = min(effort, greatest)
        is_worth_it = effort > LEAST_RISE * self.standing or self.standing < effort == greatest
        return effort if is_worth_it else None

    def _mend_shortfall(self, grasp: Grasp, recent: RecentSqueeze) -> float | None:
        """First repeats the command, which a lost packet or a restart may have undone."""
        response_time = self._settings.response_time
        lately = grasp.time - response_time / 2
        if self._sent_at > lately or not exceeds(grasp.target, recent.peak(lately)):
            return None
        unfelt_for = self._unfelt_for(grasp)
        is_overdue = unfelt_for > response_time and self._sent_at == self._changed_at
        if is_overdue or not self._is_confirmed:
            return self.standing
        has_lasted = grasp.time >= self._changed_at + response_time and recent.has_stopped_rising()
        if not has_lasted or unfelt_for >= 0 or not exceeds(grasp.target, recent.peak()):
            return None
        trusted = self._per_newton
        if self._unfelt is None and NOTABLE_RISE * grasp.target <= grasp.limit:
            trusted *= NOTABLE_RISE
        proportional = self.standing / recent.peak() if recent.peak() > 0 else 0.0
        effort = min(trusted, proportional) * grasp.target
        return self._raise_to(min(effort, MOST_RISE * self.standing))

    def loosen(self, grasp: Grasp, recent: RecentSqueeze) -> float | None:
        is_due = grasp.time >= self._sent_at + self._settings.response_time / 2
        if not is_due or not exceeds(recent.trough(), grasp.target):
            return None
        per_newton = max(self._most / recent.peak(), self.standing / recent.trough())
        effort = max(per_newton * grasp.target, MOST_FALL * self.standing, self._floor)
        is_worth_it = effort < LEAST_FALL * self.standing or effort == self._floor < self.standing
        return effort if is_worth_it and effort <= self._settings.max_effort else None

    def check(self, effort: float) -> None:
        assert max(self._floor, MOST_FALL * self.standing) <= effort <= self._settings.max_effort

    def on_sent(self, effort: float, grasp: Grasp, recent: RecentSqueeze) -> None:
        if effort > self.standing:
            if self._unfelt is None:
                self._unfelt = (grasp.time, self.standing, grasp.squeeze)
            if effort > max(self._nominal * grasp.target, self._most):
                # What was risked is now taken as proven.
                self._least = min(
                    max(self._least, effort * recent.peak() / grasp.target), self.standing
                )
        elif effort < self.standing:
            self._unfelt = None
        if effort != self.standing:
            self._changed_at = grasp.time
        self._sent_at = grasp.time
        self.standing = effort
        self._least = min(self._least, effort)
        self._most = max(self._most, effort)
        self.has_sent = self._is_confirmed = True
        self._is_refused = False

    def on_refused(self) -> None:
        self._is_refused = True
