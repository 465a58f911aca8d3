"""Servers that act as ros2_controllers' do, and the reflex's process between them and a test."""

import signal
import subprocess
import time
from contextlib import contextmanager

import rclpy
from control_msgs.action import GripperCommand
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rig import DEADLINE, parameter_file
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

CLOSED, OPEN = 0.04, 0.0
NAME, COMMANDS = "gripper/gripper_cmd", "gripper/commands"
VELOCITY = 0.03


def wait(rig, condition, what):
    """Spins without a pause, and needs no monitor."""
    end = time.monotonic() + DEADLINE
    while not (result := condition()):
        assert time.monotonic() < end, f"never saw {what}"
        rig.executor.spin_once(0.001)
    return result


def outcome(rig, future):
    wait(rig, future.done, "an answer")
    return future.result()


class Application:
    def __init__(self, rig, kind, name):
        self.rig, self.kind = rig, kind
        self.client = ActionClient(rig.node, kind, name)
        self.feedback = []

    def connect(self):
        wait(self.rig, self.client.server_is_ready, "the action")
        # The server must find the client too, or its answer is lost.
        self.rig.tick(20)

    def send(self, position, effort=20.0):
        goal = self.kind.Goal()
        if self.kind is GripperCommand:
            goal.command.position, goal.command.max_effort = position, effort
        else:
            goal.command.name, goal.command.velocity = ["finger_joint"], [VELOCITY]
            goal.command.position = [position]
            goal.command.effort = [] if effort is None else [effort]
        return self.client.send_goal_async(goal, self.feedback.append)

    def start(self, position, effort=20.0):
        return outcome(self.rig, self.send(position, effort))


class ActionController:
    """A new goal aborts the one before, and its command stands however it ends."""

    def __init__(self, rig, kind=GripperCommand, name=NAME):
        self.rig, self.kind = rig, kind
        self.commands, self.requests, self.cancelled = [], [], []
        self.rejects = False
        self.active = None
        self.arrived_at = 0.0
        self.endings = {}
        self.server = ActionServer(
            rig.node,
            kind,
            name,
            execute_callback=self.end,
            goal_callback=self.judge,
            handle_accepted_callback=self.accept,
            cancel_callback=self.cancel,
            result_timeout=1,
        )
        self.application = Application(rig, kind, "grip_reflex/gripper_cmd")

    def connect(self):
        self.application.connect()

    def command(self, position, effort=20.0):
        """As the application. It returns once the goal has stalled."""
        goal = self.application.start(position, effort)
        self.stall()
        return outcome(self.rig, goal.get_result_async())

    def judge(self, _):
        self.arrived_at = time.perf_counter()
        return GoalResponse.REJECT if self.rejects else GoalResponse.ACCEPT

    def accept(self, handle):
        self.finish("abort")
        self.active = handle
        command = handle.request.command
        self.requests.append(command)
        if isinstance(command, JointState):
            self.commands.append((command.position[0], next(iter(command.effort), None)))
        else:
            self.commands.append((command.position, command.max_effort))

    def cancel(self, handle):
        self.cancelled.append(handle)
        self.rig.executor.create_task(self.finish, "canceled")
        return CancelResponse.ACCEPT

    def stall(self):
        self.finish("succeed")

    def finish(self, ending):
        if handle := self.active:
            self.active = None
            self.endings[bytes(handle.goal_id.uuid)] = ending
            handle.execute()

    def end(self, handle):
        ending = self.endings.pop(bytes(handle.goal_id.uuid))
        getattr(handle, ending)()
        return self.kind.Result(stalled=ending == "succeed")


class TopicController:
    """A forward controller of the effort."""

    def __init__(self, rig, qos=10):
        self.rig = rig
        self.commands = []
        self.arrived_at = 0.0
        rig.node.create_subscription(Float64MultiArray, COMMANDS, self.receive, 100)
        self.application = rig.node.create_publisher(Float64MultiArray, "grip_reflex/commands", qos)

    def connect(self):
        wait(self.rig, self.application.get_subscription_count, "the relay's topic")
        self.rig.tick(20)

    def receive(self, message):
        self.arrived_at = time.perf_counter()
        self.commands.append(message.data[0])

    def command(self, effort):
        """As the application. It returns once the command has come."""
        count = len(self.commands)
        self.application.publish(Float64MultiArray(data=[effort]))
        wait(self.rig, lambda: effort in self.commands[count:], f"the command {effort}")


class ReflexProcess:
    def __init__(self, rig, process, log):
        self.rig, self.process, self.log = rig, process, log
        self.answers = rig.collect(JointState, "grip_reflex/commanded")

    def settle(self):
        """Waits for it to act on new statuses, for longer than its `response_time`."""
        for _ in range(20):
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
