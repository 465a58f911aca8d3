"""Slides four fingers over an ellipsoid, up the signed epsilon, until their grasp closes."""

import numpy as np
from numpy.typing import NDArray

import graspmon

RADII = np.array([0.05, 0.03, 0.02])
MU = 0.5
STEP = 0.05  # Radians on the unit sphere that the ellipsoid is stretched from
GOAL = 0.1


def unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


# All four start on top, where they can only push the object away.
places = unit(np.array([[[0.5, 0.1, 1], [-0.4, 0.3, 1], [0.1, -0.5, 1], [-0.1, 0.6, 1]]]))
for step in range(200):
    found = graspmon.epsilon_gradient(places * RADII, -places / RADII, MU)
    if step % 5 == 0:
        print(f"step {step:3}: epsilon {found.epsilon[0]:+.3f}")
    if found.epsilon[0] >= GOAL:
        print(f"closed after {step} steps, with epsilon {found.epsilon[0]:.3f}")
        break
    # The chain rule through the points and the normals, then the part along the sphere.
    slope = found.points * RADII - found.normals / RADII
    slope -= places * (slope * places).sum(axis=-1, keepdims=True)
    places = unit(places + STEP * slope / np.abs(slope).max())
else:
    raise SystemExit("the grasp did not close")
