"""The two kinds of simulated gripper: how each turns a command into its fingers' actuators."""

from argparse import ArgumentTypeError
from typing import ClassVar

import mujoco

MAX_SQUEEZE = 70.0  # N, as a Franka Hand holds
FINGERS = ("left", "right")


def newtons(text: str) -> float:
    """Reads a squeeze from the command line."""
    if not 0 < float(text) <= MAX_SQUEEZE:
        raise ArgumentTypeError(f"must be above 0, up to {MAX_SQUEEZE:g}")
    return float(text)


class EffortGripper:
    """Back-drivable fingers that push with the commanded newtons."""

    REFLEX: ClassVar = "reflex.yaml"
    OPENING_FORCE = 6.0  # N

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._data = data

    @staticmethod
    def command_for(squeeze: float) -> float:
        return squeeze

    def control(self, command: float, delivery: float, _interval: float) -> float:
        return min(command, MAX_SQUEEZE) * delivery if command > 0 else -self.OPENING_FORCE

    def joint_position(self) -> float:
        return float(self._data.joint("finger_joint").qpos[0])


class PositionGripper:
    """Self-locking jaws with springy pads. They give way to no command but a full opening."""

    REFLEX: ClassVar = "reflex_position.yaml"
    STIFFNESS = 2e4  # N/m of each finger's travel
    GRASP_STIFFNESS = 1.5e4  # N/m, in series with the contact: measured up to 35 N
    SPEED = 0.05  # m/s of each finger: mid-range for a Robotiq 2F-85
    TOUCH = 0.01  # Metres at which the pads meet the bar

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._data = data
        self._actuators = [model.actuator(finger) for finger in FINGERS]
        self._goal = self._jaw = 0.0
        for actuator in self._actuators:
            actuator.biastype[0] = mujoco.mjtBias.mjBIAS_AFFINE
            model.actuator_forcelimited[actuator.id] = True

    @classmethod
    def command_for(cls, squeeze: float) -> float:
        return cls.TOUCH + squeeze / cls.GRASP_STIFFNESS if squeeze > 0 else 0.0

    def control(self, command: float, delivery: float, interval: float) -> float:
        self._goal = max(self._goal, command) if command > 0 else 0.0
        reach = self.SPEED * interval
        self._jaw += min(max(self._goal - self._jaw, -reach), reach)
        for actuator in self._actuators:
            actuator.gainprm[0] = self.STIFFNESS * delivery
            actuator.biasprm[1] = -self.STIFFNESS * delivery
            actuator.forcerange[:] = (-MAX_SQUEEZE * delivery, MAX_SQUEEZE * delivery)
        return self._jaw

    def joint_position(self) -> float:
        """As the motor's encoder gives it, behind the pad."""
        return float(self._data.act[0])


Gripper = type[EffortGripper] | type[PositionGripper]
GRIPPERS: dict[str, Gripper] = {"effort": EffortGripper, "position": PositionGripper}
