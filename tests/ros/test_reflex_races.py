"""Openings that race a tightening, and the relay's delay. REFLEX_TRIES sets how many of each."""

import os
import random
import statistics
import time

import pytest
from action_msgs.msg import GoalStatus
from control_msgs.action import GripperCommand
from controllers import (
    CLOSED,
    COMMANDS,
    NAME,
    OPEN,
    ActionController,
    Application,
    TopicController,
    outcome,
    running,
    wait,
)
from diagnostic_msgs.msg import KeyValue
from grasp_monitor.msg import GraspStatus
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from std_msgs.msg import Float64MultiArray

TRIES = int(os.environ.get("REFLEX_TRIES", 25))
GRIP, MOST = 10.0, 1e6
EFFORT = {"control": "effort", "max_effort": MOST}
ACTION = {**EFFORT, "interface": "gripper_command", "controller": NAME, "closed_position": CLOSED}
TOPIC = {**EFFORT, "interface": "forward_command", "controller": COMMANDS}


class InsistentMonitor:
    """Asks for more with every status, on a fast clock of its own, and never notices an opening."""

    PERIOD = 0.025

    def __init__(self, rig):
        self.rig = rig
        self.publisher = rig.node.create_publisher(GraspStatus, "grasp_monitor/status", 1)
        self.time = self.squeeze = 0.0

    def publish(self, wanted, change):
        self.time += self.PERIOD
        extras = {"": wanted, "_wanted": wanted, "_limit": MOST, "_change": change}
        status = GraspStatus(state=GraspStatus.STABLE, squeeze=self.squeeze)
        status.header.stamp = Time(seconds=self.time).to_msg()
        status.extras = [KeyValue(key=f"grip_force{k}", value=str(v)) for k, v in extras.items()]
        self.publisher.publish(status)
        self.rig.spin(random.uniform(0, 0.002))

    def rest(self):
        self.squeeze = GRIP
        for _ in range(12):
            self.publish(0.0, "none")

    def insist(self, count=1):
        for _ in range(count):
            self.squeeze = min(1.05 * self.squeeze, MOST / 2)
            self.publish(1.2 * self.squeeze, "tighten")

    def tighten(self, controller):
        """Returns in the middle of a tightening."""
        count = len(controller.commands)

        def has_begun():
            self.rest()
            self.insist(random.randint(4, 8))
            return len(controller.commands) > count

        wait(self.rig, has_begun, "a tightening")


def test_openings_on_an_action_stand_and_succeed(rig):
    controller, monitor = ActionController(rig), InsistentMonitor(rig)
    with running(rig, ACTION) as reflex:
        controller.connect()
        reflex.says("ready")
        for _ in range(TRIES):
            controller.application.start(CLOSED, GRIP)
            monitor.tighten(controller)
            opening = controller.application.send(OPEN, GRIP)
            monitor.insist(8)
            result = outcome(rig, opening).get_result_async()
            monitor.insist(4)
            controller.stall()
            assert outcome(rig, result).status == GoalStatus.STATUS_SUCCEEDED
            assert controller.commands[-1] == (OPEN, GRIP)


@pytest.mark.parametrize("qos", [10, qos_profile_sensor_data], ids=["reliable", "best effort"])
def test_openings_on_a_topic_stand_and_come_once(rig, qos):
    controller, monitor = TopicController(rig, qos), InsistentMonitor(rig)
    with running(rig, TOPIC) as reflex:
        controller.connect()
        reflex.says("ready")
        for count in range(1, TRIES + 1):
            controller.command(GRIP)
            monitor.tighten(controller)
            controller.command(-GRIP)
            monitor.insist(12)
            assert controller.commands[-1] == -GRIP and controller.commands.count(-GRIP) == count


def compare(rig, controller, senders):
    """The delay is from the application's call until the controller has the command."""
    delays = {route: [] for route in senders}
    for _ in range(TRIES):
        for route, send in senders.items():
            sent_at = time.perf_counter()
            send()
            wait(rig, lambda sent_at=sent_at: controller.arrived_at > sent_at, "the command")
            delays[route].append(1e3 * (controller.arrived_at - sent_at))
            rig.spin(0.01)
    for route, times in delays.items():
        median, high = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"{route}: median {median:.2f} ms, 99% {high:.2f} ms, worst {max(times):.2f} ms")
    # A relay that waited for its idle spin of 20 ms would add half of that.
    assert statistics.median(delays["relayed"]) < statistics.median(delays["direct"]) + 8


def test_the_delay_of_a_goal(rig):
    controller = ActionController(rig)
    direct = Application(rig, GripperCommand, NAME)
    with running(rig, ACTION):
        controller.connect()
        senders = {
            "direct": lambda: direct.send(OPEN),
            "relayed": lambda: controller.application.send(OPEN),
        }
        compare(rig, controller, senders)


def test_the_delay_of_a_message(rig):
    controller, message = TopicController(rig), Float64MultiArray(data=[-GRIP])
    direct = rig.node.create_publisher(Float64MultiArray, COMMANDS, 10)
    with running(rig, TOPIC):
        controller.connect()
        senders = {
            "direct": lambda: direct.publish(message),
            "relayed": lambda: controller.application.publish(message),
        }
        compare(rig, controller, senders)
