"""Each way in which a reflex has been seen to do harm, and what it is there for."""

import itertools
from dataclasses import replace

import pytest
from pick_loop import ACTION, STEPS, TOPIC, Loop
from pick_plant import TICK, Pick

BOTH = pytest.mark.parametrize("interface", [TOPIC, ACTION], ids=["topic", "action"])
# 14 N hold the first weight, and 30 N are the target for the last.
FILLED = Pick(limit=35.0, grip=14.0, weight=7.0, extra_weight=11.0, extra_comes=(2.5, 3.5))


def commands(loop):
    return [sent.command for sent in loop.sent]


@BOTH
@pytest.mark.parametrize("control", [{}, STEPS, {**STEPS, "self_locking": True}])
def test_it_holds_what_the_application_alone_would_drop(monitor, interface, control):
    pick = replace(FILLED, reflex={**interface, **control})
    loop = Loop(pick, monitor)
    assert Loop(pick).plant.has_dropped and not loop.plant.has_dropped
    assert 25 < loop.squeezes[-1] <= max(loop.squeezes) < 35


@BOTH
@pytest.mark.parametrize("control", [{}, STEPS])
def test_a_sound_grasp_gets_no_command(monitor, interface, control):
    pick = Pick(reflex={**interface, **control}, noise=0.05, fades_to=0.8)
    assert commands(Loop(pick, monitor)) == []


@BOTH
@pytest.mark.parametrize("loosen", ["to_application", "to_load"])
@pytest.mark.parametrize(("limit", "max_effort"), [(None, 1000), (200.0, 40), (None, 40)])
def test_no_limit_cuts_a_grip_that_5_5_kg_need(monitor, interface, loosen, limit, max_effort):
    reflex = {**interface, "max_effort": max_effort, "loosen": loosen}
    loop = Loop(Pick(reflex=reflex, limit=limit, grip=100.0, weight=54.0, duration=8), monitor)
    assert min(loop.squeezes[round(1 / TICK) :]) > 88 and not loop.plant.has_dropped


@BOTH
@pytest.mark.parametrize("seconds", [2 * TICK, 6 * TICK])
def test_pads_that_read_zero_raise_nothing(monitor, interface, seconds):
    pick = replace(FILLED, reflex=interface, grip=8.0, extra_weight=1.4, extra_comes=(2.0, 2.5))
    steady = commands(Loop(pick, monitor))[-1]
    loop = Loop(replace(pick, pads_read_zero=(4.0, 4.0 + seconds)), monitor)
    assert steady == pytest.approx(14, rel=0.15) and max(commands(loop)) < 1.1 * steady


@BOTH
@pytest.mark.parametrize(
    "fault",
    [
        {"controller_stalls": (2.6, 4.0)},
        {"controller_stalls": (3.0, 4.5)},
        {"controller_restarts": (2.8, 3.8)},
        {"lag": 0.8},
        {"sensor_range": 16.0},
        {"sensor_range": 22.0},
        {"obeys": False},
    ],
    ids=str,
)
def test_a_squeeze_that_falls_short_does_not_wind_the_command_up(monitor, interface, fault):
    """The object is grippier than stated, so that it stays in the hand all the while."""
    loop = Loop(replace(FILLED, reflex=interface, mu=0.9, duration=7, **fault), monitor)
    assert max(commands(loop), default=0) <= 35 * 1.05 and max(loop.squeezes) <= 35 * 1.05
    assert not loop.plant.has_dropped


@BOTH
@pytest.mark.parametrize("control", [{}, STEPS])
def test_a_squeeze_that_does_not_respond_stops_it(monitor, interface, control):
    pick = replace(FILLED, reflex={**interface, **control}, mu=0.9, obeys=False, duration=7)
    loop = Loop(pick, monitor)
    assert loop.has_warned("does not respond") and 0 < loop.sent[-1].time < 4


@pytest.mark.parametrize(
    ("reflex", "reports_effort"),
    [(TOPIC, False), (ACTION, True), ({**ACTION, "application_effort": 70}, False)],
)
def test_fingers_that_deliver_a_fifth_are_never_told_less(monitor, reflex, reports_effort):
    slips = {"extra_weight": 9.0, "extra_comes": (2.5, 2.52), "reports_effort": reports_effort}
    loop = Loop(replace(FILLED, reflex=reflex, delivery=0.2, **slips), monitor)
    assert min(commands(loop)) >= 70 and not loop.plant.has_dropped
    assert loop.squeezes[-1] == pytest.approx(26.7, rel=0.15)
    assert all(sent.command <= 1.301 * sent.before for sent in loop.sent)


