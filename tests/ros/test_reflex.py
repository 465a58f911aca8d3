"""The installed reflex, between the real monitor and servers that act as ros2_controllers' do."""

import itertools
import signal
from contextlib import contextmanager

import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from control_msgs.action import GripperCommand, ParallelGripperCommand
from controllers import (
    CLOSED,
    COMMANDS,
    NAME,
    OPEN,
    VELOCITY,
    ActionController,
    Application,
    TopicController,
    node_with,
    outcome,
    running,
    wait,
)
from hand import WEIGHT, Hand, parameters
from rclpy.qos import qos_profile_action_status_default
from std_msgs.msg import Float64MultiArray, String

ACTION = {
    "interface": "gripper_command",
    "controller": NAME,
    "closed_position": CLOSED,
    "max_effort": 35,
}
PARALLEL = {**ACTION, "interface": "parallel_gripper_command"}
TOPIC = {"interface": "forward_command", "controller": COMMANDS, "max_effort": 35}
STATED = {"control": "effort"}
STEPS = {
    "control": "position",
    "joint": "finger_joint",
    "position_step": 0.0002,
    "max_travel": 0.003,
}
HEAVY, TARGET = 3.5 * WEIGHT, pytest.approx(28.6, rel=0.06)


@contextmanager
def guarding(rig, settings, controller, words="ready"):
    """A monitor, an empty hand, and a reflex that has judged its controller."""
    hand = Hand(rig)
    with running(rig, settings) as reflex:
        rig.start(parameters(grip_force={"hold_time": 3600.0}))
        controller.connect()
        reflex.says(words)
        yield hand, reflex


def lift(hand, reflex):
    """Closes with 20 N on an object that rests, and lifts it."""
    hand.ramp(10, squeeze=20.0)
    reflex.settle()
    hand.hold()


def test_a_parallel_goal_is_tightened_with_its_own_position_and_velocity(rig):
    controller = ActionController(rig, ParallelGripperCommand)
    declared = {"max_effort_interface": "finger_joint/set_gripper_max_effort", "max_effort": 20.0}
    with node_with(rig, "gripper", declared), guarding(rig, PARALLEL, controller) as (hand, reflex):
        controller.command(0.03, effort=None)
        lift(hand, reflex)
        assert controller.commands == [(0.03, None)], "the controller's own 20 N are enough"
        hand.weight = HEAVY
        reflex.says("the squeeze does not respond")
        assert controller.commands[-1] == (0.03, TARGET)
        for request in controller.requests:
            assert (request.name, list(request.velocity)) == (["finger_joint"], [VELOCITY])

        controller.command(0.03, effort=20.0)
        assert controller.commands[-1] == (0.03, TARGET), "a repeat takes nothing back"
        controller.command(OPEN, effort=5.0)
        controller.command(OPEN, effort=5.0)
        reflex.says("is opening")
        assert controller.commands[-2:] == [(OPEN, 5.0)] * 2


def test_a_running_goal_outlives_a_tightening_and_the_reflexs_goals_stay_hidden(rig):
    controller = ActionController(rig)
    application = controller.application
    topic = "grip_reflex/gripper_cmd/_action/status"
    lists = rig.collect(GoalStatusArray, topic, qos_profile_action_status_default)
    cancel = rig.node.create_client(CancelGoal, "grip_reflex/gripper_cmd/_action/cancel_goal")
    declared = {"goal_tolerance": 0.01, "gains.finger_joint.p": 1e4}
    with node_with(rig, "gripper", declared), guarding(rig, ACTION, controller) as (hand, reflex):
        goal = application.start(CLOSED)
        result = goal.get_result_async()
        lift(hand, reflex)
        hand.weight = HEAVY
        reflex.says("the squeeze does not respond")
        assert controller.commands[-1] == (CLOSED, TARGET) and not result.done()
        controller.active.publish_feedback(GripperCommand.Feedback(position=0.02))
        assert rig.until(lambda: application.feedback, "feedback")[0].feedback.position == 0.02
        controller.stall()
        assert outcome(rig, result).status == GoalStatus.STATUS_SUCCEEDED
        shown = [status for message in lists for status in message.status_list]
        assert all(status.goal_info.goal_id == goal.goal_id for status in shown)
        assert shown and GoalStatus.STATUS_ABORTED not in [status.status for status in shown]

        hand.squeeze, hand.weight = 28.6, 4.5 * WEIGHT
        rig.until(lambda: controller.commands[-1][1] == 35, "max_effort")
        reflex.says("the reflex's max_effort, which is 35")
        outcome(rig, cancel.call_async(CancelGoal.Request()))
        assert controller.active and not controller.cancelled, "a cancelled goal would let go"


def test_a_cancellation_reaches_the_goal_that_has_displaced_the_applications(rig):
    controller = ActionController(rig)
    with guarding(rig, {**ACTION, **STATED}, controller) as (hand, reflex):
        goal = controller.application.start(CLOSED)
        lift(hand, reflex)
        hand.weight = HEAVY
        rig.until(lambda: len(controller.commands) > 1, "a tighter goal")
        answer = outcome(rig, goal.cancel_goal_async())
        count = len(controller.commands)
        assert [info.goal_id for info in answer.goals_canceling] == [goal.goal_id]
        assert outcome(rig, goal.get_result_async()).status == GoalStatus.STATUS_CANCELED
        reflex.says("was cancelled")
        assert len(controller.commands) == count

        controller.command(CLOSED)
        direct = Application(rig, GripperCommand, NAME)
        direct.connect()
        direct.start(OPEN)
        reflex.says("another client")


