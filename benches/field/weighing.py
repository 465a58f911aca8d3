"""How well each object is weighed, a second after its lift."""

import math
from dataclasses import dataclass
from statistics import median

from replay import Status
from truth import Truth

# The target: within this share or these kilograms, these seconds after the lift
SHARE = 0.05
KILOGRAMS = 0.01
DELAY = 1.0


@dataclass(frozen=True)
class Weighing:
    group: str
    mass: float
    error: float  # Kilograms; infinite if no mass was given


def weigh(truth: Truth, statuses: list[Status]) -> Weighing | None:
    """Only for an object that then hangs safely in the hand."""
    if truth.lifted is None:
        return None
    time = truth.lifted + DELAY
    if not any(start <= time < stop for start, stop in truth.safe):
        return None
    mass = next(status.mass for status in statuses if status.stop > time)
    error = math.inf if mass is None else abs(mass - truth.mass)
    return Weighing(f"{truth.hand}, {truth.sensors}", truth.mass, error)


def print_weighings(weighings: list[Weighing]) -> None:
    print(f"\nThe error of object_mass, {DELAY:.0f} s after the lift")
    for group in sorted({weighing.group for weighing in weighings}):
        members = [weighing for weighing in weighings if weighing.group == group]
        given = [each for each in members if math.isfinite(each.error)]
        good = sum(each.error <= max(SHARE * each.mass, KILOGRAMS) for each in given)
        line = f"{group:14}{good} of {len(members)} within {SHARE:.0%} or {KILOGRAMS * 1e3:.0f} g"
        line += f", {len(members) - len(given)} not weighed"
        if given:
            worst = max(given, key=lambda each: each.error / max(SHARE * each.mass, KILOGRAMS))
            line += f"; median {median(each.error / each.mass for each in given):.1%}"
            line += f", worst {worst.error * 1e3:.0f} g of {worst.mass * 1e3:.0f} g"
        print(line)
