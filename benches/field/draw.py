"""Draws the hands and the objects of a trial. Units are SI throughout this folder."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

T = TypeVar("T")

SENSING = ("tips", "wrist", "arrays")
JAWS = ("force", "locked")  # Locked jaws stay put once they grip, as a worm drive's do.
SAFE_TASKS = (
    "place",
    "fast",
    "pour",
    "slam",
    "press",
    "plug",
    "wipe",
    "handover",
    "let_go",
    "miss",
    "bump",
)
FAILING_TASKS = ("weak", "fade", "fill", "turn", "collide", "snag")
TASKS = SAFE_TASKS + FAILING_TASKS
# Picks in each recording. They add up to the number of tasks.
RUN_LENGTHS = (3, 4, 1, 2, 3, 4)
# Picks after which every kind of hand has done every task once.
ROUND = len(SENSING) * len(JAWS) * len(TASKS)


@dataclass(frozen=True)
class Size:
    name: str
    stroke: float  # Of each finger
    pad_radius: float
    hand_mass: float
    object_masses: tuple[float, float]
    grips: tuple[float, float]


# The medium hand has the stroke and the mass of a Robotiq 2F-85. The others are scaled from it.
SIZES = (
    Size("small", 0.025, 0.008, 0.5, (0.03, 0.25), (2, 20)),
    Size("medium", 0.0425, 0.011, 0.93, (0.2, 1.5), (8, 70)),
    Size("large", 0.07, 0.016, 1.6, (1.2, 5.0), (40, 150)),
)


@dataclass(frozen=True)
class Order:
    """What one recording is to hold."""

    number: int
    sensing: str
    jaws: str
    tasks: tuple[str, ...]


@dataclass(frozen=True)
class Hand:
    """What stays the same through a recording."""

    sensing: str
    jaws: str
    size: Size
    is_rough: bool  # Whether its sensors have the measured faults in full
    closing: str
    jaw_speed: float
    delay: float  # From a command to the jaws' motion
    stated_mu: float

    @property
    def wrist_noise(self) -> float:
        """In motion. A UR e-Series wrist was measured at 0.12 to 0.34 N."""
        return 0.34 if self.is_rough else 0.14


@dataclass(frozen=True)
class Pick:
    """An object, and what is to be done with it."""

    task: str
    pointing: str
    is_soft: bool
    mu: float
    kinetic_ratio: float  # Sliding friction over static friction
    sway: float  # The amplitude of a swaying load, as a share of the weight
    use: float  # The share of the friction that the hardest moment is to take
    half_size: np.ndarray  # Of the box; the jaws close along the first axis
    above: float  # From the box's middle up to the grip
    offset: float  # From the grip sideways to the centre of mass


def choose(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[rng.integers(len(options))]


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def orders(seed: int, picks: int) -> Iterator[Order]:
    """Deals the tasks, shuffled, to each kind of hand until there are that many picks."""
    rng = np.random.default_rng(seed)
    kinds = list(itertools.product(JAWS, SENSING))
    decks: dict[tuple[str, str], list[str]] = {kind: [] for kind in kinds}
    runs = itertools.cycle(itertools.product(RUN_LENGTHS, kinds))
    for number, (length, kind) in enumerate(runs, start=1):
        if picks == 0:
            return
        deck = decks[kind]
        if not deck:
            deck.extend(TASKS)
            rng.shuffle(deck)
        tasks = tuple(deck.pop() for _ in range(min(length, picks)))
        picks -= len(tasks)
        jaws, sensing = kind
        yield Order(number, sensing, jaws, tasks)


def draw_hand(rng: np.random.Generator, order: Order) -> Hand:
    return Hand(
        sensing=order.sensing,
        jaws=order.jaws,
        size=choose(rng, SIZES),
        is_rough=choose(rng, (False, True)),
        closing=choose(rng, ("ramp", "abrupt", "overshoot")),
        jaw_speed=rng.uniform(0.05, 0.08),
        delay=rng.uniform(0.02, 0.08),
        stated_mu=round(rng.uniform(0.28, 1.02), 2),
    )


def draw_pick(rng: np.random.Generator, hand: Hand, task: str) -> Pick:
    radius = hand.size.pad_radius
    clearance = rng.uniform(0.007, 0.016)
    half_size = np.array([hand.size.stroke - clearance, 2.5 * radius, 3 * radius])
    above = rng.uniform(0.2, 1.2) * radius
    offset = choose(rng, (0, 1)) * rng.uniform(-1, 1) * radius
    use = rng.uniform(1.25, 2.2) if task in ("weak", "turn") else rng.uniform(0.15, 0.6)
    if task == "weak":
        offset = 0.0
    elif task == "turn":
        half_size[1] = 8 * radius
        offset = choose(rng, (-1, 1)) * rng.uniform(2.5, 4.5) * radius
    elif task == "wipe":
        half_size[2] = 1.5 * radius
        above = 0.0
    return Pick(
        task=task,
        pointing=choose(rng, ("down", "sideways")),
        is_soft=rng.random() < 1 / 3,
        # The manual tells the user to round the friction down.
        mu=hand.stated_mu / rng.uniform(0.86, 1.0),
        kinetic_ratio=rng.uniform(0.8, 1.0) if rng.random() < 1 / 2 else 1.0,
        sway=rng.uniform(0.04, 0.06) if rng.random() < 1 / 3 else 0.0,
        use=use,
        half_size=half_size,
        above=above,
        offset=offset,
    )