def test_it_relays_without_a_monitor_and_through_its_own_restart(rig):
    with running(rig, ACTION) as reflex:
        reflex.says(f"no controller is at {rig.namespace}/{NAME}")
        reflex.says(f"must send its commands to {rig.namespace}/grip_reflex/gripper_cmd")
        controller = ActionController(rig)
        assert not controller.application.client.server_is_ready()
        controller.connect()
        controller.rejects = True
        assert not controller.application.start(CLOSED).accepted
        controller.rejects = False
        goal = controller.application.start(CLOSED, 7.0)
        reflex.says("so the reflex only relays")
    wait(rig, lambda: not controller.application.client.server_is_ready(), "the relay's end")
    with running(rig, ACTION):
        controller.connect()
        controller.stall()
        assert outcome(rig, goal.get_result_async()).result.stalled
        abandoned = controller.application.start(OPEN, 3.0).get_result_async()
        rig.tick(10)
        controller.server.destroy()
        assert outcome(rig, abandoned).status == GoalStatus.STATUS_ABORTED
        assert not controller.application.start(OPEN).accepted
    assert controller.commands == [(CLOSED, 7.0), (OPEN, 3.0)]


def test_a_position_controller_is_closed_in_steps_to_the_target(rig):
    class Pads:
        def publish(self):
            hand.joint = controller.commands[-1][0]
            hand.squeeze = 1e4 * (hand.joint - 0.018)

    controller = ActionController(rig)
    with guarding(rig, {**ACTION, **STEPS}, controller) as (hand, reflex):
        hand.joint = OPEN
        reflex.settle()
        controller.command(0.02)
        hand.joint = 0.02
        lift(hand, reflex)
        rig.devices.append(Pads())
        hand.weight = HEAVY
        rig.until(lambda: hand.squeeze > 24.8, "the target, less its dead band")
        reflex.settle()
        positions, efforts = zip(*controller.commands, strict=True)
        steps = [after - before for before, after in itertools.pairwise(positions)]
        assert hand.squeeze < 30 and all(0 <= step < 0.000201 for step in steps)
        assert set(efforts) == {20.0}


def test_a_topic_is_tightened_until_the_application_opens_and_a_loss_stops_moveit(rig):
    controller = TopicController(rig)
    events = rig.collect(String, "trajectory_execution_event")
    options = {"effort_per_newton": -0.5, "moveit_stop_topic": "trajectory_execution_event"}
    with guarding(rig, {**TOPIC, **STATED, **options}, controller) as (hand, reflex):
        controller.command(-10.0)
        lift(hand, reflex)
        assert controller.commands == [-10.0]
        hand.weight = HEAVY
        reflex.says("the squeeze does not respond")
        assert -2 * controller.commands[-1] == TARGET

        # The reflex sleeps through an opening, and wakes to a grasp that needs more.
        reflex.process.send_signal(signal.SIGSTOP)
        controller.application.publish(Float64MultiArray(data=[3.0]))
        hand.weight = 4.5 * WEIGHT
        rig.tick(50)
        reflex.process.send_signal(signal.SIGCONT)
        reflex.says("is opening")
        reflex.settle()
        assert controller.commands[-1] == 3.0 and not events

        controller.command(-10.0)
        direct = rig.node.create_publisher(Float64MultiArray, COMMANDS, 10)
        rig.until(lambda: direct.get_subscription_count() == 2, "the reflex's subscription")
        rig.tick(20)
        direct.publish(Float64MultiArray(data=[4.0]))
        reflex.says("another client")

        hand.drop()
        rig.until(lambda: events, "a stop")
        reflex.settle()
        assert [event.data for event in events] == ["stop"]


def test_a_recorder_is_not_taken_for_a_controller_that_obeys_an_effort(rig):
    recorder = TopicController(rig)
    with guarding(rig, TOPIC, recorder, "Set control: effort or") as (hand, reflex):
        recorder.command(0.02)
        lift(hand, reflex)
        hand.weight = HEAVY
        reflex.says("only relays to this controller")
        with node_with(rig, "gripper", {"interface_name": "position", "joints": ["jaw"]}):
            reflex.says("Set control: position, or")
        assert recorder.commands == [0.02]


@pytest.mark.parametrize(
    ("owner", "declared", "actions", "words"),
    [
        (
            "controller_manager",
            {"gripper.type": "position_controllers/GripperActionController"},
            [],
            "Set control: position",
        ),
        ("gripper", {}, ["gripper/grasp", "gripper/move"], "Franka Hand"),
    ],
    ids=["by its type", "franka"],
)
def test_a_controller_that_would_be_misused_is_only_relayed_to(
    rig, owner, declared, actions, words
):
    controller, *_ = [ActionController(rig, name=name) for name in (NAME, *actions)]
    with node_with(rig, owner, declared), running(rig, {**ACTION, **STATED}) as reflex:
        reflex.says(words)
        controller.connect()
        assert controller.command(CLOSED).status == GoalStatus.STATUS_SUCCEEDED


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"max_effort": "firm"}, "max_effort: must be a number"),
        ({"controller": "grip_reflex/commands"}, "is the reflex's own"),
    ],
)
def test_bad_parameters_are_refused(rig, changes, words):
    with running(rig, {**TOPIC, **changes}, code=2) as reflex:
        reflex.says(words)
