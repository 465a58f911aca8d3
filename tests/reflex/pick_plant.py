"""One pick: what happens in it, and the fingers, object and pads that it happens to."""

import math
import random
from collections import deque
from dataclasses import dataclass, field

TICK = 0.005  # Seconds between samples, and for a message to travel
MU = 0.6  # As the monitor is told
CLOSE_AT, LIFT_AT, LIFT_TIME = 0.3, 1.5, 0.3
WIDTH = 0.01  # Metres of closure at which the jaws meet the object
DROPPED = 0.01  # Metres of sliding
NEVER = (math.inf, math.inf)


@dataclass(frozen=True)
class Pick:
    """A pair of times is a span. The defaults disturb nothing."""

    seed: int = 0
    reflex: dict = field(default_factory=dict)  # Its parameters
    limit: float | None = None  # advice.max_force
    duration: float = 5.0

    grip: float = 20.0  # N that the application's command gives
    opens_at: float = math.inf
    closes_again_at: float = math.inf
    goal_time: float = 0.5  # Seconds for which a goal runs
    reports_effort: bool = True  # In a goal's result

    weight: float = 5.0  # N
    mu: float = MU
    extra_weight: float = 0.0
    extra_comes: tuple = (2.5, 3.0)

    lag: float = 0.02  # The fingers' time constant
    dead_time: float = 0.015  # Before they begin to follow
    delivery: float = 1.0  # Newtons for a unit of effort
    fades_to: float = 1.0  # Of the squeeze, while the extra weight comes
    stiffness: float = 2e4  # N/m, on average up to the grip
    stiffening: float = 1.0  # The exponent of the squeeze by the indentation
    obeys: bool = True  # The reflex's commands

    noise: float = 0.01  # N
    sensor_range: float = math.inf
    lost_share: float = 0.0  # Of samples, statuses and the reflex's messages on a topic
    pads_read_zero: tuple = NEVER
    pads_are_silent: tuple = NEVER
    controller_stalls: tuple = NEVER
    controller_restarts: tuple = NEVER
    reflex_pauses: tuple = NEVER
    reflex_restarts: tuple = NEVER
    monitor_restarts: tuple = NEVER

    @property
    def by_position(self):
        return self.reflex.get("control") == "position"

    def squeeze_at(self, closure):
        indentation = max(closure - WIDTH, 0.0) * self.stiffness / self.grip
        return self.grip * indentation**self.stiffening

    def closure_for(self, squeeze):
        return WIDTH + self.grip / self.stiffness * (squeeze / self.grip) ** (1 / self.stiffening)

    def closing_command(self):
        return self.closure_for(self.grip) if self.by_position else self.grip / self.delivery

    def opening_command(self):
        return 0.9 * WIDTH if self.by_position else -1.0


def during(span, time):
    return span[0] <= time < span[1]


def progress(span, time):
    return min(max((time - span[0]) / (span[1] - span[0]), 0.0), 1.0)


class Plant:
    """The object slides by Coulomb's law, and stands on a table again when the hand opens."""

    def __init__(self, pick):
        self.pick = pick
        self.random = random.Random(pick.seed)
        self.command = self.output = pick.opening_command()
        self.squeeze = self.carried = self.load = self.speed = self.slid = 0.0
        self.drift = [0.0] * 6
        self.under_way = deque([self.command] * round(pick.dead_time / TICK))

    @property
    def has_dropped(self):
        return self.slid > DROPPED

    def advance(self, time):
        pick = self.pick
        is_locked = pick.reflex.get("self_locking") and time < pick.opens_at
        self.under_way.append(self.command)
        command = self.under_way.popleft()
        if command > self.output or not is_locked:
            self.output += (command - self.output) * (1 - math.exp(-TICK / pick.lag))
        if pick.by_position:
            squeeze = pick.squeeze_at(self.output)
        else:
            squeeze = max(self.output, 0.0) * pick.delivery
        change = progress(pick.extra_comes, time)
        self.squeeze = 0.0 if self.has_dropped else squeeze * (1 + change * (pick.fades_to - 1))

        lifted = progress((LIFT_AT, LIFT_AT + LIFT_TIME), time)
        self.load = (pick.weight + change * pick.extra_weight) * lifted
        friction = 2 * pick.mu * self.squeeze
        self.carried = friction if self.speed > 0 else min(self.load, friction)
        if time < pick.opens_at:
            acceleration = 9.81 * (self.load - self.carried) / pick.weight
            self.speed = max(self.speed + acceleration * TICK, 0.0)
            self.slid += self.speed * TICK

    def samples(self, time):
        """Lines for monitor_pipe."""
        pick, gauss = self.pick, self.random.gauss
        self.drift = [0.99 * drift + gauss(0, 0.14 * pick.noise) for drift in self.drift]
        for side, drifts in (("left", self.drift[:3]), ("right", self.drift[3:])):
            if during(pick.pads_are_silent, time) or self.random.random() < pick.lost_share:
                continue
            true = (self.squeeze, self.carried / 2, 0.0)
            read = [f + d + gauss(0, pick.noise / 2) for f, d in zip(true, drifts, strict=True)]
            read = [min(force, pick.sensor_range) for force in read]
            if during(pick.pads_read_zero, time):
                read = [0.0] * 3
            yield f"{side} {read[0]} {read[1]} {read[2]}\n"
