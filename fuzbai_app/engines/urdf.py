"""The table as a URDF, for other simulators. Its origin is the centre spot, and its joints are in red's view."""

import math
from pathlib import Path
from xml.etree import ElementTree as Xml

import numpy as np
from scipy.spatial import ConvexHull

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import shapes
from fuzbai_app.core.physics.drives import MOTOR_FORCE, TORQUE
from fuzbai_app.core.table.ramps import Point
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.runtime.files import replacing

_ALONG_Y = (math.pi / 2, 0.0, 0.0)
_COLOURS = {
    "floor": "0.18 0.54 0.3 1",
    "wall": "0.66 0.46 0.28 1",
    "pocket": "0.1 0.1 0.1 1",
    "steel": "0.7 0.7 0.75 1",
}
_COLOURS |= {"red": "0.9 0.28 0.3 1", "blue": "0.24 0.56 0.97 1"}


def _text(*numbers: float) -> str:
    return " ".join(f"{number:.6g}" for number in numbers)


def _link(robot: Xml.Element, name: str, mass: float, inertia: float) -> Xml.Element:
    link = Xml.SubElement(robot, "link", name=name)
    inertial, moment = Xml.SubElement(link, "inertial"), _text(inertia)
    Xml.SubElement(inertial, "mass", value=_text(mass))
    Xml.SubElement(inertial, "inertia", ixx=moment, iyy=moment, izz=moment, ixy="0", ixz="0", iyz="0")
    return link


def _solid(link: Xml.Element, material: str, centre: Point, turned: Point, kind: str, size: dict[str, str]) -> None:
    for use in ("collision", "visual"):
        part = Xml.SubElement(link, use)
        Xml.SubElement(part, "origin", xyz=_text(*centre), rpy=_text(*turned))
        Xml.SubElement(Xml.SubElement(part, "geometry"), kind, size)
    Xml.SubElement(part, "material", name=material)


def _box(link: Xml.Element, material: str, centre: Point, half: Point, turned: Point) -> None:
    _solid(link, material, centre, turned, "box", {"size": _text(*(2 * side for side in half))})


def _bar(link: Xml.Element, material: str, centre: Point, radius: float, length: float) -> None:
    _solid(link, material, centre, _ALONG_Y, "cylinder", {"radius": _text(radius), "length": _text(length)})


def _joint(robot: Xml.Element, name: str, kind: str, parent: str, place: Point, limits: tuple[float, ...]) -> None:
    joint = Xml.SubElement(robot, "joint", name=name, type=kind)
    Xml.SubElement(joint, "parent", link=parent)
    Xml.SubElement(joint, "child", link=f"{name}_link")
    Xml.SubElement(joint, "origin", xyz=_text(*place))
    Xml.SubElement(joint, "axis", xyz="0 1 0")
    Xml.SubElement(joint, "limit", dict(zip(("lower", "upper", "effort", "velocity"), map(_text, limits), strict=True)))


def _add_rod(robot: Xml.Element, rod: Rod, params: Params, table: Table) -> None:
    slide, turn, limits = f"rod{rod.index}_slide", f"rod{rod.index}_turn", params.drives.motor(rod.role)
    _link(robot, f"{slide}_link", 1e-3, 1e-6)
    link = _link(robot, f"{turn}_link", table.moving_mass(rod), table.rod_inertia)
    _bar(link, "steel", (0, -rod.travel / 2, 0), table.rod_radius, table.width + rod.travel)
    boxes, tip = shapes.figure(table.figure)
    for y in (rod.figure_y(0.0, figure) - table.width / 2 for figure in range(rod.figures)):
        for box in boxes:
            _box(link, rod.team.label, (box.centre[0], y, box.centre[2]), box.half, (0, box.pitch, 0))
        _bar(link, rod.team.label, (0, y, tip.centre[2]), tip.radius, tip.length)
    axis = rod.x - table.length / 2, 0, table.rod_height
    _joint(robot, slide, "prismatic", "cabinet", axis, (0, rod.travel, MOTOR_FORCE, limits.slide_speed))
    _joint(robot, turn, "revolute", f"{slide}_link", (0, 0, 0), (-math.tau, math.tau, TORQUE, limits.turn_speed))


def _add_ramps(cabinet: Xml.Element, table: Table, mesh: Path) -> None:
    for centre, half, roll in shapes.side_ramps(table):
        _box(cabinet, "floor", centre, half, (roll, 0, 0))
    for x, y in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        _solid(cabinet, "floor", (0, 0, 0), (0, 0, 0), "mesh", {"filename": mesh.name, "scale": _text(x, y, 1)})
    _write(mesh, _ramp_mesh(table))


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")


def ramp_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}-ramp.obj")


def save_urdf(path: Path, params: Params, table: Table = FUZBAI) -> None:
    """Also writes the corner ramp's mesh beside it, if the table has ramps."""
    robot = Xml.Element("robot", name="fuzbai")
    for name, rgba in _COLOURS.items():
        Xml.SubElement(Xml.SubElement(robot, "material", name=name), "color", rgba=rgba)
    cabinet = _link(robot, "cabinet", 0, 0)
    for box in shapes.cabinet(table):
        _box(cabinet, box.surface, box.centre, box.half, (0, 0, 0))
    if table.ramps:
        _add_ramps(cabinet, table, ramp_file(path))
    for rod in table.rods:
        _add_rod(robot, rod, params, table)
    Xml.indent(robot)
    _write(path, Xml.tostring(robot, "unicode", xml_declaration=False))


def _ramp_mesh(table: Table) -> str:
    points = shapes.corner_ramps(table)[0]
    hull, lines = ConvexHull(points), [f"v {_text(*point)}" for point in points]
    for corners, plane in zip(hull.simplices, hull.equations, strict=True):
        a, b, c = hull.points[corners]
        outward = np.cross(b - a, c - a) @ plane[:3] > 0
        lines.append("f {} {} {}".format(*corners[:: 1 if outward else -1] + 1))
    return "\n".join(lines)
