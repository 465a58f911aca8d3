"""Runs a pick in virtual time: plant, monitor, reflex, controller and application."""

import json
import math
import random
import struct
from collections import deque
from dataclasses import dataclass

from pick_plant import CLOSE_AT, TICK, WIDTH, Plant, during
from reflex_goals import MARK, GoalChannel
from reflex_policy import Reflex
from reflex_settings import read_settings
from reflex_status import Grasp, read_grasp
from reflex_topic import TopicChannel

EXECUTING, SUCCEEDED, CANCELED = 2, 4, 5
TOPIC = {"interface": "forward_command", "controller": "commands", "max_effort": 1000.0}
ACTION = {**TOPIC, "interface": "gripper_command", "closed_position": 10 * WIDTH}
STEPS = {
    "control": "position",
    "joint": "jaw",
    "closed_position": 10 * WIDTH,
    "position_step": 1e-4,
    "max_travel": 0.005,
}


@dataclass
class Sent:
    """A command of the reflex, with what was true when it went."""

    time: float
    command: float
    before: float  # The last command that anybody had sent
    grasp: Grasp
    load: float
    landed_at: float = math.inf


def serialize_goals(goals):
    """As a GoalStatusArray."""
    body = bytearray(struct.pack("<I", len(goals)))
    for goal, status in goals:
        body += goal
        body += bytes(-len(body) % 4 + 8) + bytes([status])
    return b"\0\1\0\0" + body


class Controller:
    """As those of ros2_controllers: a new goal cancels the last, and a command stands for ever."""

    def __init__(self, loop):
        self.loop = loop
        self.inbox = deque()
        self.goals, self.efforts = [], {}
        self.ends_at = math.inf

    def work(self, time):
        pick = self.loop.pick
        if during(pick.controller_restarts, time):
            self.inbox.clear()
            self.goals, self.ends_at = [], math.inf
        elif not during(pick.controller_stalls, time):
            while self.inbox:
                self.inbox.popleft()()
            if time >= self.ends_at:
                self.ends_at = math.inf
                self.goals[-1][1] = SUCCEEDED
                self.publish_goals()

    def apply(self, command, sent=None):
        if sent:
            sent.landed_at = self.loop.time
        if not sent or self.loop.pick.obeys:
            self.loop.plant.command = command

    def accept(self, goal, command, sent=None):
        self.apply(command, sent)
        if self.goals and self.goals[-1][1] == EXECUTING:
            self.goals[-1][1] = CANCELED
        self.goals.append([goal, EXECUTING])
        self.efforts[goal] = abs(command) if self.loop.pick.reports_effort else 0.0
        self.ends_at = self.loop.time + self.loop.pick.goal_time
        self.publish_goals()
        self.loop.tell(lambda: self.loop.channel.on_acceptance(goal, True, self.loop.time))

    def answer(self, goal):
        effort = self.efforts.get(goal, 0.0)
        self.loop.tell(lambda: self.loop.channel.on_result(goal, effort, False, self.loop.time))

    def publish_goals(self, is_history=False):
        goals = serialize_goals(self.goals)
        self.loop.tell(lambda: self.loop.channel.on_goals(goals, is_history, self.loop.time))


class Loop:
    """Without a `monitor`, the application has the gripper to itself."""

    def __init__(self, pick, monitor=None):
        self.pick, self.monitor = pick, monitor
        self.settings = read_settings(pick.reflex)
        self.random = random.Random(pick.seed + 1)
        self.plant, self.controller = Plant(pick), Controller(self)
        self.inbox = deque()
        self.sent, self.warnings, self.squeezes = [], set(), []
        self.time = self.monitor_began = 0.0
        self.last_command = pick.opening_command()
        self.grasp = Grasp()
        self.start_reflex()
        schedule = [
            (0.05, pick.opening_command()),
            (CLOSE_AT, pick.closing_command()),
            (pick.opens_at, pick.opening_command()),
            (pick.closes_again_at, pick.closing_command()),
        ]
        for tick in range(round(pick.duration / TICK)):
            self.time = tick * TICK
            self.controller.work(self.time)
            if self.time >= schedule[0][0]:
                self.command_as_application(schedule.pop(0)[1])
                schedule.append((math.inf, 0.0))
            self.plant.advance(self.time)
            self.squeezes.append(self.plant.squeeze)
            if monitor:
                self.run_reflex(self.run_monitor(tick))

    def start_reflex(self):
        self.reflex = Reflex(self.settings, self.warnings.add)
        self.channel = TopicChannel(self.reflex, self.publish)
        if self.settings.is_action:
            self.channel = GoalChannel(self.reflex, self, self.warnings.add)
        self.is_reflex_down = False

    def tell(self, news):
        """The reflex hears it in the next tick."""
        self.inbox.append((self.time + TICK / 2, news))

    def command_as_application(self, command):
        self.last_command = command
        if self.settings.is_action:
            goal = self.random.randbytes(16)
            self.controller.inbox.append(lambda: self.controller.accept(goal, command))
        else:
            self.controller.inbox.append(lambda: self.controller.apply(command))
            self.tell(lambda: self.channel.on_command(command))

    def run_monitor(self, tick):
        if during(self.pick.monitor_restarts, self.time):
            self.monitor_began = None
            return []
        if tick == 0 or self.monitor_began is None:
            self.monitor_began = self.time
            changes = {"advice.max_force": self.pick.limit} if self.pick.limit else {}
            self.monitor.stdin.write(f"start {json.dumps(changes)}\n")
        self.monitor.stdin.write("".join(self.plant.samples(self.time)) + f"wait {TICK}\n")
        self.monitor.stdin.flush()
        return [
            read_grasp(
                self.monitor_began + status["time"],
                status["state"],
                status["squeeze"],
                status["forces_assumed"],
                dict(status["extras"]),
            )
            for status in json.loads(self.monitor.stdout.readline())
            if self.random.random() >= self.pick.lost_share
        ]

    def run_reflex(self, grasps):
        if during(self.pick.reflex_restarts, self.time):
            self.is_reflex_down = True
            self.inbox.clear()
            return
        if self.is_reflex_down:
            self.start_reflex()
            if self.controller.goals:
                self.controller.publish_goals(is_history=True)
                self.inbox.pop()[1]()
        if during(self.pick.reflex_pauses, self.time):
            return
        self.reflex.on_tick(self.time)
        self.reflex.on_joint(self.plant.output, self.time)
        news = []
        while self.inbox and self.inbox[0][0] <= self.time:
            news.append(self.inbox.popleft()[1])
        for hear in news:
            hear()
        if news and not self.settings.is_action:
            self.channel.poll(self.time)
        for self.grasp in grasps:
            self.reflex.on_status(self.grasp, self.time)
            self.channel.poll(self.time)

    def record(self, command):
        self.sent.append(Sent(self.time, command, self.last_command, self.grasp, self.plant.load))
        self.last_command = command
        return self.sent[-1]

    def publish(self, command):
        sent = self.record(command)
        if self.random.random() >= self.pick.lost_share:
            self.controller.inbox.append(lambda: self.controller.apply(command, sent))

    def ask_result(self, goal):
        self.controller.inbox.append(lambda: self.controller.answer(goal))

    def send_goal(self, goal, command):
        assert goal.startswith(MARK)
        sent = self.record(command)
        self.controller.inbox.append(lambda: self.controller.accept(goal, command, sent))

    def has_warned(self, words):
        return any(words in warning for warning in self.warnings)
