"""One table's dimensions in metres, in red's view. docs/explanation/the-fuzbai-table.md has the sources."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, ClassVar

from fuzbai_app.core.table import ramps
from fuzbai_app.core.table.checks import LIMITS, check_table
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.mirror import Mirror
from fuzbai_app.core.table.ramps import Point
from fuzbai_app.core.table.rod import OWN_INDICES, RIVAL_INDICES, Rod, RodLayout
from fuzbai_app.core.table.teams import Role, Team

_LENGTH, _WIDTH, _GOAL_WIDTH = 1.210, 0.700, 0.200
_CAMERA_X = (0.100, 1.100)
_LAYOUT = (
    RodLayout(0.080, 1, 0.0, 0.190, 0.258),
    RodLayout(0.230, 2, 0.238, 0.356, 0.055),
    RodLayout(0.530, 5, 0.118, 0.116, 0.055),
    RodLayout(0.830, 3, 0.208, 0.180, 0.055),
)
_GOAL_SHARE = 0.4  # of the width: our guess at the goal of a small table that nobody measured
_SMALL = 0.9  # m; a shorter one is taken to have lower walls too


@dataclass(frozen=True, slots=True)
class Table:
    """`Table()` is FuzbAI's. One that can't exist is refused by name."""

    UNCOMPILED: ClassVar = ("layout",)

    name: str = "FuzbAI"
    length: float = _LENGTH
    width: float = _WIDTH
    goal_width: float = _GOAL_WIDTH
    ball_diameter: float = 0.035
    ramps: bool = True
    layout: tuple[RodLayout, ...] = _LAYOUT  # red's, from goalkeeper to attack; none if the rods are unknown
    goal_height: float = 0.093
    wall_height: float = 0.170
    ball_mass: float = 0.0287
    note: str = ""  # where the numbers came from

    # The same on every table: the agents' skills were found with these.
    figure: Figure = field(default_factory=Figure, init=False, repr=False)
    rod_radius: float = field(default=0.007, init=False, repr=False)
    rod_height: float = field(default=0.0855, init=False, repr=False)
    rod_mass: float = field(default=1.0, init=False, repr=False)
    # Ours: with its motor, a rod needs most of the torque limit to reach its measured acceleration.
    rod_inertia: float = field(default=1.2e-3, init=False, repr=False)
    # Ours: a pocket that keeps all but freak shots.
    goal_depth: float = field(default=0.100, init=False, repr=False)
    goal_drop: float = field(default=0.045, init=False, repr=False)
    camera_height: float = field(default=1.0, init=False, repr=False)
    serve_y: float = field(default=0.077, init=False, repr=False)
    serve_speed: float = field(default=0.5, init=False, repr=False)  # m/s at most, along each axis

    ball_radius: float = field(init=False, repr=False, compare=False)
    middle: float = field(init=False, repr=False, compare=False)  # the y of the goals' middle, and of the cameras
    camera_x: tuple[float, float] = field(init=False, repr=False, compare=False)
    has_rods: bool = field(init=False, repr=False, compare=False)
    rods: tuple[Rod, ...] = field(init=False, repr=False, compare=False)  # from red's goal to blue's
    own_rods: tuple[Rod, ...] = field(
        init=False, repr=False, compare=False
    )  # red's by role, which either team holds in its own view
    mirror: Mirror = field(init=False, repr=False, compare=False)
    _between_rods: tuple[float, ...] = field(init=False, repr=False, compare=False)
    _side_planes: tuple[Point, ...] = field(init=False, repr=False, compare=False)
    _corner_planes: tuple[Point, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_table(self)
        for key in LIMITS:  # a whole number would be compiled as one
            object.__setattr__(self, key, float(getattr(self, key)))
        radius, rods = self.ball_diameter / 2, self._build_rods()
        stretch = self.length / _LENGTH
        derived = {
            "ball_radius": radius,
            "middle": self.width / 2,
            "camera_x": (_CAMERA_X[0] * stretch, _CAMERA_X[1] * stretch),
            "has_rods": bool(rods),
            "rods": rods,
            "own_rods": tuple(rod for rod in rods if rod.team is Team.RED),
            "mirror": Mirror(self.length, self.width),
            "_between_rods": tuple((one.x + other.x) / 2 for one, other in pairwise(rods)),
            "_side_planes": ramps.raised(ramps.SIDE_PLANES, radius),
            "_corner_planes": ramps.raised(ramps.CORNER_PLANES, radius),
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, tuple(getattr(self, given.name) for given in fields(self) if given.init)

    def _build_rods(self) -> tuple[Rod, ...]:
        """Blue is red turned half round, so that neither side has an edge."""
        if not self.layout:
            return ()
        radius = self.ball_diameter / 2
        reach = math.sqrt((self.figure.foot_bottom + radius) ** 2 - (self.rod_height - radius) ** 2)
        side_reach = self.figure.foot_width / 2 + radius
        rods = []
        for role, given, index, twin in zip(Role, self.layout, OWN_INDICES, RIVAL_INDICES[::-1], strict=True):
            first = given.first(self.width)
            red = Rod(
                index, Team.RED, role, given.x, given.travel, given.figures, first, given.spacing, reach, side_reach
            )
            last = red.figure_y(1.0, red.figures - 1)
            rods += [red, replace(red, index=twin, team=Team.BLUE, x=self.length - red.x, first=self.width - last)]
        return tuple(sorted(rods, key=lambda rod: rod.index))

    @classmethod
    def bare(cls, length: float, width: float, ramps: bool = False) -> "Table":
        """A field for the ball alone: its rods are unknown, or not eight."""
        name = f"Field of {length * 1000:.0f} × {width * 1000:.0f} mm"
        goal_width, scale = min(_GOAL_WIDTH, _GOAL_SHARE * width), min(1.0, max(0.4, length / _SMALL))
        heights = FUZBAI.goal_height * scale, FUZBAI.wall_height * scale
        return cls(name, length, width, goal_width, FUZBAI.ball_diameter, ramps, (), *heights)

    def has_size(self, length: float, width: float) -> bool:
        return math.isclose(self.length, length) and math.isclose(self.width, width)

    def same_as(self, other: "Table") -> bool:
        """Whether only their names and notes differ."""
        return replace(self, name=other.name, note=other.note) == other

    def view(self, team: Team, frame: Frame) -> Frame:
        """A frame of red's view, as this team sees it."""
        return self.mirror.frame(frame) if team else frame

    def goal_line(self, attacker: Team) -> float:
        """The x of the line that this team shoots at."""
        return 0.0 if attacker else self.length

    def between_posts(self, y: float) -> bool:
        return abs(y - self.middle) < self.goal_width / 2

    def nearest_rod(self, x: float) -> Rod:
        borders = self._between_rods  # a binary search of these seven, written out so that it compiles
        index = 0 if x < borders[3] else 4
        index += 0 if x < borders[index + 1] else 2
        return self.rods[index if x < borders[index] else index + 1]

    def rod_in_reach(self, x: float, y: float) -> Rod | None:
        """The rod that can play a ball lying here; None in a dead zone."""
        if not self.has_rods:
            return None
        rod = self.nearest_rod(x)
        return rod if rod.reaches(x, y) else None

    def moving_mass(self, rod: Rod) -> float:
        return self.rod_mass + rod.figures * self.figure.mass

    def swing_gap(self, ahead: float, z: float, angle: float) -> float:
        """Seen along a rod: the gap between its figures and a ball `ahead` of its axis. Never too large."""
        return self.figure.gap(ahead, self.rod_height - z, angle, self.ball_radius)

    def bearing(self, ahead: float) -> float:
        """The angle at which a rod's feet point at a ball on the floor, `ahead` of its axis."""
        return math.atan2(-ahead, self.rod_height - self.ball_radius)

    def clearance(self, x: float, y: float) -> float:
        """How far a ball here can roll, in any direction, before it meets a ramp, a wall or a goal."""
        if x + x > self.length:
            x = self.length - x
        if y + y > self.width:
            y = self.width - y
        if not self.ramps:
            return min(x, y) - self.ball_radius
        corner = (x - ramps.EDGE_X) * ramps.EDGE_COS + (y - ramps.EDGE_Y) * ramps.EDGE_SIN
        return min(x - self.ball_radius, y - ramps.EDGE_Y - ramps.LEAD, corner - ramps.LEAD)

    def resting_height(self, x: float, y: float) -> float:
        """The height of the centre of a ball that lies here."""
        height = self.ball_radius
        if not self.ramps or self.clearance(x, y) > 0:
            return height
        x, y = min(x, self.length - x), min(y, self.width - y)
        for _, q, r in self._side_planes:
            height = max(height, q * y + r)
        if x < ramps.EDGE_X + ramps.LEAD and y < ramps.CORNER_WIDTH:
            corner = math.inf
            for p, q, r in self._corner_planes:
                corner = min(corner, p * x + q * y + r)
            height = max(height, corner)
        return height

    def corner_ramps(self) -> list[list[Point]]:
        """The corner ramp's points, placed in each of the four corners."""
        return [
            [(self.length - x if right else x, self.width - y if low else y, z) for x, y, z in ramps.CORNER_RAMP]
            for right in (False, True)
            for low in (False, True)
        ]


@lru_cache(16)  # the same table crosses a pipe 100 times a second
def _rebuilt(*given: Any) -> Table:
    return Table(*given)


FUZBAI = Table()
