"""Seeded picks in closed loop. REFLEX_PICKS sets how many, and REFLEX_SEED the first."""

import math
import os
import random
from dataclasses import replace

import pytest
from pick_loop import ACTION, STEPS, TOPIC, Loop
from pick_plant import MU, TICK, Pick, during
from reflex_status import HELD, State

FIRST = int(os.environ.get("REFLEX_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("REFLEX_PICKS", 200)))
CROSSING = 2.5 * TICK  # In which the reflex cannot have heard of an opening
LONGEST_FAULTS = {
    "pads_read_zero": 0.03,
    "pads_are_silent": 1.0,
    "controller_stalls": 2.0,
    "controller_restarts": 1.5,
    "reflex_pauses": 1.5,
    "reflex_restarts": 1.0,
    "monitor_restarts": 1.0,
}


def draw(seed):
    dice = random.Random(seed)

    def spread(low, high):
        return math.exp(dice.uniform(math.log(low), math.log(high)))

    def sometimes(share, value, otherwise):
        return value if dice.random() < share else otherwise

    grip = spread(1, 150)
    weight = 2 * MU * grip / spread(1.02, 8)
    comes = dice.uniform(2.0, 3.0)
    pick = Pick(
        seed=seed,
        grip=grip,
        limit=sometimes(0.7, grip * spread(0.5, 5), None),
        opens_at=sometimes(0.5, dice.uniform(2.2, 4.5), math.inf),
        goal_time=dice.uniform(0.1, 1.5),
        weight=weight,
        mu=MU * sometimes(0.3, spread(0.6, 1.5), 1),
        extra_weight=weight * sometimes(0.7, dice.uniform(-0.8, 3), 0),
        extra_comes=(comes, comes + spread(0.02, 2)),
        fades_to=sometimes(0.2, dice.uniform(0.2, 1), 1),
        lag=spread(0.01, 0.4),
        dead_time=dice.uniform(0, 0.08),
        noise=dice.uniform(0, 0.05),
        sensor_range=sometimes(0.2, grip * spread(0.5, 2), math.inf),
        lost_share=sometimes(0.3, dice.uniform(0, 0.3), 0),
    )
    for fault, longest in LONGEST_FAULTS.items():
        start = dice.uniform(1.4, 4.0)
        if dice.random() < 0.2:
            pick = replace(pick, **{fault: (start, start + spread(0.01, longest))})

    reflex = dict(dice.choice([TOPIC, ACTION]))
    if dice.random() < 0.5:
        step = dice.choice([5e-5, 1e-4, 3e-4])
        reflex.update(STEPS, position_step=step, self_locking=dice.random() < 0.5)
        stiffness = grip * spread(0.02, 0.5) / step
        # Linear, or as Hertz's round pads.
        return replace(pick, reflex=reflex, stiffness=stiffness, stiffening=dice.choice([1, 1.5]))
    delivery = sometimes(0.5, spread(0.2, 2), 1)
    reflex["max_effort"] = grip / delivery * spread(0.5, 10)
    if pick.extra_weight <= 0 and pick.fades_to == 1:
        # This gives up the application's reserve, and so promises nothing for a later load.
        reflex["loosen"] = dice.choice(["to_application", "to_load", "to_load"])
    if dice.random() < 0.3:
        reflex["application_effort"] = grip / delivery
    return replace(pick, reflex=reflex, delivery=delivery, reports_effort=dice.random() < 0.7)


def check_silences(loop):
    pick = loop.pick
    blind = (pick.pads_are_silent[0] + 0.15, pick.pads_are_silent[1])
    stalled = (pick.controller_stalls[0] + CROSSING, pick.controller_stalls[1])
    for sent in loop.sent:
        assert sent.time <= pick.opens_at + CROSSING, "the opening must win"
        if sent.time < pick.opens_at:
            assert sent.grasp.state in HELD and not during(blind, sent.time), sent
            assert not (loop.settings.is_action and during(stalled, sent.time)), sent


def check_commands(loop):
    pick, settings = loop.pick, loop.settings
    application = pick.closing_command()
    for sent in (sent for sent in loop.sent if sent.time < pick.opens_at):
        if settings.loosen != "to_load":
            assert sent.command >= application, sent
        elif sent.command < sent.before:
            assert 2 * MU * sent.command * pick.delivery >= sent.load, sent
        if pick.by_position:
            assert abs(sent.command - sent.before) <= 1.001 * settings.position_step, sent
            assert sent.command <= application + 1.001 * settings.max_travel, sent
        else:
            assert 0.9 * sent.before <= sent.command <= settings.max_effort, sent
            assert sent.command <= max(sent.grasp.target, 1.301 * sent.before), sent
        if sent.command < sent.before:
            assert sent.grasp.state == State.STABLE and not settings.self_locking, sent


def allowed_squeeze(loop):
    """The limit or the application's own squeeze, with the sensors' noise."""
    return 1.03 * max(loop.pick.limit or 40.0, loop.pick.grip) + 0.2


@pytest.mark.parametrize("seed", SEEDS)
def test_the_reflex_does_no_harm(monitor, seed):
    pick = draw(seed)
    loop = Loop(pick, monitor)
    assert Loop(pick).plant.has_dropped or not loop.plant.has_dropped, pick
    assert min(max(loop.squeezes), pick.sensor_range) <= allowed_squeeze(loop), pick
    check_commands(loop)
    check_silences(loop)
