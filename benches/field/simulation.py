"""Steps the world, the pads and the jaws together, and logs their true state."""

import math
from dataclasses import dataclass, fields

import mujoco
import numpy as np
from draw import Hand, Pick
from grip import Grip
from jaws import Jaws
from pads import BRISTLES, PAD_AXES, Pads, cross
from plan import GRAVITY, STEPS_PER_SAMPLE, Plan
from world import JOINTS, build_model

# The pads take most of the time, so they are stepped only while they may touch.
NEAR = 0.001  # Metres from the object's face
GONE = 0.1  # Seconds without a touch, after which the object has left for good


@dataclass(frozen=True)
class Log:
    """Has a row for each sample."""

    position: np.ndarray  # Of the hand
    axes: np.ndarray
    jaw: np.ndarray
    wrist: np.ndarray  # The wrench on the sensor
    forces: np.ndarray  # By pad and bristle, on what the pad touches, in the pad's frame
    pressure: np.ndarray  # By pad and bristle, on the object alone
    mu: np.ndarray
    slipped: np.ndarray


def join(logs: list[Log]) -> Log:
    """Each pick ends with the hand open and at rest where the next starts, so nothing jumps."""
    columns = ([getattr(log, field.name) for log in logs] for field in fields(Log))
    return Log(*map(np.concatenate, columns))


class Body:
    """Views into MuJoCo's state, which are too slow to look up at every step."""

    def __init__(self, data: mujoco.MjData, name: str) -> None:
        body = data.body(name)
        self.position = body.xpos
        self.axes = body.xmat.reshape(3, 3)
        self.centre_of_mass = body.xipos
        self.applied = body.xfrc_applied.reshape(2, 3)

    def apply(self, wrench: np.ndarray, about: np.ndarray) -> None:
        self.applied[:] = wrench
        self.applied[1] += cross((about - self.centre_of_mass).tolist(), wrench[0].tolist())


def hold_object(data: mujoco.MjData, is_held: bool) -> None:
    """Welds the object to the world where it is now, or frees it."""
    pose = data.qpos[len(JOINTS) :]
    data.mocap_pos[0] = pose[:3]
    data.mocap_quat[0] = pose[3:]
    data.eq_active[0] = is_held


def sample(palm: Body, jaws: Jaws, pads: Pads, data: mujoco.MjData) -> Log:
    forces = pads.forces.T.reshape(2, BRISTLES, 3) @ PAD_AXES
    forces[..., 2] += jaws.pinch / BRISTLES
    return Log(
        position=np.array([palm.position]),
        axes=np.array([palm.axes]),
        jaw=np.array([jaws.position]),
        wrist=np.array([-data.sensordata]),
        forces=forces[None],
        pressure=pads.pressure.reshape(1, 2, BRISTLES),
        mu=np.array([pads.mu]),
        slipped=np.array([pads.slipped]),
    )


def simulate(hand: Hand, pick: Pick, plan: Plan, grip: Grip) -> Log:
    model = build_model(hand, pick, grip.mass)
    data = mujoco.MjData(model)
    data.qpos[: len(JOINTS)] = plan.arm[0]
    palm = Body(data, "hand")
    box = Body(data, "object")
    pads = Pads(hand.size.pad_radius, pick, grip)
    jaws = Jaws(hand, grip.force, plan.opens)
    pushes = grip.mass * GRAVITY * (plan.push + plan.surprise)
    near_gap = -math.inf if pick.task == "miss" else float(pick.half_size[0]) + NEAR
    last_touch = -math.inf
    has_touched = False
    samples = []

    for step, (time, fade) in enumerate(zip(plan.times.tolist(), plan.fade.tolist(), strict=True)):
        data.ctrl = plan.arm[step]
        if step > 0 and plan.held_by_other[step] != plan.held_by_other[step - 1]:
            hold_object(data, plan.held_by_other[step])
        mujoco.mj_step1(model, data)
        may_touch = time < last_touch + GONE if has_touched else jaws.gap < near_gap
        if may_touch:
            position = (box.position - palm.position).dot(palm.axes)
            # Locked jaws cannot ease off, so there it is the object that relaxes.
            firmness = fade if hand.jaws == "locked" else 1.0
            pads.step(jaws.gap, position, palm.axes.T.dot(box.axes), firmness)
            wrench = pads.wrench().dot(palm.axes.T)
            palm.apply(-wrench, palm.position)
            box.apply(wrench, palm.position)
            box.applied[0] += pushes[step]
        if pads.squeeze > 0:
            has_touched = True
            last_touch = time
        mujoco.mj_step2(model, data)
        if step % STEPS_PER_SAMPLE == 0:
            samples.append(sample(palm, jaws, pads, data))
        jaws.step(time, pads.squeeze, fade)
    return join(samples)
