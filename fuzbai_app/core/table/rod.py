"""A rod: where it lies, and where its figures stand."""

import math
from dataclasses import dataclass

from fuzbai_app.core.table.teams import Role, Team

# In its own view, either team holds red's rods. Both run from red's goal to blue's.
OWN_INDICES = (0, 1, 3, 5)
RIVAL_INDICES = (2, 4, 6, 7)
# Each team's rods from goalkeeper to attack, in red's view.
TEAM_INDICES = (OWN_INDICES, RIVAL_INDICES[::-1])
_SEATS = sorted((index, team, role) for team in Team for index, role in zip(TEAM_INDICES[team], Role, strict=True))
ROD_TEAMS = tuple(team for _, team, _ in _SEATS)
ROD_ROLES = tuple(role for _, _, role in _SEATS)
ROD_LABELS = tuple(f"{team.label} {role.label}" for _, team, role in _SEATS)


@dataclass(frozen=True, slots=True)
class RodLayout:
    """One of red's rods, as a table file gives it."""

    x: float
    figures: int
    spacing: float
    travel: float
    first_offset: float | None = None  # y of the first figure at position 0; None centres the figures

    @property
    def span(self) -> float:
        """From the first figure at one end stop to the last figure at the other."""
        return self.travel + (self.figures - 1) * self.spacing

    def first(self, width: float) -> float:
        return (width - self.span) / 2 if self.first_offset is None else self.first_offset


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
    # How far from the axis, and from a figure's middle, a foot can touch a ball on the floor.
    reach: float
    side_reach: float

    @property
    def label(self) -> str:
        return ROD_LABELS[self.index]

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

    def covers(self, y: float) -> bool:
        """Whether some figure can be slid to a ball at this y."""
        return math.isfinite(y) and abs(self.beside(0.5, y)) <= self.travel / 2 + self.side_reach

    def reaches(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.reach and self.covers(y)
