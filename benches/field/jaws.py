"""The gripper's drive: a force servo with a top speed."""

import math

import numpy as np
from draw import Hand
from plan import CLOSE_TIME, STEP

RESPONSE_TIME = 0.006
RAMP_TIME = 0.3
LOCK_TIME = 0.45  # After the first touch, by when every kind of closing has settled
PINCH_GIVE = 0.0002  # How far the pads give when they press on each other with the grip
# Real closings peak at 3 times the hold, may dip to 30% of it, and are over in 0.2 s.
OVERSHOOT_TIMES = (0.05, 0.13, 0.2)
OVERSHOOT_SHARES = (3.0, 0.3, 1.0)


class Jaws:
    def __init__(self, hand: Hand, grip: float, opens: float) -> None:
        self.hand = hand
        self.grip = grip
        self.starts_closing = CLOSE_TIME + hand.delay
        self.starts_opening = opens + hand.delay
        self.position = 0.0  # Of each finger, from fully open
        self.speed = 0.0
        self.first_touch = math.inf

    @property
    def gap(self) -> float:
        """From each pad to the middle."""
        return self.hand.size.stroke - self.position

    @property
    def pinch(self) -> float:
        """The force of the pads on each other."""
        return self.grip * max(0.0, 1 - self.gap / PINCH_GIVE)

    def step(self, time: float, on_object: float, fade: float) -> None:
        squeeze = (on_object + self.pinch) / self.grip
        if squeeze > 0:
            self.first_touch = min(self.first_touch, time)
        is_set = self.first_touch + LOCK_TIME < time < self.starts_opening
        if self.hand.jaws == "locked" and is_set:
            self.speed = 0.0
            return
        wanted_speed = self.hand.jaw_speed * self.drive(time, squeeze, fade)
        self.speed += (wanted_speed - self.speed) * STEP / RESPONSE_TIME
        self.position = max(0.0, self.position + self.speed * STEP)

    def drive(self, time: float, squeeze: float, fade: float) -> float:
        """A share of the top speed. The squeeze is a share of the grip."""
        if time <= self.starts_closing:
            return 0.0
        if time > self.starts_opening:
            return -1.0
        since_touch = max(time - self.first_touch, 0.0)
        wanted = fade
        if since_touch < RAMP_TIME and self.hand.closing == "overshoot":
            wanted = float(np.interp(since_touch, OVERSHOOT_TIMES, OVERSHOOT_SHARES))
        elif since_touch < RAMP_TIME and self.hand.closing == "ramp" and squeeze > 0:
            # The lead keeps the jaws moving at the first touch.
            wanted = min(since_touch / RAMP_TIME + 0.05, 1.0)
        return min(1.0, max(-1.0, 2 * (wanted - squeeze)))
