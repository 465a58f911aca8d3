"""The controllers that the reflex can command, and how it hears the application do so."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

from action_msgs.msg import GoalStatusArray
from rclpy.client import Client
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from rclpy.subscription import Subscription
from rclpy.task import Future
from reflex_controllers import ControllerCheck
from reflex_goals import MARK, GoalChannel
from reflex_policy import Reflex
from reflex_settings import Settings, SettingsError
from reflex_topic import TopicChannel
from std_msgs.msg import Float64MultiArray, MultiArrayDimension
from unique_identifier_msgs.msg import UUID


def waiting(subscription: Subscription) -> Iterator[Any]:
    """What has already come, which the executor might hand over only after a command."""
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
            yield taken[0]


class ActionGripper:
    """Calls the action's services itself: rclpy's client walks through every past goal."""

    def __init__(
        self, node: Node, settings: Settings, reflex: Reflex, warn: Callable[[str], None]
    ) -> None:
        self._node = node
        self._settings = settings
        self._action = _action_type(settings.interface)
        self.check = ControllerCheck(node, settings)
        self._channel = GoalChannel(
            reflex, self, lambda text: warn(f"{settings.controller} {text}")
        )
        name = f"{node.resolve_topic_name(settings.controller)}/_action"
        self._goals = node.create_client(self._action.Impl.SendGoalService, f"{name}/send_goal")
        self._results = node.create_client(self._action.Impl.GetResultService, f"{name}/get_result")
        self._statuses = node.create_subscription(
            GoalStatusArray,
            f"{name}/status",
            self._on_goals,
            qos_profile_action_status_default,
            raw=True,
        )
        self._pending: tuple[Client, Future] | None = None

    def is_present(self) -> bool:
        is_served = self._goals.service_is_ready() and self._results.service_is_ready()
        return is_served and self._node.count_publishers(self._statuses.topic_name) > 0

    def act(self) -> None:
        if self.check.has_passed:
            self._channel.poll(time.monotonic())

    def _on_goals(self, statuses: bytes) -> None:
        self._channel.on_goals(statuses, not self.check.has_passed, time.monotonic())

    def ask_result(self, goal: bytes) -> None:
        def on_result(response: Any) -> None:  # noqa: ANN401
            for statuses in waiting(self._statuses):
                self._on_goals(statuses)
            result = response.result
            # The parallel controller gives no effort, and jaws that arrived were still moving.
            effort = abs(getattr(result, "effort", 0.0))
            if not math.isfinite(effort) or (result.reached_goal and not result.stalled):
                effort = 0.0
            self._channel.on_result(goal, effort, result.stalled, time.monotonic())

        self._call(self._results, on_result, goal_id=UUID(uuid=list(goal)))

    def send_goal(self, goal: bytes, command: float) -> None:
        def on_acceptance(response: Any) -> None:  # noqa: ANN401
            self._channel.on_acceptance(goal, response.accepted, time.monotonic())

        self._call(
            self._goals, on_acceptance, goal_id=UUID(uuid=list(goal)), goal=self._goal(command)
        )

    def _call(self, client: Client, then: Callable[[Any], None], **fields: object) -> None:
        if self._pending is not None and not self._pending[1].done():
            self._pending[0].remove_pending_request(self._pending[1])
        answer = client.call_async(client.srv_type.Request(**fields))
        answer.add_done_callback(lambda done: then(done.result()))
        self._pending = (client, answer)

    def _goal(self, command: float) -> object:
        settings = self._settings
        position, effort = settings.closed_position, command
        if settings.control == "position":
            position, effort = settings.closing_sign * command, settings.max_effort
        goal = self._action.Goal()
        if settings.interface == "gripper_command":
            goal.command.position = position
            goal.command.max_effort = effort
        else:
            goal.command.name = [settings.joint] if settings.joint else []
            goal.command.position = [position]
            goal.command.effort = [effort]
        return goal


class TopicGripper:
    """A forward command controller of one joint."""

    def __init__(self, node: Node, settings: Settings, reflex: Reflex) -> None:
        self._sign = settings.closing_sign
        self.check = ControllerCheck(node, settings)
        self._channel = TopicChannel(reflex, self._publish)
        self._publisher = node.create_publisher(Float64MultiArray, settings.controller, 1)
        self._commands = node.create_subscription(
            Float64MultiArray, settings.controller, self._on_command, 10
        )

    def is_present(self) -> bool:
        """One of the subscriptions is ours."""
        return self._publisher.get_subscription_count() > 1

    def act(self) -> None:
        for message in waiting(self._commands):
            self._hear(message)
        if self.check.has_passed:
            self._channel.poll(time.monotonic())

    def _publish(self, command: float) -> None:
        message = Float64MultiArray(data=[self._sign * command])
        message.layout.dim = [MultiArrayDimension(label=MARK.decode(), size=1, stride=1)]
        self._publisher.publish(message)

    def _on_command(self, message: Float64MultiArray) -> None:
        if self._hear(message):
            self.act()

    def _hear(self, message: Float64MultiArray) -> bool:
        is_ours = any(dimension.label == MARK.decode() for dimension in message.layout.dim)
        # The controller drops the others too.
        if is_ours or len(message.data) != 1 or not math.isfinite(message.data[0]):
            return False
        self._channel.on_command(self._sign * message.data[0])
        return True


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
