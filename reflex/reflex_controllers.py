"""Learns what kind of controller is there, and refuses one that the reflex would misuse."""

import re
from collections.abc import Mapping

from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from rclpy.task import Future
from reflex_settings import Settings, SettingsError

DISCOVERY_TIME = 1.0  # Seconds in which a node's other endpoints are found, once one has been
ANSWER_TIME = 1.0  # Seconds until a request is sent again
# Of ros2_controllers' gripper and forward controllers, and of franka_gripper.
TELLING = r"interface_name|joints|max_effort_interface|goal_tolerance|gains\..*|default_grasp_eps.*"
FRANKA_ACTION = r".*(franka|panda|fr3)_gripper/gripper_action"
FRANKA = (
    "is a Franka Hand's, which lets go when a grasp to a new width fails. "
    "Use interface: none, and regrasp with the force that the monitor advises"
)


def obeys(settings: Settings, kind: str, parameters: Mapping[str, object]) -> str | None:
    """What the controller makes the gripper follow, if its type or its parameters tell."""
    if settings.interface == "parallel_gripper_command":
        if parameters.get("max_effort_interface") == "":
            return "position"
        return None
    if named := re.match(r"(position|effort|velocity)_controllers/", kind):
        return named[1]
    if settings.interface == "forward_command":
        return str(parameters.get("interface_name", "")) or None
    # Only the effort flavour of GripperActionController declares gains.
    if any(name.startswith("gains.") for name in parameters):
        return "effort"
    return "position" if "goal_tolerance" in parameters else None


def objection(settings: Settings, kind: str, parameters: Mapping[str, object]) -> str | None:
    """`kind` is the type that the controller manager gives, or empty."""
    if any(name.startswith("default_grasp_epsilon") for name in parameters):
        return FRANKA
    joints = parameters.get("joints")
    if isinstance(joints, list) and len(joints) > 1:
        return f"commands {len(joints)} joints. Give the gripper's joint a controller of its own"
    obeyed = obeys(settings, kind, parameters)
    if obeyed == "position" and settings.control == "effort":
        return (
            "obeys a position and ignores an effort, so a command would move the jaws at full "
            "force. Use control: position, or a controller with an effort interface"
        )
    if obeyed == "effort" and settings.control == "position":
        return "obeys an effort. Use control: effort"
    if obeyed in ("velocity", "acceleration"):
        return f"commands the {obeyed}. Use a controller of the position or of the effort"
    tolerance = parameters.get("goal_tolerance")
    is_loose = isinstance(tolerance, float) and tolerance > abs(settings.position_step)
    if settings.control == "position" and is_loose and not settings.self_locking:
        return (
            f"has a goal_tolerance of {tolerance}, so a step from the joint's position may loosen "
            "the grip. Make it no more than position_step, or set self_locking if the jaws lock"
        )
    return None


class RemoteParameters:
    """Lists another node's parameters first, since rclcpp gives none if one is not declared."""

    def __init__(self, node: Node, remote: str, wanted: str) -> None:
        self._wanted = wanted
        self._list = node.create_client(ListParameters, f"{remote}/list_parameters")
        self._get = node.create_client(GetParameters, f"{remote}/get_parameters")
        self._asked_at = -ANSWER_TIME
        self.values: dict[str, object] | None = None

    def is_pending(self, now: float) -> bool:
        """Asks, if there is anybody to ask."""
        if self.values is not None or not self._list.service_is_ready():
            return False
        if now >= self._asked_at + ANSWER_TIME and self._get.service_is_ready():
            self._asked_at = now
            self._list.call_async(ListParameters.Request()).add_done_callback(self._on_names)
        return True

    def _on_names(self, listed: Future) -> None:
        names = [name for name in listed.result().result.names if re.fullmatch(self._wanted, name)]

        def on_values(answer: Future) -> None:
            values = map(parameter_value_to_python, answer.result().values)
            self.values = dict(zip(names, values, strict=False))

        self._get.call_async(GetParameters.Request(names=names)).add_done_callback(on_values)


class ControllerCheck:
    """Checks anew whenever the controller appears, since another may have taken its name."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._node = node
        self._settings = settings
        self._name = node.resolve_topic_name(settings.controller)
        if re.fullmatch(FRANKA_ACTION, self._name):
            raise SettingsError(f"{self._name} {FRANKA}")
        self._owner = self._name.rpartition("/")[0]
        namespace, _, controller = self._owner.rpartition("/")
        self._own = RemoteParameters(node, self._owner, TELLING)
        self._manager = RemoteParameters(
            node, f"{namespace}/controller_manager", re.escape(f"{controller}.type")
        )
        self._found_at: float | None = None
        self.has_passed = False

    def update(self, is_present: bool, now: float) -> None:
        """Raises `SettingsError` for a controller that must not be commanded."""
        if not is_present:
            self.has_passed = False
            self._found_at = self._own.values = self._manager.values = None
            return
        if self.has_passed:
            return
        if self._found_at is None:
            self._found_at = now
        pending = [remote.is_pending(now) for remote in (self._own, self._manager)]
        if any(pending) or now < self._found_at + DISCOVERY_TIME:
            return
        kind = str(next(iter((self._manager.values or {}).values()), ""))
        parameters = self._own.values or {}
        problem = FRANKA if self._is_franka() else objection(self._settings, kind, parameters)
        if problem:
            raise SettingsError(f"{self._name} {problem}")
        self.has_passed = True
        obeyed = obeys(self._settings, kind, parameters)
        found = f"obeys the {obeyed}" if obeyed else "does not say what it obeys"
        self._node.get_logger().info(f"ready: {self._name} {found}")

    def _is_franka(self) -> bool:
        services = dict(self._node.get_service_names_and_types())
        return all(f"{self._owner}/{a}/_action/send_goal" in services for a in ("grasp", "move"))
