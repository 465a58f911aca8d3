"""Batches and scenes against scipy and the reference cases."""

import numpy as np
import pytest
from reference import cases, draw, signed_epsilon
from scipy.spatial import ConvexHull

SETTINGS = [
    {},
    {"torsion": 0.004},
    {"edges": 5, "tangents": [0.3, -1, 0.2]},
    {"center": [0, 0, 0], "length": 0.5},
    {"center": [0.01, 0, 0.02]},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("contacts", [3, 5])
def test_epsilon_agrees_with_scipy(graspmon, contacts, settings):
    points, normals = draw(40, contacts)
    mu = np.random.default_rng(1).uniform(0.2, 0.9, (40, contacts))
    grasps = zip(points, normals, mu[..., None], strict=True)
    expected = np.array([signed_epsilon(*grasp, **settings) for grasp in grasps])
    assert (expected > 0).any() and (expected < 0).any()
    signed = graspmon.epsilon(points, normals, mu, signed=True, **settings)
    assert signed == pytest.approx(expected, abs=1e-7)
    assert np.array_equal(graspmon.epsilon(points, normals, mu, **settings), signed.clip(0))


def test_a_pair_of_mu_is_along_and_across_the_tangent(graspmon):
    points, normals = draw(20)
    found = graspmon.epsilon(points, normals, [[[0.9, 0.3]]], tangents=[1, 2, 3], signed=True)
    grasps = zip(points, normals, strict=True)
    expected = [signed_epsilon(*grasp, [0.9, 0.3], tangents=[1, 2, 3]) for grasp in grasps]
    assert found == pytest.approx(expected, abs=1e-7)


def test_the_exact_cone_lies_between_the_pyramids(graspmon):
    inner, exact, outer = (
        graspmon.epsilon(*draw(40), 0.5, fit=fit, signed=True)
        for fit in ("inner", "exact", "outer")
    )
    assert (inner - 0.01 * abs(inner) <= exact).all() and (exact <= outer + 1e-7).all()


def test_flat_and_empty_hulls_have_a_signed_epsilon(graspmon):
    points = np.tile([[-0.02, 0, 0], [0.02, 0, 0]], (3, 1, 1))
    mask = [[True, True], [True, False], [False, False]]
    assert graspmon.epsilon(points, -points, 0.5, mask=mask).tolist() == [0, 0, 0]
    signed = graspmon.epsilon(points, -points, 0.5, mask=mask, signed=True)
    assert signed == pytest.approx([0, -1, -np.inf])


def assert_matches(found, case):
    for key, expected in case["expect"].items():
        if isinstance(expected, float):
            share = {"epsilon": 0, "disturbance_margin": 0.01}.get(key, 1e-4)
            expected = pytest.approx(expected, rel=share, abs=1e-5 if share else 1e-6)
        assert found[key] == expected, f"{case['name']}: {key}"


def test_check_matches_every_reference_case(graspmon):
    assert len(cases()) == 190
    for case in cases():
        assert_matches(graspmon.check(case["scene"]), case)


def as_batch(scene):
    """The arguments of `analyze`, or None for a scene that only `check` takes."""
    contacts, bodies = scene["contacts"], scene.get("bodies", [])
    if not contacts or len(contacts[0]["position"]) == 2 or len(bodies) > 1 or "motion" in scene:
        return None

    def column(key, default=None):
        return [[contact.get(key, default) for contact in contacts]]

    axes = np.eye(3)[np.abs(column("normal")[0]).argmin(axis=1)]
    arguments = {
        "points": column("position"),
        "normals": column("normal"),
        "mu": [[np.broadcast_to(mu, 2) for mu in column("mu")[0]]],
        "tangents": [c.get("tangent", axis) for c, axis in zip(contacts, axes, strict=True)],
        "torsion": column("torsion", 0),
        "max_force": column("max_force", np.inf),
        **scene.get("cone", {}),
        **{key: scene.get(key) for key in ("gravity", "center", "length")},
    }
    for body in bodies:
        arguments.update(mass=body["mass"], com=body["com"], **body.get("load", {}))
    return arguments


def test_analyze_matches_the_reference_cases_of_one_body(graspmon):
    batches = [(case, as_batch(case["scene"])) for case in cases()]
    batches = [(case, arguments) for case, arguments in batches if arguments]
    assert len(batches) > 60
    for case, arguments in batches:
        found = graspmon.analyze(**arguments)
        assert found.pop("reasons") == {}
        numbers = {key: value.item() for key, value in found.items() if value.ndim == 1}
        finite = {key: value for key, value in numbers.items() if np.isfinite(value)}
        assert_matches(dict.fromkeys(case["expect"]) | finite, case)


def test_contact_forces_balance_the_load_in_their_own_slots(graspmon):
    points, normals = draw(60, 5)
    mask = np.arange(5) != np.arange(60)[:, None] % 6
    com, mass = np.array([0.01, -0.02, 0.04]), np.linspace(0.1, 2, 60)
    found = graspmon.analyze(
        points, normals, 0.6, torsion=0.003, mask=mask, mass=mass, com=com, max_force=12
    )
    holds = found["holds"]
    assert 10 < holds.sum() < 60 and np.isnan(found["forces"][~holds]).all()
    forces = found["forces"][holds]
    assert not forces[~mask[holds]].any()
    assert forces.sum(axis=1) == pytest.approx(np.outer(mass[holds], [0, 0, 9.81]), abs=1e-6)
    axes = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
    torques = np.cross(points - com, found["forces"]) + found["torques"][..., None] * axes
    assert torques[holds].sum(axis=1) == pytest.approx(0, abs=1e-6)


def test_only_the_results_asked_for_are_given(graspmon):
    jaws = np.array([[[-0.02, 0, 0], [0.02, 0, 0]]])
    load = {"mass": 0.5, "com": [0, 0, 0], "max_force": 20}
    found = graspmon.analyze(jaws, -jaws, 0.6, **load, results=["friction_factor", "holds"])
    assert set(found) == {"friction_factor", "holds", "reasons"}
    assert found["friction_factor"] == pytest.approx([0.5 * 9.81 / (2 * 20 * 0.6)], rel=1e-5)


def depth(forces, arms):
    wrenches = np.concatenate([forces, np.cross(arms, forces)], axis=-1).reshape(-1, 6)
    return max(0, -ConvexHull(wrenches).equations[:, -1].max())


def pyramid(normals, hints, mu, edges):
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    first = hints - (hints * normals).sum(axis=1, keepdims=True) * normals
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    angles = np.linspace(0, 2 * np.pi, edges, endpoint=False)[:, None, None]
    return normals + mu * (np.cos(angles) * first + np.sin(angles) * np.cross(normals, first))


def test_the_documented_arguments_give_edges_of_unit_length_about_the_origin(graspmon):
    """FRoGGeR's convention."""
    points, normals = draw(20)
    hint = [1.2, 2.3, 3.4]
    found = graspmon.epsilon(points, normals, 0.7, edges=4, tangents=hint, center=[0] * 3, length=1)
    edges = [pyramid(normal, hint, 0.7, 4) for normal in normals]
    units = edges / np.linalg.norm(edges, axis=-1, keepdims=True)
    expected = [depth(*grasp) for grasp in zip(units, points, strict=True)]
    assert max(expected) > 0
    assert found / np.hypot(1, 0.7) == pytest.approx(expected, abs=1e-9)
