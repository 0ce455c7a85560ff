"""Shadows on the field. Each is that of a capsule, which the shader softens with its height above the floor.

A capsule's four numbers are its radii at both ends, how much of the lamp's slant it takes, and its darkness. One that
takes none falls straight down and fades within a few centimetres: that is a contact shadow.
"""

from fuzbai_app.core.table.table import Table
from fuzbai_app.present.rendering.mesh import Mesh, capsule_quad, joined
from fuzbai_app.present.rendering.poses import BALL, SLIDING, TURNING

_DARKNESS = 0.4


def on_field(table: Table) -> Mesh:
    radius, toe, centre = table.ball_radius, -table.figure.toe, (0.0, 0.0, 0.0)
    quads = [
        capsule_quad(centre, centre, (radius, radius, 1.0, _DARKNESS * 1.2), BALL),
        capsule_quad(centre, centre, (radius, radius, 0.0, 0.9), BALL),
    ]
    shaft = (0, -table.width, 0), (0, 2 * table.width, 0), (table.rod_radius, table.rod_radius, 1.0, _DARKNESS)
    for rod in table.rods:
        quads.append(capsule_quad(*shaft, SLIDING + rod.index))
        for k in range(rod.figures):
            y, pose = rod.figure_y(0.0, k), TURNING + rod.index
            quads += [
                capsule_quad((0, y, toe), (0, y, 0.012), (0.007, 0.016, 1.0, _DARKNESS), pose),
                capsule_quad((0, y - 0.005, toe), (0, y + 0.005, toe), (0.008, 0.008, 0.0, 0.65), pose),
            ]
    return joined(quads)
