"""One scene, with every result and its proof."""

import json
from collections.abc import Mapping
from typing import Any

from graspmon import _native
from graspmon._json import Path, to_json


def check(scene: Mapping[str, Any] | Path) -> dict[str, Any]:
    """What `grasp-monitor check --json` prints, for a scene file or its contents as a dict.

    Raises:
        ValueError: The scene cannot be read. The text names the place and the cause.
    """
    if isinstance(scene, Mapping):
        return dict(json.loads(_native.check_text(to_json(scene))))
    return dict(json.loads(_native.check_file(scene)))
