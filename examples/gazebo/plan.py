"""What the gantry in world.sdf does in one pick."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

JOINTS = ["travel", "lift", "left_finger_joint", "right_finger_joint"]
WAYPOINT_INTERVAL = 0.012  # Seconds: three steps of the physics
ON_CUBE = 0.015  # Metres that each finger travels to meet the cube
FINGER_STIFFNESS = 1000.0  # N/m: the position_p_gain of the fingers in world.sdf
FADED_SQUEEZE = 1.5  # Newtons. The cube needs 2.45


@dataclass(frozen=True)
class Targets:
    """In metres."""

    travel: float = 0.0
    lift: float = 0.0
    jaws: float = 0.0

    def positions(self) -> list[float]:
        return [self.travel, self.lift, self.jaws, self.jaws]


@dataclass(frozen=True)
class Move:
    name: str
    seconds: float
    end: Targets


def waypoints(start: Targets, moves: list[Move]) -> Iterator[tuple[float, list[float]]]:
    """Gives times and the positions of JOINTS. Gazebo does not interpolate between them."""
    began = 0.0
    for move in moves:
        steps = round(move.seconds / WAYPOINT_INTERVAL)
        ends = list(zip(start.positions(), move.end.positions(), strict=True))
        for step in range(1, steps + 1):
            share = (1 - math.cos(math.pi * step / steps)) / 2
            positions = [first + (last - first) * share for first, last in ends]
            yield began + move.seconds * step / steps, positions
        start, began = move.end, began + move.seconds


def jaws_for(squeeze: float) -> float:
    return ON_CUBE + squeeze / FINGER_STIFFNESS


def plan(cube_x: float, fails: bool, draw: random.Random) -> list[Move]:
    """Carries the cube across the middle of the table, then puts it down or lets the grip fade."""
    over = Targets(travel=cube_x + draw.uniform(-0.002, 0.002))
    closed = replace(over, jaws=jaws_for(draw.uniform(7, 15)))
    lifted = replace(closed, lift=draw.uniform(0.06, 0.1))
    carried = replace(lifted, travel=-math.copysign(draw.uniform(0.02, 0.08), cube_x))
    down = replace(carried, lift=draw.uniform(-0.001, 0.0))
    start = [
        Move("approach", 0.4, over),
        Move("close", 0.5, closed),
        Move("settle", 0.2, closed),
        Move("lift", draw.uniform(0.6, 1.0), lifted),
        Move("carry", draw.uniform(0.6, 1.0), carried),
    ]
    if not fails:
        opened = replace(down, jaws=0.0)
        return [
            *start,
            Move("place", 0.8, down),
            Move("rest", 0.5, down),
            Move("open", 0.5, opened),
        ]
    faded = replace(carried, jaws=jaws_for(FADED_SQUEEZE))
    return [
        *start,
        Move("fade", draw.uniform(1.0, 3.0), faded),
        Move("wait", 0.6, faded),
        Move("open", 0.4, replace(carried, jaws=0.0)),
        Move("return", 0.6, replace(down, jaws=0.0)),
    ]
