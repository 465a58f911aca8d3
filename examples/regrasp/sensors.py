"""Two fingertip sensors with the faults that recordings of real pads show, all at once."""

import math

import numpy as np
from world import Array

TORQUE_ARM = 0.005  # Metres: gives the torques errors of the same size as the forces'
SCALE = np.repeat((1.0, TORQUE_ARM), 3)
NOISE_CORRELATION = 0.99  # Between samples
WHITE_NOISE = 0.015  # N
REPEATED = 0.39  # The share of messages that repeat the previous sample
CREEP = 0.005  # Of the push, each second
MEMORY, MEMORY_TIME = 0.03, 1.0  # The share of a grip that stays after it, and for how long
OVERSHOOT, OVERSHOOT_TIME = 3.0, 0.2  # A closing peaks at this many times the hold, so briefly
STAMP_JITTER = 0.004  # Seconds
TOUCH = 0.1  # N: a simulated pad that feels less is in the air


class Sensors:
    """A reading has a row for each finger: force and torque on its sensor, with z out of it."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(abs(seed))
        uniform = self._random.uniform
        self._gains = self._random.permutation([1.0, uniform(0.35, 0.76)])[:, None]
        self._offsets = -uniform(-0.2, 0.6, (2, 6)) * SCALE
        angles = uniform(0, 2 * math.pi, 2)
        self._shear_per_push = uniform(0.02, 0.2, 2) * np.array([np.cos(angles), np.sin(angles)])
        self._push_per_shear = uniform(0.0, 0.29, 2)
        self._noise_size = uniform(0.02, 0.05) * math.sqrt(1 - NOISE_CORRELATION**2)
        self._noise = np.zeros((2, 6))
        self._creep = np.zeros(2)
        self._memory = np.zeros(2)
        self._reading = self._offsets
        self._pressed_for = 0.0
        self._free_for = math.inf

    def read(self, true: Array, interval: float) -> Array:
        true = self._overshoot(true, interval)
        slow, white = self._random.normal(size=(2, 2, 6))
        self._noise = NOISE_CORRELATION * self._noise + self._noise_size * slow
        push, fading = -true[:, 2], math.exp(-interval / MEMORY_TIME)
        self._creep = np.where(push > TOUCH, self._creep + CREEP * push * interval, 0.0)
        self._memory = np.maximum(self._memory * fading, MEMORY * push)

        felt = true.copy()
        felt[:, :2] += (self._shear_per_push * push).T
        felt[:, 2] = self._push_per_shear * np.hypot(true[:, 0], true[:, 1])
        felt[:, 2] -= np.maximum(push + self._creep, self._memory)
        fresh = self._gains * felt + self._offsets + (self._noise + WHITE_NOISE * white) * SCALE
        self._reading = np.where(self._random.random((2, 1)) < REPEATED, self._reading, fresh)
        return self._reading

    def stamp_error(self) -> float:
        """Seconds by which a message's stamp is early."""
        return float(self._random.uniform(0.0, STAMP_JITTER))

    def _overshoot(self, true: Array, interval: float) -> Array:
        """The simulated fingers stop dead. The bar is still on the table, so only readings tell."""
        is_pressed = -true[:, 2].min() > TOUCH
        self._free_for = 0.0 if is_pressed else self._free_for + interval
        is_open = self._free_for > OVERSHOOT_TIME  # A sliding contact also flickers, but briefly
        self._pressed_for = 0.0 if is_open else self._pressed_for + interval
        phase = math.pi * min(self._pressed_for / OVERSHOOT_TIME, 1.0)
        return true * (1 + (OVERSHOOT - 1) * math.sin(phase) ** 2)
