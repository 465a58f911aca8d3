"""The gradient of the signed epsilon against finite differences."""

import numpy as np
import pytest
from reference import draw

STEP = 1e-7
TETRAHEDRON = np.array([[[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]], float)


def differences(graspmon, grasp, name, settings):
    """Central differences for each coordinate of `grasp[name]`."""
    slopes = np.zeros_like(grasp[name])
    for index in np.ndindex(slopes.shape[1:]):
        nudge = np.zeros(slopes.shape[1:])
        nudge[index] = STEP
        ahead, behind = (
            graspmon.epsilon(**grasp | {name: grasp[name] + way}, signed=True, **settings)
            for way in (nudge, -nudge)
        )
        slopes[:, index[0], index[1]] = (ahead - behind) / (2 * STEP)
    return slopes


@pytest.mark.parametrize(
    "settings",
    [
        {"mu": 0.5},
        {"mu": 0.4, "torsion": 0.005, "fit": "outer"},
        {"mu": [[[0.8, 0.3]]], "tangents": [0.3, -1, 0.2], "edges": 5},
        {"mu": 0.5, "center": [0, 0, 0]},
        {"mu": 0.5, "length": 0.1},
        {"mu": 0.5, "center": [0, 0, 0], "length": 1},
        {"mu": [0.7, 0, 0.6, 0.5, 0.9], "mask": [1, 1, 0, 1, 1]},
    ],
    ids=str,
)
def test_the_gradient_matches_finite_differences(graspmon, settings):
    grasp = dict(zip(("points", "normals"), draw(100, 5), strict=True))
    found = graspmon.epsilon_gradient(**grasp, **settings)
    assert np.array_equal(found.epsilon, graspmon.epsilon(**grasp, signed=True, **settings))
    assert (found.epsilon > 0).sum() > 5 and (found.epsilon < 0).sum() > 5
    smooth = ~found.tied
    assert smooth.sum() > 95
    for name in grasp:
        expected = differences(graspmon, grasp, name, settings)
        assert getattr(found, name)[smooth] == pytest.approx(expected[smooth], rel=1e-4, abs=1e-4)


def test_tied_facets_are_flagged_and_give_a_subgradient(graspmon):
    """The least of several smooth functions rises no faster than any one of them."""
    settings = {"mu": 0.5, "tangents": [0, 0, 1]}
    found = graspmon.epsilon_gradient(TETRAHEDRON, -TETRAHEDRON, **settings)
    assert found.tied.all() and found.epsilon > 0 and found.points.any()
    moves, turns = np.random.default_rng(0).normal(size=(2, 200, 4, 3))
    nudged = graspmon.epsilon(TETRAHEDRON + STEP * moves, STEP * turns - TETRAHEDRON, **settings)
    slopes = (nudged - found.epsilon) / STEP
    predicted = (found.points * moves + found.normals * turns).sum(axis=(1, 2))
    assert (slopes <= predicted + 1e-3).all() and (slopes < predicted - 0.01).any()
    assert np.isclose(slopes, predicted, atol=1e-3).any()


def test_a_repeated_contact_and_a_flat_hull_are_flagged(graspmon):
    points, normals = (np.tile(array, (1, 2, 1)) for array in draw(30))
    assert graspmon.epsilon_gradient(points, normals, 0.5).tied.all()
    jaws = np.array([[[-0.02, 0, 0], [0.02, 0, 0]]])
    found = graspmon.epsilon_gradient(jaws, -jaws, 0.5)
    assert found.tied.all() and found.epsilon == 0 and np.isfinite(found.points).all()
