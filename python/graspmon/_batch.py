"""Results for arrays of B grasps of up to N contacts."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graspmon import _native
from graspmon._grasps import Grasps

Fit = Literal["inner", "outer", "exact"]

VERDICTS = ("force_closure", "form_closure", "holds")
OF_CONTACTS = ("force_closure", "form_closure", "epsilon")
OF_LOAD = ("holds", "load_margin", "required_force", "disturbance_margin", "forces")
# A bisection, which takes longer than all the rest.
ON_REQUEST = ("friction_factor",)


def epsilon(
    points: ArrayLike,
    normals: ArrayLike,
    mu: ArrayLike,
    *,
    torsion: ArrayLike = 0,
    tangents: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    edges: int = 8,
    signed: bool = False,
    fit: Fit = "inner",
    center: ArrayLike | None = None,
    length: ArrayLike | None = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """The Ferrari-Canny epsilon of each grasp, of shape (B,).

    A bad grasp gives NaN, and its reason in a `BadGraspWarning`. Every array after `normals` is
    broadcast to its shape.

    Args:
        points: (B, N, 3), in metres.
        normals: (B, N, 3), into the object and of any length.
        mu: (B, N) friction coefficients, or (B, N, 2) along and across the `tangents`.
        torsion: (B, N), the torque about the normal that a newton resists, in metres.
        tangents: (B, N, 3), the direction of each pyramid's first edge. The default is the
            coordinate axis that is most across the normal.
        mask: (B, N), true for the contacts in use. The others may hold anything.
        edges: Of each friction pyramid, from 3 to 64.
        signed: Without closure, give minus the distance from the origin to the hull instead of 0.
        fit: Whether the pyramid is inside the cone or around it, or the cone itself is used.
        center: (B, 3), which torque is taken about. The default is the contacts' mean.
        length: (B,), which torque is divided by. The default is the contacts' root-mean-square
            distance from `center`.
        threads: The default is one for each core.
    """
    contacts = {"mu": mu, "torsion": torsion, "tangents": tangents, "mask": mask}
    frame = {"center": center, "length": length}
    grasps = Grasps(points, normals, edges=edges, fit=fit, threads=threads, **contacts, **frame)
    table, _ = grasps.solve(1, partial(_native.epsilon_rows, signed=bool(signed)))
    return table.reshape(-1)


@dataclass(frozen=True, eq=False)
class EpsilonGradient:
    """Masked contacts have a gradient of 0, and bad grasps one of NaN."""

    epsilon: NDArray[np.float64]
    """(B,), signed."""
    points: NDArray[np.float64]
    """(B, N, 3)."""
    normals: NDArray[np.float64]
    """(B, N, 3), for the normals as they were given, whatever their length."""
    tied: NDArray[np.bool_]
    """(B,), true where epsilon may have a kink, so that this is only a subgradient."""
    reasons: dict[int, str]
    """What is wrong with each bad grasp, by its index."""


def epsilon_gradient(
    points: ArrayLike,
    normals: ArrayLike,
    mu: ArrayLike,
    *,
    torsion: ArrayLike = 0,
    tangents: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    edges: int = 8,
    fit: Literal["inner", "outer"] = "inner",
    center: ArrayLike | None = None,
    length: ArrayLike | None = None,
    threads: int | None = None,
) -> EpsilonGradient:
    """The signed `epsilon` of the same arguments, with its gradient for `points` and `normals`.

    A default `center` and `length` move with the points, and `tangents` stay fixed. Where facets
    tie for nearest, the result is the gradient of one of them, which is a Clarke subgradient.
    """
    if fit not in ("inner", "outer"):
        raise ValueError(f"fit must be inner or outer for a gradient, not {fit!r}")
    contacts = {"mu": mu, "torsion": torsion, "tangents": tangents, "mask": mask}
    frame = {"center": center, "length": length}
    grasps = Grasps(points, normals, edges=edges, fit=fit, threads=threads, **contacts, **frame)
    table, reasons = grasps.solve(2 + 6 * grasps.slots, _native.gradient_rows)
    slopes = table[:, 2:].reshape(grasps.count, grasps.slots, 6)
    return EpsilonGradient(table[:, 0], slopes[..., :3], slopes[..., 3:], table[:, 1] == 1, reasons)


class Analysis(TypedDict, total=False):
    """Of shape (B,). What is unbounded is inf. What is unknown is NaN, or for a verdict False."""

    force_closure: NDArray[np.bool_]
    form_closure: NDArray[np.bool_]
    epsilon: NDArray[np.float64]
    holds: NDArray[np.bool_]
    load_margin: NDArray[np.float64]
    required_force: NDArray[np.float64]
    disturbance_margin: NDArray[np.float64]
    friction_factor: NDArray[np.float64]
    # (B, N, 3) on the object, and (B, N) about each normal. NaN where the grasp does not hold.
    forces: NDArray[np.float64]
    torques: NDArray[np.float64]
    # What is wrong with each bad grasp, by its index.
    reasons: dict[int, str]


def analyze(
    points: ArrayLike,
    normals: ArrayLike,
    mu: ArrayLike,
    *,
    mass: ArrayLike | None = None,
    com: ArrayLike | None = None,
    gravity: ArrayLike | None = None,
    force: ArrayLike | None = None,
    torque: ArrayLike | None = None,
    max_force: ArrayLike | None = None,
    results: Iterable[str] | None = None,
    torsion: ArrayLike = 0,
    tangents: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    edges: int = 8,
    fit: Fit = "inner",
    center: ArrayLike | None = None,
    length: ArrayLike | None = None,
    threads: int | None = None,
) -> Analysis:
    """Closure, epsilon and, given a load, whether and how well each grasp holds it.

    The arguments that are not listed here are those of `epsilon`.

    Args:
        mass: (B,), in kilograms.
        com: (B, 3), the centre of mass. Any load needs it.
        gravity: (B, 3). The default is 9.81 along -z.
        force: (B, 3), an outside force at `com`.
        torque: (B, 3), an outside torque.
        max_force: (B, N), the limit on each normal force; inf for none. `disturbance_margin` is
            NaN unless every contact has one.
        results: The keys of `Analysis` to find; `torques` come with `forces`. The default is all
            that apply, but for `friction_factor`.
    """
    has_load = any(part is not None for part in (mass, force, torque))
    if has_load != (com is not None):
        raise ValueError("com and a load (mass, force or torque) must be given together")
    names = _wanted(results, has_load)
    contacts = {"mu": mu, "torsion": torsion, "tangents": tangents, "mask": mask}
    load = {"mass": mass, "com": com, "gravity": gravity, "force": force, "torque": torque}
    arrays = {**contacts, **load, "max_force": max_force, "center": center, "length": length}
    grasps = Grasps(points, normals, edges=edges, fit=fit, threads=threads, **arrays)

    scalars = [name for name in names if name != "forces"]
    # A table of no columns would have no rows to solve.
    width = max(len(scalars) + 4 * grasps.slots * ("forces" in names), 1)
    table, reasons = grasps.solve(width, partial(_native.analyze_rows, results=names))
    found: dict[str, Any] = {
        name: table[:, column] == 1 if name in VERDICTS else table[:, column]
        for column, name in enumerate(scalars)
    }
    if "forces" in names:
        cells = table[:, len(scalars) :][:, : 4 * grasps.slots]
        wrenches = cells.reshape(grasps.count, grasps.slots, 4)
        found.update(forces=wrenches[..., :3], torques=wrenches[..., 3])
    return cast(Analysis, {**found, "reasons": reasons})


def _wanted(results: Iterable[str] | None, has_load: bool) -> list[str]:
    """Each once, with `forces` last."""
    if results is None:
        return [*OF_CONTACTS, *(OF_LOAD if has_load else ())]
    known = (*OF_CONTACTS, *ON_REQUEST, *OF_LOAD)
    asked = [results] if isinstance(results, str) else list(results)
    for name in asked:
        if name not in known:
            raise ValueError(f"results has {name!r}, which is none of {', '.join(known)}")
        if name not in OF_CONTACTS and not has_load:
            raise ValueError(f"results has {name!r}, which needs mass and com")
    return [name for name in known if name in asked]
