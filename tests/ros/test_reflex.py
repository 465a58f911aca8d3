"""The installed reflex, between the real monitor and servers that act as ros2_controllers' do."""

import itertools
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import rclpy
from action_msgs.msg import GoalStatus, GoalStatusArray
from control_msgs.action import GripperCommand, ParallelGripperCommand
from grasp_monitor.msg import GraspStatus
from hand import WEIGHT, Hand, parameters
from rclpy.action import ActionClient, ActionServer, GoalResponse
from rclpy.serialization import serialize_message
from rig import DEADLINE, ROOT, TICK, parameter_file
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray, String

sys.path.insert(0, str(ROOT / "reflex"))
from reflex_controllers import objection
from reflex_goals import newest_first
from reflex_settings import read_settings
from reflex_status import State

CLOSED, OPEN = 0.04, 0.0
NAME, COMMANDS = "gripper/gripper_cmd", "gripper/commands"
ACTION = {
    "interface": "gripper_command",
    "controller": NAME,
    "closed_position": CLOSED,
    "max_effort": 35,
}
PARALLEL = {**ACTION, "interface": "parallel_gripper_command", "application_effort": 20}
TOPIC = {"interface": "forward_command", "controller": COMMANDS, "max_effort": 35}
STEPS = {
    "control": "position",
    "joint": "finger_joint",
    "closed_position": CLOSED,
    "position_step": 0.0002,
    "max_travel": 0.003,
}


class Controller:
    """A new goal ends the one before, and its command stands however it ends."""

    def __init__(self, rig, kind, name=NAME):
        self.rig, self.kind = rig, kind
        self.goals, self.rejected = [], 0
        self.rejects = False
        self.active = None
        self.server = ActionServer(
            rig.node,
            kind,
            name,
            execute_callback=self.succeed,
            goal_callback=self.judge,
            handle_accepted_callback=self.accept,
        )
        self.application = ActionClient(rig.node, kind, name)

    def succeed(self, handle):
        handle.succeed()
        if self.kind is GripperCommand:
            return self.kind.Result(effort=handle.request.command.max_effort)
        return self.kind.Result()

    def command(self, position):
        """As the application."""
        goal = self.kind.Goal()
        if self.kind is GripperCommand:
            goal.command.position, goal.command.max_effort = position, 20.0
        else:
            goal.command.position, goal.command.effort = [position], [20.0]
        self.application.send_goal_async(goal)

    def reach(self, position):
        count = len(self.goals)
        self.command(position)
        self.rig.until(lambda: len(self.goals) > count, "the application's goal")
        self.active.execute()
        self.rig.tick(10)

    def judge(self, goal):
        position = goal.command.position
        if self.rejects or not (isinstance(position, float) or len(position) == 1):
            self.rejected += 1
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def accept(self, handle):
        if self.active and self.active.is_active:
            self.active.execute()
        self.active = handle
        command = handle.request.command
        if isinstance(command, JointState):
            self.goals.append((command.position[0], command.effort[0]))
        else:
            self.goals.append((command.position, command.max_effort))


class ReflexProcess:
    def __init__(self, rig, process, log):
        self.rig, self.process, self.log = rig, process, log
        self.answers = rig.collect(JointState, "grip_reflex/commanded")

    def settle(self):
        """Waits for it to act on new statuses."""
        for _ in range(15):
            self.rig.next(self.answers, what="the reflex")

    def says(self, words):
        end = time.monotonic() + DEADLINE
        while words not in self.log.read_text():
            assert time.monotonic() < end, f"the reflex never said: {words}"
            self.rig.tick()


@contextmanager
def running(rig, settings, code=0):
    file, log = parameter_file(rig.folder / "reflex.yaml", settings), rig.folder / "reflex.log"
    command = ["grip_reflex", "--ros-args", "-r", f"__ns:={rig.namespace}", "--params-file", file]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            yield ReflexProcess(rig, process, log)
            if code:
                process.wait(DEADLINE)
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()
            print(log.read_text())
    assert process.returncode == code


