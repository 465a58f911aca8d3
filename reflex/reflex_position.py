"""Follows the monitor's target with steps of closure: a position that rises towards closed."""

import math

from reflex_settings import Settings
from reflex_status import NOISE_FORCE, NOT_HELD, Grasp, RecentSqueeze, exceeds

BLIND_STEPS = 3  # Chosen: takes up a count or two of backlash before the servo gives up
ARRIVED = 0.75  # Chosen: the share of a travel, or of its squeeze, that counts as having come
LEAST_STEP = 0.1  # Chosen: the share of a step that is worth a command
MOST_FALL = 0.1  # Of the squeeze in one command, as with an effort
PATIENCE = 3  # Response times without a response until the servo says that it has stopped


class PositionServo:
    """Takes over from one command of the application, and closes in rounds.

    The first round is one step, which measures the object's stiffness. A later one travels as far
    as that stiffness says, but at most half-way to the limit, and little ahead of what is felt. It
    ends only when the squeeze has answered, so a stall or a clipped reading adds no further travel.
    """

    def __init__(self, settings: Settings, application: float) -> None:
        """`application` is the closure that it commanded, or -inf where the joint tells it."""
        self._settings = settings
        self._step = abs(settings.position_step)
        self._closed = settings.closing_sign * settings.closed_position
        self._given = self.application = self.standing = application
        self.has_sent = False
        self._is_spent = False
        self._is_refused = False
        self._stiffness = 0.0  # Newtons for a unit of travel, once measured
        self._is_probing = True
        self._changed_at = self._sent_at = -math.inf
        self._arrived_at = math.inf
        self._start = self._start_closure = self._start_squeeze = 0.0  # Of the round
        self._coming_squeeze = 0.0  # At which the last round may yet end

    def observe(self, grasp: Grasp, recent: RecentSqueeze, closure: float) -> None:
        if not self.has_sent:
            self.application = self.standing = self._start = max(self._given, closure)
        elif grasp.state in NOT_HELD:
            self._is_spent = True  # The next object may be wider
        travel = self.standing - self._start
        peak = recent.peak()
        if recent.has_stopped_rising():
            self._coming_squeeze = 0.0
        if travel == 0:
            self._start_closure = closure
            self._start_squeeze = peak
        self._start_squeeze = min(self._start_squeeze, peak - self._stiffness * min(travel, 0.0))
        if travel <= 0:
            return
        moved = closure - self._start_closure
        if moved >= ARRIVED * travel:
            self._arrived_at = min(self._arrived_at, grasp.time)
        response_time = self._settings.response_time
        # The sensors lag the joint.
        has_arrived = grasp.time >= self._arrived_at + response_time / 5
        has_settled = grasp.time >= self._changed_at + response_time and recent.has_stopped_rising()
        if (has_arrived or has_settled) and exceeds(peak, self._start_squeeze):
            # Slow jaws may have made only a part of the travel, and a coarse encoder may show none.
            made = min(max(moved, (1 - ARRIVED) * travel), travel)
            self._end_round((peak - self._start_squeeze) / made)
            self._coming_squeeze = self._start_squeeze + (peak - self._start_squeeze) / ARRIVED
            self._start = self.standing
            self._start_closure = closure
            self._start_squeeze = peak

    def _end_round(self, stiffness: float) -> None:
        if self._is_probing:
            self._stiffness = stiffness
            self._is_probing = False
        else:
            self._is_probing = stiffness < ARRIVED * self._stiffness
            self._stiffness = max(self._stiffness, stiffness)

    def has_stopped(self, grasp: Grasp) -> bool:
        is_overdue = grasp.time > self._changed_at + PATIENCE * self._settings.response_time
        return is_overdue and self.standing - self._start >= ARRIVED * self._step

    def is_at_its_end(self) -> bool:
        return self._is_spent or self.standing + LEAST_STEP * self._step > self._end()

    def _end(self) -> float:
        return min(self.application + self._settings.max_travel, self._closed)

    def tighten(self, grasp: Grasp, recent: RecentSqueeze) -> float | None:
        if self._is_spent or not grasp.is_measured:
            return None
        if self._is_refused:
            return self.standing
        if not self.has_sent and not recent.has_stopped_rising():
            return None
        if not exceeds(grasp.target, recent.peak()):
            return None
        goal = self._start + self._travel(grasp, recent.peak())
        closure = min(goal, self.standing + self._step, self._end())
        if closure >= self.standing + LEAST_STEP * self._step:
            return closure
        # A lost packet or a restart may have undone the command.
        is_overdue = grasp.time > self._sent_at + self._settings.response_time
        is_unfelt = self.standing > self._start and self._sent_at == self._changed_at
        return self.standing if is_overdue and is_unfelt else None

    def _travel(self, grasp: Grasp, peak: float) -> float:
        """How far this round may go."""
        squeeze = max(self._start_squeeze, self._coming_squeeze, NOISE_FORCE)
        headroom = grasp.limit - squeeze
        travel = math.inf
        if self._stiffness > 0:
            rise = min(grasp.target - self._start_squeeze, headroom / 2)
            felt = max(peak - self._start_squeeze, 0.0) / self._stiffness
            travel = min(rise / self._stiffness, BLIND_STEPS * self._step + 2 * felt)
        if not self._is_probing:
            return travel
        # A whole step is taken to add no more than the squeeze that there is.
        probe = self._step * min(headroom / squeeze, 1.0)
        gone = max(self.standing - self._start, 0.0)
        has_arrived = grasp.time >= self._arrived_at + self._settings.response_time / 2
        allowed = gone + probe if has_arrived or gone == 0 else gone
        return min(travel, allowed, BLIND_STEPS * probe)

    def loosen(self, grasp: Grasp, recent: RecentSqueeze) -> float | None:
        is_due = grasp.time >= self._sent_at + self._settings.response_time / 2
        if self._is_spent or self._stiffness == 0 or not is_due or self.standing > self._start:
            return None
        if not exceeds(recent.trough(), grasp.target):
            return None
        goal = self._start + (grasp.target - self._start_squeeze) / self._stiffness
        step = min(self._step, MOST_FALL * recent.trough() / self._stiffness)
        closure = max(goal, self.standing - step, self.application)
        return closure if closure <= self.standing - step / 2 else None

    def check(self, closure: float) -> None:
        assert self.standing - self._step <= closure <= self.standing + self._step
        assert self.application <= closure <= self._end()

    def on_sent(self, closure: float, grasp: Grasp, _recent: RecentSqueeze) -> None:
        if closure != self.standing:
            self._changed_at = grasp.time
            self._arrived_at = math.inf
        self._sent_at = grasp.time
        self.standing = closure
        self.has_sent = True
        self._is_refused = False

    def on_refused(self) -> None:
        self._is_refused = True
