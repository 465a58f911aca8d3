"""Reads contacts from MuJoCo, which is needed only by those who call this."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from mujoco import MjData, MjModel


def mujoco_contacts(
    model: "MjModel", data: "MjData", body: str | int, *, hand: str | int | None = None
) -> list[dict[str, Any]]:
    """What touches `body` or its descendants, as the reading of a `contacts` source.

    Each normal points into the body, and each force and torque acts on it. `mu` and `torsion` are
    those of MuJoCo's contact. `name` is the other body's or, for a body without a joint such as a
    pad, that of the link to which it is fixed.

    Args:
        model: The simulation.
        data: Its state, after `mj_step` or `mj_forward`.
        body: The object's name or id.
        hand: Keep only the contacts with this body or its descendants, and give them in its frame.
            Without it, all are given in the world's frame, a table's too.
    """
    import mujoco

    held = model.body(body).id
    holder = model.body(0 if hand is None else hand).id
    origin = data.xpos[holder]
    world_from_hand = data.xmat[holder].reshape(3, 3)
    contacts = []
    wrench = np.zeros(6)
    for index, geoms in enumerate(data.contact.geom.tolist()):
        # A flex has no geom, and so no body.
        first, second = (model.geom_bodyid[geom] if geom >= 0 else 0 for geom in geoms)
        is_second = _descends(model, second, held)
        other = first if is_second else second
        if is_second == _descends(model, first, held) or not _descends(model, other, holder):
            continue
        contact = data.contact[index]
        if contact.efc_address < 0:  # Within the gap, where it exerts nothing
            continue
        mujoco.mj_contactForce(model, data, index, wrench)
        # MuJoCo's normal points from the first geom to the second, on which its force acts.
        axes = contact.frame.reshape(3, 3) @ world_from_hand * (1 if is_second else -1)
        contacts.append(
            {
                "name": model.body(_link(model, other, holder)).name,
                "position": (contact.pos - origin) @ world_from_hand,
                "normal": axes[0],
                "force": wrench[:3] @ axes,
                "torque": wrench[3:] @ axes,
                "mu": float(min(contact.friction[:2])) if contact.dim >= 3 else 0.0,
                "torsion": float(contact.friction[2]) if contact.dim >= 4 else 0.0,
            }
        )
    return contacts


def _link(model: "MjModel", body: int, hand: int) -> int:
    """What stands in the world keeps its own name."""
    while body != hand and model.body_jntnum[body] == 0 and model.body_parentid[body] != 0:
        body = model.body_parentid[body]
    return int(body)


def _descends(model: "MjModel", body: int, ancestor: int) -> bool:
    """A body's id is higher than its parent's."""
    while body > ancestor:
        body = model.body_parentid[body]
    return bool(body == ancestor)