@contextmanager
def guarding(rig, settings):
    """A monitor, an empty hand, and a reflex that has found its controller."""
    hand = Hand(rig)
    rig.start(parameters(grip_force={"hold_time": 3600.0}))
    with running(rig, settings) as reflex:
        reflex.says("ready")
        reflex.settle()
        yield hand, reflex


@contextmanager
def node_with(rig, name, declared):
    node = rclpy.create_node(name, namespace=rig.namespace, context=rig.node.context)
    for key, value in declared.items():
        node.declare_parameter(key, value)
    rig.executor.add_node(node)
    try:
        yield
    finally:
        rig.executor.remove_node(node)
        node.destroy_node()


@pytest.mark.parametrize(
    ("settings", "kind", "declared"),
    [
        (ACTION, GripperCommand, {"goal_tolerance": 0.01, "gains.finger_joint.p": 1e4}),
        (PARALLEL, ParallelGripperCommand, {"max_effort_interface": "finger_joint/effort"}),
    ],
    ids=["gripper_command", "parallel_gripper_command"],
)
def test_an_action_is_tightened_to_the_target_and_no_further(rig, settings, kind, declared):
    controller = Controller(rig, kind)
    forces = rig.collect(Float64, "grasp_monitor/grip_force")
    with node_with(rig, "gripper", declared), guarding(rig, settings) as (hand, reflex):
        controller.reach(CLOSED)
        hand.hold()
        reflex.settle()
        assert len(controller.goals) == 1, "the application's own 20 N is enough"
        hand.weight = 3.5 * WEIGHT
        rig.until(lambda: controller.goals[-1][1] > 27, "a tighter goal")
        assert controller.goals[-1] == (CLOSED, pytest.approx(28.6, rel=0.06))
        rig.next(forces, lambda force: force.data == pytest.approx(28.6, rel=0.06))
        reflex.says("the squeeze does not respond")
        assert max(effort for _, effort in controller.goals) < 30


def test_an_opening_that_waits_in_a_stalled_server_stands(rig):
    controller = Controller(rig, GripperCommand)
    with guarding(rig, ACTION) as (hand, reflex):
        controller.reach(CLOSED)
        hand.hold()
        controller.command(OPEN)
        hand.weight = 4.5 * WEIGHT
        # The server is not spun, while the sensors go on.
        end = time.monotonic() + DEADLINE
        while "does not answer" not in reflex.log.read_text():
            assert time.monotonic() < end
            hand.frames.publish()
            hand.publish()
            time.sleep(TICK)
        reflex.says("goal is still running")
        reflex.settle()
        assert [position for position, _ in controller.goals] == [CLOSED, OPEN]
        assert controller.active.status == GoalStatus.STATUS_ACCEPTED


def test_a_position_controller_is_closed_in_steps_to_the_target(rig):
    class Pads:
        def publish(self):
            hand.joint = controller.goals[-1][0]
            hand.squeeze = 1e4 * (hand.joint - 0.018)

    controller = Controller(rig, GripperCommand)
    with guarding(rig, {**ACTION, **STEPS}) as (hand, reflex):
        controller.reach(0.02)
        hand.hold()
        rig.devices.append(Pads())
        hand.weight = 3.5 * WEIGHT
        rig.until(lambda: hand.squeeze > 24.8, "the target, less its dead band")
        reflex.settle()
        positions = [position for position, _ in controller.goals]
        steps = [after - before for before, after in itertools.pairwise(positions)]
        assert hand.squeeze < 30 and all(0 <= step < 0.000201 for step in steps)


def test_an_absent_or_rejecting_server_and_a_silent_monitor_are_reported(rig):
    hand = Hand(rig)
    rig.start(parameters())
    hand.hold()
    hand.weight = 4.5 * WEIGHT
    with running(rig, {**ACTION, "application_effort": 20}) as reflex:
        reflex.says(f"no controller is at {NAME}")
        controller = Controller(rig, GripperCommand)
        controller.rejects = True
        reflex.says(f"{NAME} rejected a goal")
        controller.rejects = False
        rig.until(lambda: controller.goals, "a second try")
        assert rig.stop() == 0
        reflex.says("keeps its last command")
        assert set(controller.goals) == {(CLOSED, 35.0)}


