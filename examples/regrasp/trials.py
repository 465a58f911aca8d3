"""Seeded trials: an object, and what goes wrong after it is lifted."""

import random
from dataclasses import dataclass, replace

FORESEEABLE = ("carry", "fill", "fade", "off-centre", "shake")
KINDS = (*FORESEEABLE, "tug")


@dataclass(frozen=True)
class Trial:
    """The defaults disturb nothing."""

    kind: str
    seed: int
    mass: float  # kg, when it is heaviest
    mu: float
    com_offset: float = 0.0  # Metres along the bar, from where it is first grasped
    first_weight: float = 1.0  # As a share of the last
    final_grip: float = 1.0  # The share of the commanded squeeze that arrives
    shake_acceleration: float = 0.0  # m/s^2, vertical
    shake_frequency: float = 4.0  # Hz
    tug: float = 0.0  # N, downwards


def make_trial(kind: str, seed: int) -> Trial:
    """The same trial for the same kind and seed."""
    uniform = random.Random(f"{kind} {seed}").uniform
    calm = Trial(kind, seed, mass=uniform(0.05, 1.0), mu=uniform(0.25, 1.2))
    return {
        "carry": calm,
        "fill": replace(calm, first_weight=max(1 / uniform(2.5, 6.0), 0.05 / calm.mass)),
        "fade": replace(calm, final_grip=uniform(0.15, 0.45)),
        "off-centre": replace(calm, com_offset=uniform(0.02, 0.11)),
        "shake": replace(calm, shake_acceleration=uniform(15, 35), shake_frequency=uniform(3, 5)),
        "tug": replace(calm, tug=uniform(2.0, 10.0)),
    }[kind]


def make_trials(count: int, first_seed: int) -> list[Trial]:
    """Takes the kinds in turn."""
    return [make_trial(KINDS[i % len(KINDS)], first_seed + i) for i in range(count)]
