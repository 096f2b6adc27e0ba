"""An equal-area world map for `countries/world_map.html`, drawn by scripts/draw-world-map.mjs."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Mark(NamedTuple):
    """How a territory is shown: the class that colours it, and the text for a pointer."""

    css_class: str
    title: str


@cache
def _drawing() -> dict[str, Any]:
    drawing: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return drawing


def world_map(marks: Mapping[str, Mark]) -> dict[str, Any]:
    """Territories without a mark are plain background, and get no dot."""
    drawing = _drawing()
    outlines, dots = drawing["outlines"], drawing["dots"]
    return {
        "view_box": f"0 0 {drawing['width']} {drawing['height']}",
        "dot_radius": drawing["dot_radius"],
        "background": "".join(path for code, path in outlines.items() if code not in marks),
        "outlines": [(marks[code], path) for code, path in outlines.items() if code in marks],
        "dots": [(marks[code], *point.split()) for code, point in dots.items() if code in marks],
    }
