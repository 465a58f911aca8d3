"""Feeds `graspmon.Monitor` what a robot's drivers would publish, from a robosuite gripper."""

from typing import Any

import mujoco
import numpy as np
import robosuite

import graspmon

# Policy steps in which any of the grippers has reached its stop.
STROKE_STEPS = 25
# What a user would state without measuring: robosuite's pads, and a Franka Hand's least force.
PAD = {"type": "pad", "frame": "hand", "mu": 1.0, "torsion": 0.004}
SQUEEZE = 20.0


def find_stops(env: robosuite.environments.base.MujocoEnv) -> dict[str, float]:
    """Where the empty gripper's first joint comes to rest, as `setup` would measure it."""
    env.reset()
    stops = {}
    for name, action in (("closed", 1), ("open", -1)):
        for _ in range(STROKE_STEPS):
            env.step([0, 0, 0, 0, 0, 0, action])
        joint = env.robots[0].gripper["right"].joints[0]
        stops[name] = float(env.sim.data._data.joint(joint).qpos[0])
    return stops


def pose(rotation: np.ndarray, position: np.ndarray) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation.reshape(3, 3), position
    return matrix


class Hand:
    def __init__(self, env: robosuite.environments.base.MujocoEnv, body: int) -> None:
        self.model, self.data, self.body = env.sim.model._model, env.sim.data._data, body
        self.gripper = env.robots[0].gripper["right"]


class ContactsAlone(Hand):
    def __init__(self, env: robosuite.environments.base.MujocoEnv, body: int) -> None:
        super().__init__(env, body)
        self.root = self.model.body(self.gripper.root_body).id
        source = {"type": "contacts", "topic": "/contacts"}
        self.monitor = graspmon.Monitor({"grasp_frame": "hand", "sources": {"fingers": source}})

    def step(self, _opens: bool) -> None:
        hand = pose(self.data.xmat[self.root], self.data.xpos[self.root])
        contacts = graspmon.mujoco_contacts(self.model, self.data, self.body, hand=self.root)
        self.monitor.step(self.data.time, {"fingers": contacts}, frames={"hand": hand})


class JointAndWrist(Hand):
    """The grasp frame is the gripper's grip site, whose jaws close along its x axis."""

    def __init__(
        self, env: robosuite.environments.base.MujocoEnv, body: int, stops: dict[str, float]
    ) -> None:
        super().__init__(env, body)
        self.stops = stops
        self.site = self.model.site(self.gripper.important_sites["grip_site"]).id
        self.sensors = [self.gripper.important_sensors[name] for name in ("force_ee", "torque_ee")]
        self.wrist = self.model.sensor(self.sensors[0]).objid[0]
        carried = self.model.site_bodyid[self.wrist]
        mujoco.mj_forward(self.model, self.data)
        center = np.linalg.solve(self.site_pose(self.site), [*self.data.subtree_com[carried], 1])
        parameters: dict[str, Any] = {
            "grasp_frame": "hand",
            "gripper": {"joint": "jaw", "command": {"topic": "/command"}, **stops},
            "squeeze": {"force": SQUEEZE},
            "wrist": {
                "topic": "/wrist",
                "frame": "wrist",
                "force_on": "object",
                "hand_mass": float(self.model.body_subtreemass[carried]),
                "hand_com": center[:3].tolist(),
            },
            "sources": {
                name: PAD | {"position": [-0.02 * side, 0, 0], "normal": [side, 0, 0]}
                for name, side in (("left", 1), ("right", -1))
            },
        }
        self.monitor = graspmon.Monitor(parameters)

    def site_pose(self, site: int) -> np.ndarray:
        return pose(self.data.site_xmat[site], self.data.site_xpos[site])

    def step(self, opens: bool) -> None:
        readings = {
            "gripper": self.data.joint(self.gripper.joints[0]).qpos[0],
            "gripper.command": self.stops["open" if opens else "closed"],
            "wrist": np.concatenate([self.data.sensor(name).data for name in self.sensors]),
        }
        hand = self.site_pose(self.site)
        frames = {"hand": hand, "wrist": np.linalg.solve(hand, self.site_pose(self.wrist))}
        self.monitor.step(self.data.time, readings, frames=frames)
