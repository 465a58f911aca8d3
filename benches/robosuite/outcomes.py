"""Scores the outcomes of drawn robosuite episodes, by `MujocoMonitor` and by two plainer hands.

The truth is what befell the object, whatever the script meant. It uses no force and no monitor.
"""

import argparse
import logging
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import robosuite
from hands import ContactsAlone, JointAndWrist, find_stops

import graspmon

ROBOTS = ["Panda", "UR5e", "Sawyer", "IIWA", "Jaco"]
# The object of each task, and the name of its position among the observations.
TASKS = {"Lift": "cube", "PickPlaceCan": "Can", "PickPlaceBread": "Bread", "Stack": "cubeA"}
SCRIPTS = ["hold", "shake", "place", "let go", "miss", "fill", "oil", "knock"]
# In the policy's steps, of which a second has 20.
DESCEND, CLOSE, LIFT, TROUBLE, OPEN, END = 45, 70, 90, 110, 135, 165
# Steps in the hand that make a grasp, and metres above the table that make it mid-air.
GRASP_STEPS = 5
MID_AIR = 0.02
# The plainer hands publish at 100 Hz, which is every fifth step of the physics.
PUBLISH_EVERY = 5


@dataclass
class Moment:
    """robosuite says what is pinched, and `height` is above the place where the object stood."""

    is_pinched: bool
    is_touched: bool
    is_told_to_open: bool
    height: float


def truth(moments: list[Moment]) -> str:
    # Three fingers can carry an object that robosuite does not call pinched.
    grasped = [m for m in moments if m.is_pinched or (m.is_touched and m.height > MID_AIR)]
    if len(grasped) < GRASP_STEPS:
        return "no grasp"
    if moments[-1].is_touched and not moments[-1].is_told_to_open:
        return "held"
    openings = [index for index, moment in enumerate(moments) if moment.is_told_to_open]
    before = moments[openings[0] - 1] if openings else None
    if before is None or not before.is_touched:
        return "lost"
    return "let go in mid-air" if before.height > MID_AIR else "released"


def verdict(picks: list[dict[str, Any]]) -> str:
    if not picks:
        return "no grasp"
    if picks[-1]["outcome"] != "held" and any(pick["outcome"] == "lost" for pick in picks):
        return "lost"
    is_in_mid_air = any(pick["cause"] == "let go in mid-air" for pick in picks)
    outcome = picks[-1]["outcome"]
    return "let go in mid-air" if outcome == "released" and is_in_mid_air else outcome


