"""The installed reflex, between the real monitor and servers that act as ros2_controllers' do."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from action_msgs.msg import GoalStatus
from control_msgs.action import GripperCommand, ParallelGripperCommand
from grasp_monitor.msg import GraspStatus
from hand import WEIGHT, holding
from rclpy.action import ActionClient, ActionServer, GoalResponse
from rig import DEADLINE, ROOT, parameter_file
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray, String

sys.path.insert(0, str(ROOT / "reflex"))
from reflex_policy import Grasp, LossAlarm, Reflex, State
from reflex_settings import Settings, SettingsError, read_settings

CLOSED, OPEN = 0.04, 0.0
ACTION = {"controller": "gripper_cmd", "closed_position": CLOSED, "max_effort": 35}
TOPIC = {"interface": "forward_command", "controller": "commands", "max_effort": 35}
NO_FALL = {"hold_time": 3600.0}


class Controller:
    """A new goal ends the one before, and its command stands however it ends."""

    def __init__(self, rig, kind):
        self.goals, self.rejected = [], 0
        self.rejects = False
        self.active = None
        self.server = ActionServer(
            rig.node,
            kind,
            "gripper_cmd",
            execute_callback=lambda _: kind.Result(),
            goal_callback=self.judge,
            handle_accepted_callback=self.accept,
        )

    def judge(self, goal):
        position = goal.command.position
        if self.rejects or not (isinstance(position, float) or len(position) == 1):
            self.rejected += 1
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def accept(self, handle):
        if self.active and self.active.is_active:
            self.active.execute()  # Aborts, as a stall does too
        self.active = handle
        command = handle.request.command
        if isinstance(command, JointState):
            self.goals.append((command.position[0], command.effort[0]))
        else:
            self.goals.append((command.position, command.max_effort))


@contextmanager
def reflex(rig, **parameters):
    """Gives a wait for the reflex to act on new statuses, and a wait for words in its log."""
    file, log = parameter_file(rig.folder / "reflex.yaml", parameters), rig.folder / "reflex.log"
    answers = rig.collect(JointState, "grip_reflex/commanded")
    command = ["grip_reflex", "--ros-args", "-r", f"__ns:={rig.namespace}", "--params-file", file]

    def settle():
        for _ in range(15):
            rig.next(answers, what="the reflex")

    def says(words):
        rig.until(lambda: words in log.read_text(), words)

    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            settle()
            yield settle, says
        finally:
            process.terminate()
            print(log.read_text())
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("interface", "kind"),
    [("gripper_command", GripperCommand), ("parallel_gripper_command", ParallelGripperCommand)],
)
def test_an_action_is_tightened_until_the_application_opens(rig, interface, kind):
    controller, application = Controller(rig, kind), ActionClient(rig.node, kind, "gripper_cmd")
    forces = rig.collect(Float64, "grasp_monitor/grip_force")
    hand = holding(rig, grip_force=NO_FALL)
    with reflex(rig, interface=interface, response_time=3600, **ACTION) as (settle, _):
        assert controller.goals == [], "the application's own 20 N is enough"
        hand.weight = 3.5 * WEIGHT
        rig.until(lambda: controller.goals and controller.goals[-1][1] > 27, "a tighter goal")
        assert controller.goals[-1] == (CLOSED, pytest.approx(28.6, rel=0.06))
        rig.next(forces, lambda force: force.data == pytest.approx(28.6, rel=0.06))

        settle()
        goal = kind.Goal()
        goal.command.position = OPEN if kind is GripperCommand else [OPEN]
        if kind is ParallelGripperCommand:
            goal.command.effort = [0.0]
        application.send_goal_async(goal)
        rig.until(lambda: controller.goals[-1][0] == OPEN, "the opening")
        settle()
        hand.weight = 4.5 * WEIGHT
        rig.next(forces, lambda force: force.data > 35)
        settle()
        assert controller.goals[-1][0] == OPEN
        assert controller.active.status == GoalStatus.STATUS_ACCEPTED


def test_an_absent_or_rejecting_server_and_a_silent_monitor_are_reported(rig):
    hand = holding(rig, grip_force=NO_FALL)
    hand.weight = 4.5 * WEIGHT
    with reflex(rig, interface="gripper_command", **ACTION) as (_, says):
        says("no controller is at gripper_cmd")
        controller = Controller(rig, GripperCommand)
        controller.rejects = True
        says("gripper_cmd rejected a goal")
        controller.rejects = False
        rig.until(lambda: controller.goals, "a second try")

        assert rig.stop() == 0
        for _ in range(round(DEADLINE * 10)):
            rig.spin(0.1)
            if "keeps its last command" in (rig.folder / "reflex.log").read_text():
                break
        else:
            pytest.fail("the silence was not reported")
        assert set(controller.goals) == {(CLOSED, 35.0)}


def test_a_topic_is_tightened_until_the_application_opens_and_a_loss_stops_moveit(rig):
    commands = rig.collect(Float64MultiArray, "commands")
    events = rig.collect(String, "trajectory_execution_event")
    application = rig.node.create_publisher(Float64MultiArray, "commands", 10)
    hand = holding(rig, grip_force=NO_FALL)
    options = {"effort_per_newton": -0.5, "moveit_stop_topic": "trajectory_execution_event"}
    with reflex(rig, response_time=3600, **options, **TOPIC) as (settle, _):
        rig.until(lambda: application.get_subscription_count() == 2, "the reflex's subscription")
        hand.weight = 3.5 * WEIGHT
        rig.until(lambda: commands and commands[-1].data[0] < -13.5, "half of 28.6 N")
        application.publish(Float64MultiArray(data=[3.0]))
        hand.weight = 4.5 * WEIGHT
        settle()
        settle()
        assert list(commands[-1].data) == [3.0] and not events

        hand.drop()
        rig.until(lambda: events, "a stop")
        settle()
        assert [event.data for event in events] == ["stop"]


def test_bad_parameters_are_named():
    for given, words in [
        ({}, "interface must be one of"),
        ({"interface": "none"}, "moveit_stop_topic is required"),
        ({**TOPIC, "interface": "gripper_command"}, "closed_position is required"),
        ({**TOPIC, "max_efort": 3}, "max_efort is no parameter"),
        ({**TOPIC, "max_effort": "20 N"}, "max_effort must be a number"),
        ({**TOPIC, "max_rate": 0}, "max_rate must be above 0"),
        ({**TOPIC, "effort_per_newton": 0}, "must not be 0"),
    ]:
        with pytest.raises(SettingsError, match=words):
            read_settings(given)


def test_the_policy_has_the_states_of_the_message():
    assert all(getattr(GraspStatus, state.name) == state.value for state in State)


def drive(policy, start, seconds, force, state=State.STABLE, delivery=1.0):
    """The times and efforts of the commands, at 1000 statuses a second."""
    sent = []
    for step in range(round(seconds * 1000)):
        now = start + step / 1000
        effort = policy.on_status(Grasp(now, state, force(now), delivery * (policy.effort or 5)))
        if effort is not None:
            policy.on_sent(effort)
            sent.append((now, effort))
    return sent


@pytest.fixture
def policy():
    return Reflex(Settings(max_effort=100.0, max_rate=10.0))


def test_commands_keep_to_the_rate_and_the_greatest_effort(policy):
    sent = drive(policy, 0, 2, lambda now: 10 + 90 * now)
    assert sent[0] == (0, 10) and sent[-1][1] == 100 and len(sent) == 11


@pytest.mark.parametrize("state", [State.NO_DATA, State.MARGINAL, State.SLIPPING, State.PAUSED])
def test_only_a_stable_grasp_is_loosened(policy, state):
    drive(policy, 0, 1, lambda _: 20)
    assert drive(policy, 1, 1, lambda _: 10, state) == []
    assert drive(policy, 2, 1, lambda _: 10) == [(2, 10)]


def test_fingers_that_deliver_half_are_told_twice_as_much(policy):
    sent = drive(policy, 0, 5, lambda _: 20, delivery=0.5)
    assert len(sent) == 2 and sent[-1][1] == pytest.approx(40, rel=0.06)


def test_the_closing_goal_is_cancelled_only_for_a_grasp_in_danger(policy):
    drive(policy, 0, 1, lambda _: None, State.EMPTY)
    policy.on_application_command(closes=None)
    assert drive(policy, 1, 1, lambda _: 20) == []
    assert drive(policy, 2, 1, lambda _: 20, State.MARGINAL) == [(2, 20)]


def test_a_grasp_that_outlasts_the_applications_goal_is_taken_up_again(policy):
    drive(policy, 0, 1, lambda _: 20)
    policy.on_application_command(closes=None)
    assert drive(policy, 1, 5, lambda _: 30, State.SLIPPING) == []
    policy.on_application_done()
    assert drive(policy, 6, 2, lambda _: 30) == [(pytest.approx(7, abs=0.01), 30)]


def test_each_loss_rings_once():
    alarm = LossAlarm()
    story = "LOST STABLE NO_DATA LOST NO_DATA LOST EMPTY SLIPPING LOST"
    assert [i for i, name in enumerate(story.split()) if alarm.rings(State[name])] == [3, 8]
