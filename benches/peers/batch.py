#!/usr/bin/env python3
# /// script
# dependencies = ["numpy", "scipy"]
# ///
"""Times `grasp-monitor check - --only epsilon` against scipy's ConvexHull in a loop.

Usage: uv run benches/peers/batch.py target/release/grasp-monitor
"""

import json
import resource
import subprocess
import sys
import time
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

SCENES = 100_000
# The loop would take ten minutes over all of them.
SAMPLE = 1_000
ANGLES = np.arange(8) * np.pi / 4


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def draw(random: np.random.Generator) -> list[str]:
    """Four fingers anywhere on a bumpy ball."""
    outwards = unit(random.normal(size=(SCENES, 4, 3)))
    normals = 0.15 * random.normal(size=outwards.shape) - outwards
    frictions = random.uniform(0.4, 0.8, size=(SCENES, 4))
    return [
        json.dumps(
            {
                "contacts": [
                    {"position": p, "normal": n, "mu": mu} for p, n, mu in zip(*grasp, strict=True)
                ]
            }
        )
        for grasp in zip(
            (0.04 * outwards).tolist(), normals.tolist(), frictions.tolist(), strict=True
        )
    ]


def edge_wrenches(line: str) -> np.ndarray:
    contacts = json.loads(line)["contacts"]
    positions, normals, frictions = (
        np.array([c[key] for c in contacts]) for key in ("position", "normal", "mu")
    )
    normals = unit(normals)
    second = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
    first = np.cross(second, normals)
    ring = np.cos(ANGLES)[:, None, None] * first + np.sin(ANGLES)[:, None, None] * second
    forces = normals + frictions[:, None] * ring
    arms = positions - positions.mean(axis=0)
    arms /= np.sqrt((arms**2).sum(axis=1).mean())
    return np.concatenate([forces, np.cross(arms, forces)], axis=-1).reshape(-1, 6)


def check(lines: list[str]) -> tuple[list[dict[str, Any]], float, float]:
    """The results, and the seconds of the wall clock and of all cores together."""
    text = "\n".join(lines).encode()
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    start = time.perf_counter()
    command = [sys.argv[1], "check", "-", "--only", "epsilon"]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout
    wall = time.perf_counter() - start
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - spent
    return [json.loads(line) for line in output.splitlines()], wall, cpu


def race(name: str, lines: list[str]) -> list[dict[str, Any]]:
    results, wall, cpu = check(lines)
    # Only the hulls are charged to scipy, and everything from the text on to us.
    sets = [edge_wrenches(line) for line in lines[:SAMPLE]]
    start = time.process_time()
    depths = [max(0.0, -ConvexHull(points).equations[:, -1].max()) for points in sets]
    theirs = (time.process_time() - start) * len(lines) / SAMPLE
    error = max(
        abs(result["epsilon"] - depth)
        for result, depth in zip(results[:SAMPLE], depths, strict=True)
    )
    if len(results) != len(lines) or error > 1e-6:
        sys.exit(f"{name}: {len(results)} results, which differ from scipy's by up to {error}")
    print(
        f"{name}: {wall:.1f} s, or {cpu:.1f} s of CPU; scipy {theirs:.0f} s; "
        f"{theirs / wall:.0f} times faster, or {theirs / cpu:.0f} times by CPU"
    )
    return results


if __name__ == "__main__":
    grasps = draw(np.random.default_rng(1))
    closed = [
        line
        for line, result in zip(grasps, race("any grasps", grasps), strict=True)
        if result["epsilon"] > 0
    ]
    print(f"{len(closed)} have closure")
    race("only those, repeated", [closed[index % len(closed)] for index in range(SCENES)])
