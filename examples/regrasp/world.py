"""The physics: a parallel gripper on a two-axis arm, a bar and a table. No ROS here."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import mujoco
import numpy as np
from grippers import FINGERS, Gripper
from numpy.typing import NDArray
from trials import Trial

Array: TypeAlias = NDArray[np.float64]

PAD_RADIUS = 0.015  # Metres: the pressed disc that gives the torsional friction
ARM_LAG = 0.1  # Seconds, three times over, so that the arm follows a new goal without a jerk
LIGHT_FRICTION, LIGHT_SQUEEZE = 0.27, 5.0  # Friction is this much higher well under these newtons
STEP = 0.005  # Seconds between commands, and between the fingertips' samples

# The application's schedule, in seconds: it waits, closes and lifts.
WAIT_TIME, GRIP_TIME, LIFT_HEIGHT = 0.3, 0.8, 0.12
DURATION = 5.0
DISTURBANCE_START, DISTURBANCE_RISE = 2.2, 2.0
TUG_START, TUG_RISE, TUG_TIME = 4.0, 0.02, 0.3
ALOFT = 0.01  # Metres above the table. The widest shake comes down to 0.02
MAX_SLIDE, MAX_TURN = 0.01, math.radians(20)  # In the hand; more than this counts as a drop


@dataclass
class Command:
    """Where the arm should go, and the gripper's effort or position. A grip of 0 opens."""

    x: float = 0.0
    z: float = 0.0
    grip: float = 0.0
    speed: float = 1.0  # The share of the arm's full speed


@dataclass(frozen=True)
class Outcome:
    """What really happened, which neither the monitor nor the behavior can see."""

    held: bool
    mean_squeeze: float  # N, from the lift on, while the bar was in place
    peak_squeeze: float
    grasps: int


class World:
    """One trial, advanced in steps. Its `duration` begins anew when the bar is put down."""

    def __init__(self, trial: Trial, gripper: Gripper, duration: float = DURATION) -> None:
        self.trial = trial
        self.duration = duration
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("gripper.xml")))
        self.data = mujoco.MjData(self.model)
        self.gripper = gripper(self.model, self.data)
        self._bar = self.model.body("bar")
        self._bar.mass[0] = trial.mass
        self._bar.ipos[0] = trial.com_offset
        self._friction = trial.mu * np.array([1, 1, 2 / 3 * PAD_RADIUS])
        mujoco.mj_setConst(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)
        self._sites = [self.data.site(finger).xpos for finger in FINGERS]
        self._pose = self.data.body("bar")
        self._arm = np.tile((0.0, 0.0, 1.0), (3, 1))  # x, z and speed, through each lag
        self._squeezes: list[float] = []
        self._grasps = 0
        self._closing = False
        self._is_lifting = False
        self._put_down_at = 0.0
        self._bar_when_grasped = self._bar_in_hand()
        self.is_in_place = True

    @property
    def time(self) -> float:
        return float(self.data.time)

    @property
    def finished(self) -> bool:
        return self.time >= self._put_down_at + self.duration

    def advance(self, command: Command) -> None:
        """Runs the physics for one `STEP`."""
        self._note_grasp(command)
        self._note_lift(command)
        self._arm[0] += STEP / ARM_LAG * ((command.x, command.z, command.speed) - self._arm[0])
        self._arm[1:] += STEP / ARM_LAG * (self._arm[:-1] - self._arm[1:])
        self._actuate(command)
        mujoco.mj_step(self.model, self.data, round(STEP / self.model.opt.timestep))
        slide = math.dist(self._bar_in_hand(), self._bar_when_grasped)
        turn = 2 * math.acos(min(1.0, abs(self._pose.xquat[0])))
        if command.z > 0:
            self.is_in_place &= slide < MAX_SLIDE and turn < MAX_TURN
            if self.is_in_place:
                self._squeezes.append(self.squeeze())

    def wrenches(self) -> Array:
        """A row for each finger: the force and torque on its sensor, in the sensor's frame."""
        return np.asarray(-self.data.sensordata.reshape(2, 6))

    def least_squeeze(self, time: float) -> float:
        """What only just holds the bar at this time, by Coulomb's law and the trial's secrets."""
        trial, progress = self.trial, _progress(time)
        load = self._mass(progress) * (9.81 + progress * trial.shake_acceleration) + self._tug(time)
        twist = trial.com_offset / (2 / 3 * PAD_RADIUS)
        return load * math.hypot(1, twist) / (2 * trial.mu) / self._delivery(progress)

    def palm_position(self) -> Array:
        """In the world. The palm never turns."""
        return np.array(self.data.body("palm").xpos)

    def sensor_pose(self, finger: str) -> tuple[Array, Array]:
        """The position and the quaternion (w, x, y, z) in the palm's frame."""
        position = self.data.site(finger).xpos - self.palm_position()
        return position, np.array(self.model.site(finger).quat)

    def outcome(self) -> Outcome:
        """Held: still in the air, and where it was in the hand when last grasped."""
        held = self.is_in_place and self._pose.xpos[2] > self._bar.pos[2] + ALOFT
        squeezes = self._squeezes or [0.0]
        return Outcome(bool(held), float(np.mean(squeezes)), max(squeezes), self._grasps)

    def squeeze(self) -> float:
        return float(self.data.sensordata[2] + self.data.sensordata[8]) / 2

    def _mass(self, progress: float) -> float:
        return self.trial.mass * (progress + (1 - progress) * self.trial.first_weight)

    def _delivery(self, progress: float) -> float:
        return 1 + progress * (self.trial.final_grip - 1)

    def _tug(self, time: float) -> float:
        since = time - TUG_START
        return self.trial.tug * min(since / TUG_RISE, 1.0) if 0 < since < TUG_TIME else 0.0

    def _actuate(self, command: Command) -> None:
        trial, time = self.trial, self.time
        progress = _progress(time)
        self._bar.mass[0] = self._mass(progress)
        self.data.xfrc_applied[self._bar.id, 2] = -self._tug(time)
        lightness = math.exp(-max(self.squeeze(), 0.0) / LIGHT_SQUEEZE)
        self.model.pair_friction[:, :3] = self._friction * (1 + LIGHT_FRICTION * lightness)
        rate = 2 * math.pi * trial.shake_frequency
        x, z, speed = self._arm[-1]
        # The shake comes of carrying, so it ends as the arm comes down or slows.
        acceleration = progress * trial.shake_acceleration * speed**2 * z / LIFT_HEIGHT
        shake = acceleration / rate**2 * math.sin(rate * time)
        finger = self.gripper.control(command.grip, self._delivery(progress), STEP)
        self.data.ctrl[:] = (x, z + shake, finger, finger)

    def _note_grasp(self, command: Command) -> None:
        if command.grip > 0 and not self._closing:
            self._grasps += 1
            self._bar_when_grasped = self._bar_in_hand()
            self.is_in_place = True
        self._closing = command.grip > 0

    def _note_lift(self, command: Command) -> None:
        if self._is_lifting and command.z == 0:
            self._put_down_at = self.time
        self._is_lifting = command.z > 0

    def _bar_in_hand(self) -> Array:
        """The point between the fingertips, in the bar's frame."""
        between = (self._sites[0] + self._sites[1]) / 2
        return np.asarray((between - self._pose.xpos) @ self._pose.xmat.reshape(3, 3))


def _progress(time: float) -> float:
    return min(max((time - DISTURBANCE_START) / DISTURBANCE_RISE, 0.0), 1.0)