def test_a_topic_is_tightened_until_the_application_opens_and_a_loss_stops_moveit(rig):
    commands = rig.collect(Float64MultiArray, COMMANDS)
    events = rig.collect(String, "trajectory_execution_event")
    application = rig.node.create_publisher(Float64MultiArray, COMMANDS, 10)
    options = {"effort_per_newton": -0.5, "moveit_stop_topic": "trajectory_execution_event"}
    with guarding(rig, {**TOPIC, **options}) as (hand, reflex):
        rig.until(lambda: application.get_subscription_count() == 2, "the reflex's subscription")
        application.publish(Float64MultiArray(data=[-10.0]))
        hand.hold()
        hand.weight = 3.5 * WEIGHT
        rig.until(lambda: commands[-1].data[0] < -13.5, "half of 28.6 N")

        # The reflex sleeps through an opening, and wakes to a grasp that needs more.
        reflex.says("the squeeze does not respond")
        reflex.process.send_signal(signal.SIGSTOP)
        application.publish(Float64MultiArray(data=[3.0]))
        hand.weight = 4.5 * WEIGHT
        rig.tick(50)
        count = len(commands)
        reflex.process.send_signal(signal.SIGCONT)
        reflex.says("is opening")
        reflex.settle()
        assert len(commands) == count and list(commands[-1].data) == [3.0] and not events

        hand.drop()
        rig.until(lambda: events, "a stop")
        reflex.settle()
        assert [event.data for event in events] == ["stop"]


@pytest.mark.parametrize(
    ("owner", "declared", "actions", "words"),
    [
        ("gripper", {"goal_tolerance": 0.01}, [], "Use control: position"),
        (
            "controller_manager",
            {"gripper.type": "position_controllers/GripperActionController"},
            [],
            "Use control: position",
        ),
        ("gripper", {}, ["gripper/grasp", "gripper/move"], "Franka Hand"),
    ],
    ids=["by its parameters", "by its type", "franka"],
)
def test_a_controller_that_would_be_misused_is_refused(rig, owner, declared, actions, words):
    controllers = [Controller(rig, GripperCommand, name) for name in (NAME, *actions)]
    with node_with(rig, owner, declared), running(rig, ACTION, code=2) as reflex:
        reflex.says(words)
    assert not any(controller.goals for controller in controllers)


@pytest.mark.parametrize(
    ("settings", "declared", "words"),
    [
        (PARALLEL, {"max_effort_interface": ""}, "Use control: position"),
        (TOPIC, {"interface_name": "position"}, "Use control: position"),
        (TOPIC, {"interface_name": "velocity"}, "commands the velocity"),
        (TOPIC, {"joints": ["left", "right"]}, "commands 2 joints"),
        (ACTION, {"default_grasp_epsilon.inner": 0.005}, "Franka Hand"),
        ({**TOPIC, **STEPS}, {"interface_name": "effort"}, "Use control: effort"),
        ({**ACTION, **STEPS}, {"goal_tolerance": 0.01}, "goal_tolerance of 0.01"),
        ({**ACTION, **STEPS, "self_locking": True}, {"goal_tolerance": 0.01}, None),
        (TOPIC, {"interface_name": "effort", "joints": ["jaw"]}, None),
    ],
)
def test_a_controllers_settings_are_judged(settings, declared, words):
    found = objection(read_settings(settings), "", declared)
    assert found is None if words is None else words in found


def test_the_goals_are_read_as_ros_serializes_them():
    goals = [(bytes([number] * 16), number) for number in range(1, 7)]
    for count in range(len(goals)):
        message = GoalStatusArray()
        for goal, status in goals[:count]:
            message.status_list.append(GoalStatus(status=status))
            message.status_list[-1].goal_info.goal_id.uuid = list(goal)
        assert list(newest_first(serialize_message(message))) == goals[:count][::-1]


def test_the_policy_has_the_states_of_the_message():
    assert all(getattr(GraspStatus, state.name) == state.value for state in State)