def test_an_unknown_effort_is_not_guessed(monitor):
    """The reading is clipped at half of the grip, and the limit would not hold the weight."""
    clipped = Pick(reflex=ACTION, grip=150.0, weight=125.0, limit=90.0, sensor_range=75.0)
    loop = Loop(replace(clipped, reports_effort=False), monitor)
    assert not loop.sent and loop.has_warned("set application_effort")


@BOTH
@pytest.mark.parametrize("stall", [0.25, 2.5])
@pytest.mark.parametrize("opens_after", [0.02, 0.1, 0.2])
def test_an_opening_in_a_stall_stands(monitor, interface, stall, opens_after):
    opens_at = 2.8 + opens_after
    times = {"controller_stalls": (2.8, 2.8 + stall), "opens_at": opens_at, "duration": 7}
    loop = Loop(replace(FILLED, reflex=interface, mu=0.9, **times), monitor)
    assert loop.sent and loop.squeezes[-1] == 0


def test_no_goal_waits_in_a_stalled_server_while_the_object_is_lost(monitor):
    pick = replace(FILLED, reflex=ACTION, controller_stalls=(2.4, 6.0), duration=7)
    loop = Loop(pick, monitor)
    assert loop.plant.has_dropped and loop.has_warned("does not answer") and not loop.sent


@pytest.mark.parametrize("tick", range(10))
def test_an_opening_that_crosses_a_command_on_a_topic_stands(monitor, tick):
    pick = replace(FILLED, reflex=TOPIC, extra_comes=(2.5, 2.8), duration=3.5)
    loop = Loop(replace(pick, opens_at=2.65 + tick * TICK), monitor)
    assert loop.sent and loop.squeezes[-1] == 0


@BOTH
def test_a_paused_reflex_does_not_send_the_last_picks_opening(monitor, interface):
    times = {"reflex_pauses": (2.9, 4.5), "opens_at": 3.0, "closes_again_at": 3.6, "duration": 7}
    loop = Loop(replace(FILLED, reflex=interface, mu=0.9, **times), monitor)
    assert min(commands(loop)) >= 14 and min(loop.squeezes[round(4 / TICK) :]) > 13.9


@BOTH
@pytest.mark.parametrize("stall", [0.0, 2.0])
def test_a_restarted_reflex_does_not_undo_an_opening(monitor, interface, stall):
    times = {
        "reflex_restarts": (2.4, 2.7),
        "opens_at": 2.6,
        "controller_stalls": (2.5, 2.5 + stall),
    }
    loop = Loop(replace(FILLED, reflex=interface, mu=0.9, lag=0.8, duration=7, **times), monitor)
    assert commands(loop) == [] and loop.has_warned("did not see the application close")


def test_a_closing_goal_finishes_even_though_the_grasp_is_in_trouble(monitor):
    loop = Loop(replace(FILLED, reflex=ACTION, mu=0.9, goal_time=3.7), monitor)
    assert loop.has_warned("goal is still running") and 4.0 < loop.sent[0].time < 4.1


@BOTH
@pytest.mark.parametrize(
    ("changes", "last"),
    [
        ({}, 14),
        ({"loosen": "to_load"}, 5),
        ({"loosen": "never"}, 30),
        (STEPS, 14),
        ({**STEPS, "self_locking": True}, 30),
    ],
)
def test_a_lighter_load_is_held_more_lightly_as_far_as_allowed(monitor, interface, changes, last):
    times = {"extra_comes": (3.0, 3.5), "duration": 9}
    pick = Pick(
        reflex={**interface, **changes}, grip=14.0, weight=16.0, extra_weight=-13.0, **times
    )
    loop = Loop(replace(pick, mu=0.9), monitor)
    assert loop.squeezes[-1] == pytest.approx(last, rel=0.2) and not loop.plant.has_dropped
    lasting = loop.squeezes[round(2 / TICK) :: round(0.1 / TICK)]
    assert all(later > 0.8 * earlier for earlier, later in itertools.pairwise(lasting))


def test_steps_end_with_the_stated_travel(monitor):
    pick = replace(FILLED, reflex={**TOPIC, **STEPS, "max_travel": 3e-4}, mu=0.9)
    loop = Loop(pick, monitor)
    assert commands(loop)[-1] == pytest.approx(pick.closing_command() + 3e-4, abs=1e-5)
    assert loop.has_warned("end of max_travel")
