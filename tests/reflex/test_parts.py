"""The reflex's settings, and its parts that need no plant."""

from pathlib import Path

import pytest
import yaml
from pick_loop import ACTION, EXECUTING, STEPS, SUCCEEDED, TOPIC, serialize_goals
from reflex_goals import GoalChannel
from reflex_policy import Reflex
from reflex_settings import SettingsError, read_settings
from reflex_status import Change, Grasp, Lateness, LossAlarm, State

RELEASED = Path(__file__).parents[1] / "data" / "released" / "7738bee" / "reflex"


@pytest.mark.parametrize("path", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_released_parameter_files_open(path):
    given = yaml.safe_load(path.read_text())["/**"]["ros__parameters"]
    settings = read_settings(given)
    assert settings.control == "effort" and given.items() <= vars(settings).items()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "interface must be one of"),
        ({"interface": "none"}, "moveit_stop_topic is required"),
        ({**TOPIC, "interface": "gripper_command"}, "closed_position is required"),
        ({**TOPIC, "max_efort": 3}, "max_efort is no parameter"),
        ({**TOPIC, "max_effort": "20 N"}, "max_effort must be a number"),
        ({**TOPIC, "max_rate": 0}, "max_rate must be above 0"),
        ({**TOPIC, "effort_per_newton": 0}, "must not be 0"),
        ({**TOPIC, "control": "speed"}, "control must be one of effort, position"),
        ({**TOPIC, "self_locking": "yes"}, "self_locking must be true or false"),
        ({**TOPIC, "position_step": 0.001}, "need control: position"),
        ({**TOPIC, **STEPS, "joint": ""}, "joint is required"),
        ({**TOPIC, **STEPS, "position_step": 0}, "position_step must not be 0"),
        ({**TOPIC, **STEPS, "loosen": "to_load"}, "to_load needs control: effort"),
    ],
)
def test_bad_parameters_are_named(given, words):
    with pytest.raises(SettingsError, match=words):
        read_settings(given)


def test_each_loss_rings_once():
    alarm = LossAlarm()
    story = "LOST STABLE NO_DATA LOST NO_DATA LOST EMPTY SLIPPING LOST"
    assert [i for i, name in enumerate(story.split()) if alarm.rings(State[name])] == [3, 8]


def test_a_held_up_status_is_late_and_a_steady_offset_is_not():
    lateness = Lateness()
    delays = [5.0, 5.01, 5.0, 5.5, 5.3, 5.02]
    late = [lateness.is_late(step / 100, step / 100 + delay) for step, delay in enumerate(delays)]
    assert late == [False, False, False, True, True, False]


def tightening(time, target, is_measured=True):
    return Grasp(time, State.MARGINAL, 10.0, is_measured, Change.TIGHTEN, target, 500.0)


def closed_with_10_newtons(**changes):
    reflex = Reflex(read_settings({**TOPIC, **changes}), [].append)
    reflex.on_application_command(10.0)
    return reflex


def test_an_assumed_squeeze_is_commanded_within_the_rate_and_the_greatest_effort():
    reflex, sent = closed_with_10_newtons(max_rate=10, max_effort=100), []
    for now in (step / 1000 for step in range(2000)):
        reflex.on_status(tightening(now, 20 + 80 * now, is_measured=False), now)
        if (effort := reflex.command(now)) is not None:
            reflex.on_sent(effort)
            sent.append(effort)
    assert (sent[0], sent[-1], len(sent)) == (20, 100, 12)


def test_an_old_status_commands_nothing():
    reflex = closed_with_10_newtons()
    reflex.on_status(tightening(0.0, 20.0), 0.0)
    assert (reflex.command(0.05), reflex.command(0.2)) == (20, None)


def test_a_silent_joint_freezes_the_steps():
    warnings = []
    reflex = Reflex(read_settings({**TOPIC, **STEPS}), warnings.append)
    reflex.on_joint(0.0, 0.0)
    reflex.on_application_command(0.01)
    has_command = []
    for now in (step / 100 for step in range(100)):
        reflex.on_status(tightening(now, 20.0), now)
        has_command.append(reflex.command(now) is not None)
    assert has_command[40] and not any(has_command[55:]) and "jaw is not on" in warnings[-1]


class CountedBytes(bytes):
    reads = 0

    def __getitem__(self, index):
        self.reads += 1
        return super().__getitem__(index)


def test_the_cost_of_a_goal_does_not_grow_with_those_before_it():
    def reads(count):
        reflex = Reflex(read_settings(ACTION), [].append)
        channel = GoalChannel(reflex, None, [].append)
        goals = [(number.to_bytes(16, "big"), SUCCEEDED) for number in range(count)]
        lists = [goals, goals, [*goals, (b"an opening goal!", EXECUTING)]]
        lists = [CountedBytes(serialize_goals(listed)) for listed in lists]
        for listed in lists:
            channel.on_goals(listed, is_history=False, now=0.0)
        return [listed.reads for listed in lists]

    assert reads(45_000) == reads(2)
