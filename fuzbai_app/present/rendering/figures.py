"""A moulded figure, within the shape that the physics gives it."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering.materials import plastic
from fuzbai_app.present.rendering.mesh import LIGHT, Material, Mesh, joined, loft, smoothed


class _Kit(NamedTuple):
    shirt: str
    shorts: str
    hair: str


# Red is dark at the top and the hips and blue is light, so colour isn't all that tells them apart.
_KITS = _Kit(colours.RED, "#2a2326", "#3b2720"), _Kit(colours.BLUE, "#dfe5ec", "#e3bb62")
_SKIN = Material("#e6ac84", 0.45)
_MM = 0.001
_SIDES = 8, 12, 20  # at each level of detail

# Rings in mm, for a figure that faces +x: height, half depth, half width, and the middle's x and y.
_HEAD = (11, 3.5, 3.5, 0, 0), (15.5, 6.6, 5.8, 1.2, 0), (21, 8.2, 7.2, 0.6, 0), (26.5, 6.6, 6, 0.4, 0)
_HAIR = (17, 5, 5.5, -2.6, 0), (22.5, 7.9, 8, -1.4, 0), (27.3, 8, 7, 0.1, 0), (29.8, 4.2, 3.8, 0, 0), (30, 0, 0, 0, 0)
_TORSO = (-19, 8, 9.6), (-11, 8.8, 10), (-2, 12.2, 13), (6.5, 11.4, 15), (11.6, 7, 12), (13.4, 0, 0)
_SLEEVE = (-4, 4.4, 3.4, 0, 13.6), (7, 5.6, 4, 0, 13), (11.6, 0, 0, 0, 11)
_ARM = (-23, 0, 0, 3, 11), (-19.5, 3.3, 2.6, 2.4, 11.8), (-3.5, 3.5, 2.7, 0, 13.6)
_SHORTS = (-33.5, 6, 8), (-33, 8.2, 10.4), (-18.5, 8.2, 9.8)
_KNEES = (-44, 5, 6.6), (-32, 7, 8.6)
_SOCKS = (-61, 4.2, 6.8), (-49, 6.2, 8), (-42.5, 6, 7.8)
_NOSE = (17.5, 0, 0, 8, 0), (18.6, 1.7, 1.5, 8.3, 0), (22.5, 0, 0, 8.2, 0)
_EYE = (20.6, 0, 0, 7.7, 2.9), (21.6, 0.9, 1.1, 7.7, 2.9), (22.6, 0, 0, 7.6, 2.9)


@cache
def figure(team: Team, shape: Figure, detail: int) -> Mesh:
    """About the rod's axis. `detail` is 0, 1 or 2."""
    kit, sides = _KITS[team], _SIDES[detail]
    shirt = plastic(kit.shirt)

    def part(rings: ArrayLike, material: Material, around: int = sides, squareness: float = 1.0) -> Mesh:
        return loft(smoothed(rings, detail) * _MM, material, around, squareness)

    depth, width = shape.foot_depth / 2 / _MM, shape.foot_width / 2 / _MM
    sole, toe, ankle = -shape.foot_bottom / _MM, -shape.toe / _MM, -shape.leg_bottom / _MM
    boot = (sole, 0, width * 0.9), (toe - 2, depth * 1.1, width), (ankle - 3, depth * 1.1, width), (ankle, 4, 6.6)
    side = [part(_SLEEVE, shirt, sides * 2 // 3), part(_ARM, _SKIN, sides // 2)]
    parts = [
        part(_HAIR, Material(kit.hair, 0.5)),
        part(_HEAD, _SKIN),
        part(_TORSO, shirt, squareness=0.7),
        part(_SHORTS, plastic(kit.shorts), squareness=0.6),
        part(_KNEES, _SKIN, squareness=0.7),
        part(_SOCKS, shirt, squareness=0.6),
        part(boot, shirt, squareness=0.4),
    ]
    if detail:
        parts.append(part(_NOSE, _SKIN, 6))
        side.append(part(_EYE, plastic("#2a2326"), 6))
    whole = joined([*parts, *side, joined(side).turned(np.diag([1, -1, 1]))])
    # The shoulders keep some of the room's light from the legs.
    whole = whole.having(LIGHT, np.interp(whole.vertices[:, 2], (-0.035, 0.005), (0.88, 1.0)))
    return whole.turned(np.diag([team.forward, team.forward, 1]))
