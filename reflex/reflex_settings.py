"""The reflex's parameters. docs/regrasp.md explains each."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields

ACTIONS = ("gripper_command", "parallel_gripper_command")
INTERFACES = (*ACTIONS, "forward_command", "none")
SIGNED = ("closed_position", "effort_per_newton")


class SettingsError(ValueError):
    """Names the parameter, and what is wrong with it."""


@dataclass(frozen=True)
class Settings:
    interface: str = ""
    controller: str = ""
    joint: str = ""
    closed_position: float = 0.0
    max_effort: float = 0.0
    effort_per_newton: float = 1.0
    max_rate: float = 50.0
    response_time: float = 0.2
    resume_time: float = 1.0
    monitor: str = "grasp_monitor"
    moveit_stop_topic: str = ""


def read_settings(given: Mapping[str, object]) -> Settings:
    settings = Settings()
    names = [field.name for field in fields(Settings)]
    for name, value in given.items():
        if name not in names:
            raise SettingsError(f"{name} is no parameter. There are: {', '.join(names)}")
        is_text = isinstance(getattr(settings, name), str)
        vars(settings)[name] = _text(name, value) if is_text else _number(name, value)

    if settings.interface not in INTERFACES:
        raise SettingsError(f"interface must be one of {', '.join(INTERFACES)}")
    required = ["moveit_stop_topic"]
    if settings.interface != "none":
        required = ["controller", "max_effort"]
    if settings.interface in ACTIONS:
        required.append("closed_position")
    for name in required:
        if given.get(name, "") == "":
            raise SettingsError(f"{name} is required with the interface {settings.interface}")
    if settings.effort_per_newton == 0:
        raise SettingsError("effort_per_newton must not be 0")
    return settings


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