class Episode:
    def __init__(
        self,
        env: robosuite.environments.base.MujocoEnv,
        name: str,
        stops: dict[str, float],
        seed: int,
    ) -> None:
        self.env, self.name, self.random = env, name, np.random.default_rng(seed)
        self.seen = env.reset()
        self.model, self.data = env.sim.model._model, env.sim.data._data
        self.body = self.model.body(f"{name}_main")
        self.gripper = env.robots[0].gripper["right"]
        self.hand = self.gripper.root_body
        self.own_geoms = self.model.geom_bodyid == self.body.id
        self.monitor = graspmon.MujocoMonitor(self.model, self.body.id, hand=self.hand)
        self.hands: dict[str, ContactsAlone | JointAndWrist] = {}
        self.hands["contacts alone"] = ContactsAlone(env, self.body.id)
        # One joint does not tell where three fingers are.
        if len(self.gripper.actuators) < 3:
            self.hands["joint and wrist"] = JointAndWrist(env, self.body.id, stops)
        self.physics_steps = 0

    def picks(self) -> dict[str, list[dict[str, Any]]]:
        plainer = {name: hand.monitor.picks() for name, hand in self.hands.items()}
        return {"MujocoMonitor": self.monitor.picks(), **plainer}

    def act(self, action: list[float]) -> None:
        """robosuite calls `_pre_action` before each step of its physics."""

        def publish(*arguments: object) -> None:
            type(self.env)._pre_action(self.env, *arguments)
            self.physics_steps += 1
            if self.physics_steps % PUBLISH_EVERY == 0:
                for hand in self.hands.values():
                    hand.step(action[-1] < 0)

        self.env._pre_action = publish
        self.seen, *_ = self.env.step(action)
        del self.env._pre_action
        self.monitor.step(self.data)

    def play(self, script: str) -> list[Moment]:
        aim = self.random.normal(0, 0.003, 3) + ([0.09, 0, 0] if script == "miss" else 0)
        rise, speed = self.random.uniform(0.06, 0.15), self.random.uniform(0.25, 1)
        place, moments = self.seen[f"{self.name}_pos"], []
        for step in range(END):
            if step < DESCEND:
                place = self.seen[f"{self.name}_pos"]
            is_up = step < DESCEND or (step >= LIFT and (script != "place" or step < TROUBLE))
            goal = place + aim + [0, 0, rise if is_up or step > OPEN + 15 else 0]
            if script == "shake" and TROUBLE <= step < OPEN:
                goal += 0.1 * np.sin([step, 1.3 * step, 0.7 * step])
            opens = script in ("place", "let go") and step >= OPEN
            limit = 1 if step < LIFT or script == "shake" else speed
            reach = np.clip(12 * (goal - self.seen["robot0_eef_pos"]), -limit, limit)
            if step >= TROUBLE:
                self.trouble(script, step - TROUBLE)
            self.act([*reach, 0, 0, 0, -1 if opens or step < CLOSE else 1])
            moments.append(self.moment(opens, place[2]))
        return moments

    def trouble(self, script: str, steps: int) -> None:
        if script == "fill" and steps < 20:
            self.data.xfrc_applied[self.body.id, 2] -= self.random.uniform(0, 10)
        if script == "oil" and steps < 20:
            self.model.geom_priority[self.own_geoms] = 1
            self.model.geom_friction[self.own_geoms] *= 0.7
        if script == "knock":
            blow = self.random.normal(0, 30, 3) if steps == 0 else 0
            self.data.xfrc_applied[self.body.id, :3] = blow
        if not self.is_touched():
            self.data.xfrc_applied[self.body.id] = 0

    def is_touched(self) -> bool:
        pairs = self.model.geom_bodyid[self.data.contact.geom]
        others = pairs[(pairs == self.body.id).any(axis=1)].ravel()
        return any(self.model.body(body).name.startswith("gripper") for body in others)

    def moment(self, opens: bool, stood_at: float) -> Moment:
        names = [self.model.geom(geom).name for geom in np.flatnonzero(self.own_geoms)]
        is_pinched = self.env._check_grasp(self.gripper, names)
        height = self.data.xpos[self.body.id, 2] - stood_at
        return Moment(is_pinched, self.is_touched(), opens, height)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench outcomes", description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--each", type=int, default=5, help="episodes of each robot and task")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    random = np.random.default_rng(arguments.seed)
    right, drawn = Counter[str](), Counter[str]()
    for robot, (task, name) in product(ROBOTS, TASKS.items()):
        blind = {"use_camera_obs": False, "has_offscreen_renderer": False}
        env = robosuite.make(task, robots=robot, seed=int(random.integers(1 << 32)), **blind)
        stops = find_stops(env)
        for script in random.choice(SCRIPTS, arguments.each, replace=False):
            episode = Episode(env, name, stops, int(random.integers(1 << 32)))
            moments = episode.play(script)
            expected = truth(moments)
            is_lifted = any(moment.height > MID_AIR for moment in moments)
            for hand, picks in episode.picks().items():
                # With nothing to announce it, an opening in mid-air is a loss by design.
                is_unannounced = hand == "contacts alone" and expected == "let go in mid-air"
                is_right = verdict(picks) == ("lost" if is_unannounced else expected)
                for group in (
                    "all",
                    "lifted" if is_lifted else "never lifted",
                    expected,
                    robot,
                    task,
                ):
                    drawn[f"{hand}, {group}"] += 1
                    right[f"{hand}, {group}"] += is_right
                if not is_right:
                    said = [(pick["outcome"], pick["cause"]) for pick in picks]
                    print(f"{hand}, {robot}, {task}, {script}: {expected}, but {said}", flush=True)
    for group, count in sorted(drawn.items()):
        print(f"{group}: {right[group]} of {count} are right")
