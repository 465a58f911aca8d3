"""Random grasps, and their epsilon by scipy from the definitions in docs/mechanics.md."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

ROOT = Path(__file__).resolve().parents[2]


def cases():
    files = sorted((ROOT / "tests/data/cases").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def draw(count, contacts=4, seed=0):
    """Points and normals on a bumpy ball that is off the origin. The normals are of any length."""
    random = np.random.default_rng(seed)
    outwards = unit(random.normal(size=(count, contacts, 3)))
    normals = 0.2 * random.normal(size=outwards.shape) - outwards
    return 0.04 * outwards + [0.01, -0.02, 0.03], normals * random.uniform(0.5, 3, (contacts, 1))


def edge_wrenches(points, normals, mu, torsion=0, tangents=None, edges=8, center=None, length=None):
    normals = unit(normals)
    if tangents is None:
        tangents = np.eye(3)[np.abs(normals).argmin(axis=1)]
    second = unit(np.cross(normals, tangents))
    first = np.cross(second, normals)
    mu = np.broadcast_to(mu, (len(points), 2))
    angles = np.arange(edges)[:, None, None] * 2 * np.pi / edges
    forces = normals + mu[:, :1] * np.cos(angles) * first + mu[:, 1:] * np.sin(angles) * second
    twists = np.zeros_like(forces)
    if torsion:
        forces = np.concatenate([forces, [normals, normals]])
        twists = np.concatenate([twists, [torsion * normals, -torsion * normals]])
    arms = points - (points.mean(axis=0) if center is None else center)
    length = length or np.sqrt((arms**2).sum(axis=1).mean())
    torques = (np.cross(arms, forces) + twists) / length
    return np.concatenate([forces, torques], axis=-1).reshape(-1, 6)


def distance_to_hull(wrenches):
    """Least squares with a row of ones gives the nearest point's weights, up to a factor."""
    weights, _ = nnls(np.vstack([wrenches.T, np.ones(len(wrenches))]), np.eye(7)[6])
    return np.linalg.norm(weights @ wrenches / weights.sum())


def signed_epsilon(*grasp, **settings):
    wrenches = edge_wrenches(*grasp, **settings)
    distance = distance_to_hull(wrenches)
    return -distance if distance > 1e-9 else -ConvexHull(wrenches).equations[:, -1].max()
