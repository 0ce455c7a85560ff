"""The table's dimensions in metres, in red's view. docs/table.md gives their sources."""

import math
from dataclasses import dataclass

from fuzbai_app.table.teams import Role, Team

LENGTH = 1.210
WIDTH = 0.700
WALL_HEIGHT = 0.170
GOAL_WIDTH = 0.200
GOAL_HEIGHT = 0.093
GOAL_DEPTH = 0.100  # ours, like the drop: a pocket that keeps all but freak shots
GOAL_DROP = 0.045
GRAVITY = 9.81

BALL_RADIUS = 0.0175
BALL_MASS = 0.0287
SERVE_Y = 0.077
SERVE_SPEED = 0.5

ROD_RADIUS = 0.007
ROD_HEIGHT = 0.0855
ROD_MASS = 1.0
# Ours: with its motor, a rod needs most of the torque limit to reach its measured acceleration.
ROD_INERTIA = 1.2e-3
ROD_SPACING = 0.150

# A figure, measured from the rod's axis. Width runs along the rod, depth across it.
FIGURE_MASS = 0.2
HEAD_TOP = 0.030
SHOULDER_WIDTH = 0.032
SHOULDER_DEPTH = 0.027
LEG_TOP = 0.013
LEG_BOTTOM = 0.0595
LEG_WIDTH = 0.016
LEG_DEPTH_TOP = 0.017
LEG_DEPTH_BOTTOM = 0.009
FOOT_BOTTOM = 0.0745
FOOT_WIDTH = 0.020
FOOT_DEPTH = 0.010
TOE = FOOT_BOTTOM - FOOT_DEPTH / 2  # centre of the rounded tip

# How far from a rod's axis, and from a figure's middle, a foot can touch a ball on the floor.
REACH = math.sqrt((FOOT_BOTTOM + BALL_RADIUS) ** 2 - (ROD_HEIGHT - BALL_RADIUS) ** 2)
SIDE_REACH = FOOT_WIDTH / 2 + BALL_RADIUS

CAMERA_X = (0.100, 1.100)
CAMERA_Y = 0.350
CAMERA_HEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Rod:
    index: int
    team: Team
    role: Role
    x: float
    travel: float
    figures: int
    first: float  # y of the first figure at position 0
    spacing: float

    @property
    def label(self) -> str:
        return f"{self.team.label} {self.role.label}"

    def figure_y(self, position: float, figure: int) -> float:
        return self.first + position * self.travel + figure * self.spacing

    def nearest_figure(self, position: float, y: float) -> int:
        if self.figures == 1:
            return 0
        figure = round((y - self.first - position * self.travel) / self.spacing)
        return 0 if figure < 0 else figure if figure < self.figures else self.figures - 1

    def beside(self, position: float, y: float) -> float:
        """How far y lies beyond the nearest figure's middle."""
        return y - self.figure_y(position, self.nearest_figure(position, y))

    def position_for(self, y: float, position: float) -> float:
        """The position that brings a figure to y, or closest to it, with the least sliding from `position`."""
        best, least = position, math.inf
        wanted, pitch = (y - self.first) / self.travel, self.spacing / self.travel
        for _ in range(self.figures):
            held = 0.0 if wanted < 0.0 else 1.0 if wanted > 1.0 else wanted
            cost = abs(held - position) + 12.0 * abs(wanted - held)
            if cost < least:
                best, least = held, cost
            wanted -= pitch
        return best

    def reaches(self, x: float, y: float) -> bool:
        return (
            abs(x - self.x) <= REACH
            and self.first - SIDE_REACH <= y <= self.figure_y(1.0, self.figures - 1) + SIDE_REACH
        )


def _build_rods() -> tuple[Rod, ...]:
    red = (
        Rod(0, Team.RED, Role.GOALKEEPER, 0.080, 0.190, 1, 0.258, 0.0),
        Rod(1, Team.RED, Role.DEFENCE, 0.230, 0.356, 2, 0.055, 0.238),
        Rod(3, Team.RED, Role.MIDFIELD, 0.530, 0.116, 5, 0.055, 0.118),
        Rod(5, Team.RED, Role.ATTACK, 0.830, 0.180, 3, 0.055, 0.208),
    )
    # Blue is red turned by half a turn, so that neither side has an edge.
    blue = tuple(
        Rod(
            7 - rod.index,
            Team.BLUE,
            rod.role,
            LENGTH - rod.x,
            rod.travel,
            rod.figures,
            WIDTH - rod.figure_y(1.0, rod.figures - 1),
            rod.spacing,
        )
        for rod in red
    )
    return tuple(sorted(red + blue, key=lambda rod: rod.index))


RODS = _build_rods()
# Each team's rods from goalkeeper to attack. In its own view, either team holds red's.
TEAM_RODS = tuple(tuple(sorted((r for r in RODS if r.team is t), key=lambda r: r.role)) for t in Team)
OWN_RODS = TEAM_RODS[Team.RED]
_FIRST_ROD_X = RODS[0].x


def nearest_rod(x: float) -> Rod:
    index = round((x - _FIRST_ROD_X) / ROD_SPACING)
    return RODS[0 if index < 0 else index if index < 8 else 7]


def rod_in_reach(x: float, y: float) -> Rod | None:
    """The rod that can play a ball lying here; None in a dead zone."""
    rod = nearest_rod(x)
    return rod if rod.reaches(x, y) else None


def swing_gap(ahead: float, z: float, angle: float) -> float:
    """Seen along a rod: the gap between its figures and a ball `ahead` of its axis. Never too large."""
    sin, cos = math.sin(angle), math.cos(angle)
    below = ROD_HEIGHT - z
    down = below * cos - ahead * sin
    across = ahead * cos + below * sin
    if down > TOE:
        return math.hypot(down - TOE, across) - FOOT_DEPTH / 2 - BALL_RADIUS
    if down < -HEAD_TOP:
        return math.hypot(down + HEAD_TOP, across) - SHOULDER_DEPTH / 2 - BALL_RADIUS
    taper = 1.0 if down < LEG_BOTTOM - BALL_RADIUS else (TOE - down) / (TOE - LEG_BOTTOM + BALL_RADIUS)
    return abs(across) - (FOOT_DEPTH + taper * (SHOULDER_DEPTH - FOOT_DEPTH)) / 2 - BALL_RADIUS


def wrap_angle(angle: float) -> float:
    return (angle + math.pi) % math.tau - math.pi
