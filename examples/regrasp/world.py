"""The physics: a parallel gripper on a two-axis arm, a bar and a table. No ROS here."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import mujoco
import numpy as np
from numpy.typing import NDArray
from trials import Trial

Array: TypeAlias = NDArray[np.float64]

FINGERS = ("left", "right")
MAX_SQUEEZE = 40.0  # N
OPENING_FORCE = 6.0  # N
PAD_RADIUS = 0.015  # Metres: the pressed disc that gives the torsional friction
ARM_LAG = 0.1  # Seconds, three times over, so that the arm follows a new goal without a jerk
FORCE_NOISE, TORQUE_NOISE = 0.03, 3e-4  # N and N m, standard deviations

DURATION = 7.5  # Seconds of one trial
DISTURBANCE_START, DISTURBANCE_RISE = 2.5, 3.0  # Seconds
ALOFT = 0.01  # Metres above the table. The widest shake comes down to 0.02
MAX_SLIDE, MAX_TURN = 0.01, math.radians(20)  # In the hand; more than this counts as a drop


@dataclass
class Command:
    """Where the arm should go, and how hard to squeeze. No squeeze opens the gripper."""

    x: float = 0.0
    z: float = 0.0
    squeeze: float = 0.0


@dataclass(frozen=True)
class Outcome:
    """What really happened, which neither the monitor nor the behavior can see."""

    held: bool
    mean_squeeze: float  # N, while both fingers touched
    grasps: int


class World:
    """One trial, advanced in steps."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("gripper.xml")))
        self.data = mujoco.MjData(self.model)
        self._bar = self.model.body("bar")
        self._bar.mass[0] = trial.mass
        self._bar.ipos[0] = trial.com_offset
        self.model.pair_friction[:, :3] = (trial.mu, trial.mu, 2 / 3 * trial.mu * PAD_RADIUS)
        mujoco.mj_setConst(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)
        self._noise = np.random.default_rng(abs(trial.seed))
        self._arm = np.zeros((3, 2))
        self._squeezes: list[float] = []
        self._grasps = 0
        self._closing = False
        self._bar_when_grasped = self._bar_in_hand()

    @property
    def finished(self) -> bool:
        return bool(self.data.time >= DURATION)

    def advance(self, command: Command, seconds: float) -> None:
        """Runs the physics under one command."""
        self._note_grasp(command)
        step = self.model.opt.timestep
        for _ in range(round(seconds / step)):
            self._arm[0] += step / ARM_LAG * ((command.x, command.z) - self._arm[0])
            self._arm[1:] += step / ARM_LAG * (self._arm[:-1] - self._arm[1:])
            self._actuate(command)
            mujoco.mj_step(self.model, self.data)
        left, right = self.data.sensordata[[2, 8]]
        if min(left, right) > 0.5:
            self._squeezes.append((left + right) / 2)

    def wrenches(self) -> Array:
        """A row for each finger: the force and torque on its sensor, in the sensor's frame."""
        noise = self._noise.normal(size=(2, 6)) * np.repeat((FORCE_NOISE, TORQUE_NOISE), 3)
        return np.asarray(noise - self.data.sensordata.reshape(2, 6))

    def palm_position(self) -> Array:
        """In the world. The palm never turns."""
        return np.array(self.data.body("palm").xpos)

    def sensor_pose(self, finger: str) -> tuple[Array, Array]:
        """The position and the quaternion (w, x, y, z) in the palm's frame."""
        position = self.data.site(finger).xpos - self.palm_position()
        return position, np.array(self.model.site(finger).quat)

    def finger_position(self) -> float:
        return float(self.data.joint("finger_joint").qpos[0])

    def outcome(self) -> Outcome:
        """Held: still in the air, and where it was in the hand when last grasped."""
        slide = np.linalg.norm(self._bar_in_hand() - self._bar_when_grasped)
        bar = self.data.body("bar")
        turn = 2 * math.acos(min(1.0, abs(bar.xquat[0])))
        held = bar.xpos[2] > self._bar.pos[2] + ALOFT and slide < MAX_SLIDE and turn < MAX_TURN
        return Outcome(bool(held), float(np.mean(self._squeezes or [0.0])), self._grasps)

    def _actuate(self, command: Command) -> None:
        trial, time = self.trial, self.data.time
        progress = min(max((time - DISTURBANCE_START) / DISTURBANCE_RISE, 0.0), 1.0)
        self._bar.mass[0] = trial.mass * (1 + progress * (trial.final_weight - 1))
        rate = 2 * math.pi * trial.shake_frequency
        shake = progress * trial.shake_acceleration / rate**2 * math.sin(rate * time)
        delivered = min(command.squeeze, MAX_SQUEEZE) * (1 + progress * (trial.final_grip - 1))
        finger = delivered if command.squeeze > 0 else -OPENING_FORCE
        x, z = self._arm[-1]
        self.data.ctrl[:] = (x, z + shake, finger, finger)

    def _note_grasp(self, command: Command) -> None:
        if command.squeeze > 0 and not self._closing:
            self._grasps += 1
            self._bar_when_grasped = self._bar_in_hand()
        self._closing = command.squeeze > 0

    def _bar_in_hand(self) -> Array:
        """The point between the fingertips, in the bar's frame."""
        between = np.mean([self.data.site(finger).xpos for finger in FINGERS], axis=0)
        bar = self.data.body("bar")
        return np.asarray((between - bar.xpos) @ bar.xmat.reshape(3, 3))
