"""The controllers that the reflex can command, and how it sees the application do so."""

import math
import os
import time
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from rclpy.task import Future
from reflex_policy import Reflex
from reflex_settings import Settings, SettingsError
from std_msgs.msg import Float64MultiArray, MultiArrayDimension
from unique_identifier_msgs.msg import UUID

MARK = "gripflex"  # Begins our goals' ids and labels our messages, to tell them from others'
UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
ANSWER_TIME = 1.0  # Seconds of wall time that a server has to accept a goal
CROSSING_TIME = 0.5  # Seconds of wall time in which two commands may pass each other
LOG_PERIOD = 5.0  # Seconds between repeats of a complaint


class ActionGripper:
    """Never cancels a goal: the controllers then hold their position with another effort.

    Nor does it read results, since a stall on the object is an abort without `allow_stalling`.
    """

    def __init__(self, node: Node, settings: Settings, reflex: Reflex) -> None:
        self._settings = settings
        self._reflex = reflex
        self._log = node.get_logger()
        self._action = _action_type(settings.interface)
        self._client = ActionClient(node, self._action, settings.controller)
        self._unanswered_since: float | None = None
        self._others: set[bytes] = set()
        self._running: bytes | None = None
        topic = f"{settings.controller}/_action/status"
        node.create_subscription(
            GoalStatusArray, topic, self._on_goals, qos_profile_action_status_default
        )
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        node.create_timer(ANSWER_TIME / 4, self._check_answer, clock=steady)

    def is_present(self) -> bool:
        return self._client.server_is_ready()

    def send(self, effort: float) -> bool:
        """One goal at a time, so that none is left in a queue when the application opens."""
        if self._unanswered_since is not None:
            return False
        self._unanswered_since = time.monotonic()
        identity = UUID(uuid=list(MARK.encode() + os.urandom(8)))
        answer = self._client.send_goal_async(self._goal(effort), goal_uuid=identity)
        answer.add_done_callback(self._on_answer)
        return True

    def _check_answer(self) -> None:
        since = self._unanswered_since
        if since is not None and time.monotonic() > since + ANSWER_TIME:
            self._on_failure("does not answer")

    def _on_failure(self, problem: str) -> None:
        self._unanswered_since = None
        self._reflex.on_refused()
        self._log.error(f"{self._settings.controller} {problem}", throttle_duration_sec=LOG_PERIOD)

    def _goal(self, effort: float) -> Any:  # noqa: ANN401
        goal = self._action.Goal()
        if self._settings.interface == "gripper_command":
            goal.command.position = self._settings.closed_position
            goal.command.max_effort = effort
        else:
            goal.command.name = [self._settings.joint] if self._settings.joint else []
            goal.command.position = [self._settings.closed_position]
            goal.command.effort = [effort]
        return goal

    def _on_answer(self, answer: Future) -> None:
        self._unanswered_since = None
        if not answer.result().accepted:
            self._on_failure("rejected a goal")

    def _on_goals(self, message: GoalStatusArray) -> None:
        goals = {bytes(goal.goal_info.goal_id.uuid): goal.status for goal in message.status_list}
        others = {identity for identity in goals if not identity.startswith(MARK.encode())}
        new = others - self._others
        self._others = others
        if new:
            self._running = max(new, key=lambda identity: goals[identity] in UNDER_WAY)
            self._reflex.on_application_command(closes=None)
        if self._running is not None and goals.get(self._running) not in UNDER_WAY:
            self._running = None
            self._reflex.on_application_done()


class TopicGripper:
    """A forward command controller of one effort interface, on which the last message stands."""

    def __init__(self, node: Node, settings: Settings, reflex: Reflex) -> None:
        self._reflex = reflex
        self._sign = math.copysign(1.0, settings.effort_per_newton)
        self._sent_at = -math.inf
        self._publisher = node.create_publisher(Float64MultiArray, settings.controller, 1)
        node.create_subscription(Float64MultiArray, settings.controller, self._on_command, 10)

    def is_present(self) -> bool:
        """One of the subscriptions is ours."""
        return self._publisher.get_subscription_count() > 1

    def send(self, effort: float) -> bool:
        self._sent_at = time.monotonic()
        self._publish(self._sign * effort)
        return True

    def _publish(self, value: float) -> None:
        message = Float64MultiArray(data=[value])
        message.layout.dim = [MultiArrayDimension(label=MARK, size=1, stride=1)]
        self._publisher.publish(message)

    def _on_command(self, message: Float64MultiArray) -> None:
        is_ours = any(dimension.label == MARK for dimension in message.layout.dim)
        # The controller drops the others too.
        if is_ours or len(message.data) != 1 or not math.isfinite(message.data[0]):
            return
        closes = self._sign * message.data[0] > 0
        self._reflex.on_application_command(closes)
        if closes:
            self._reflex.on_application_done()
        elif time.monotonic() < self._sent_at + CROSSING_TIME:
            # Our last command may have arrived after this one, and undone it.
            self._sent_at = -math.inf
            self._publish(message.data[0])


def _action_type(interface: str) -> Any:  # noqa: ANN401
    """Imported late, since an older control_msgs lacks one of the two."""
    try:
        if interface == "gripper_command":
            from control_msgs.action import GripperCommand

            return GripperCommand
        from control_msgs.action import ParallelGripperCommand

        return ParallelGripperCommand
    except ImportError as error:
        raise SettingsError(f"the interface {interface} needs control_msgs: {error}") from error
