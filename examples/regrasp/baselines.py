"""The grips that the reflex is compared with. They follow the behavior's schedule, without ROS."""

from collections.abc import Callable
from functools import cache

from grippers import Gripper
from trials import Trial
from world import GRIP_TIME, LIFT_HEIGHT, WAIT_TIME, Command, Outcome, World

ORACLE_LEAD = 0.1  # Seconds that it sees ahead, which covers the lag of the fingers
ORACLE_MARGINS = (1.1, 1.2, 1.35, 1.5, 2.0, 3.0)
ORACLE_LEAST = 2.0  # N: the default grip_force.min. Much less does not close the fingers in time


def run_schedule(world: World, squeeze: Callable[[], float]) -> Outcome:
    while not world.finished and world.is_in_place:
        height = LIFT_HEIGHT if world.time >= WAIT_TIME + GRIP_TIME else 0.0
        grip = world.gripper.command_for(squeeze()) if world.time >= WAIT_TIME else 0.0
        world.advance(Command(z=height, grip=grip))
    return world.outcome()


@cache
def fixed_grip(trial: Trial, gripper: Gripper, force: float) -> Outcome:
    return run_schedule(World(trial, gripper), lambda: force)


def oracle(trial: Trial, gripper: Gripper) -> Outcome:
    """Knows the friction and the coming load, and keeps the least margin that holds this trial."""
    for margin in ORACLE_MARGINS:
        outcome = _knowing_grip(World(trial, gripper), margin)
        if outcome.held:
            break
    return outcome


def _knowing_grip(world: World, margin: float) -> Outcome:
    def squeeze() -> float:
        need = max(world.least_squeeze(world.time + lead) for lead in (0.0, ORACLE_LEAD))
        return max(margin * need, ORACLE_LEAST)

    return run_schedule(world, squeeze)
