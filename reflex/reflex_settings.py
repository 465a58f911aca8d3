"""The reflex's parameters. docs/regrasp.md explains each."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields

ACTIONS = ("gripper_command", "parallel_gripper_command")
INTERFACES = (*ACTIONS, "forward_command", "none")
CHOICES = {
    "interface": INTERFACES,
    "control": ("effort", "position"),
    "loosen": ("never", "to_application", "to_load"),
}
SIGNED = ("closed_position", "effort_per_newton", "position_step")


class SettingsError(ValueError):
    """Names the parameter, and what is wrong with it."""


@dataclass(frozen=True)
class Settings:
    interface: str = ""
    controller: str = ""
    control: str = "effort"
    loosen: str = "to_application"
    self_locking: bool = False
    joint: str = ""
    joint_states: str = "joint_states"
    closed_position: float = 0.0
    max_effort: float = 0.0
    effort_per_newton: float = 1.0
    application_effort: float = 0.0
    position_step: float = 0.0
    max_travel: float = 0.0
    max_rate: float = 50.0
    response_time: float = 0.2
    resume_time: float = 1.0
    monitor: str = "grasp_monitor"
    moveit_stop_topic: str = ""

    @property
    def is_action(self) -> bool:
        return self.interface in ACTIONS

    @property
    def may_loosen(self) -> bool:
        return self.loosen != "never" and not self.self_locking

    @property
    def closing_sign(self) -> float:
        closing = self.position_step if self.control == "position" else self.effort_per_newton
        return math.copysign(1.0, closing)


def read_settings(given: Mapping[str, object]) -> Settings:
    settings = Settings()
    names = [field.name for field in fields(Settings)]
    for name, value in given.items():
        if name not in names:
            raise SettingsError(f"{name} is no parameter. There are: {', '.join(names)}")
        read = {str: _text, bool: _flag, float: _number}[type(getattr(settings, name))]
        vars(settings)[name] = read(name, value)

    for name, choices in CHOICES.items():
        if getattr(settings, name) not in choices:
            raise SettingsError(f"{name} must be one of {', '.join(choices)}")
    for name in _required(settings):
        if given.get(name, "") == "":
            setup = f"the interface {settings.interface} and control: {settings.control}"
            raise SettingsError(f"{name} is required with {setup}")
    for name in ("effort_per_newton", "position_step"):
        if given.get(name) == 0:
            raise SettingsError(f"{name} must not be 0")
    if settings.control == "position" and settings.loosen == "to_load":
        raise SettingsError("loosen: to_load needs control: effort, since it would open the jaws")
    if settings.control == "effort" and ("position_step" in given or "max_travel" in given):
        raise SettingsError("position_step and max_travel need control: position")
    return settings


def _required(settings: Settings) -> list[str]:
    if settings.interface == "none":
        return ["moveit_stop_topic"]
    required = ["controller"]
    if settings.is_action or settings.control == "effort":
        required.append("max_effort")
    if settings.is_action or settings.control == "position":
        required.append("closed_position")
    if settings.control == "position":
        required += ["joint", "position_step", "max_travel"]
    return required


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise SettingsError(f"{name} must be true or false, not {value!r}")
    return value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise SettingsError(f"{name} must be text, not {value!r}")
    return value


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise SettingsError(f"{name} must be a number, not {value!r}")
    if value <= 0 and name not in SIGNED:
        raise SettingsError(f"{name} must be above 0, not {value}")
    return float(value)
