"""What a person's hand is doing, for the screen and for lessons."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzbai_app.core.table.rod import OWN_INDICES, TEAM_INDICES
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team


class Deeds(NamedTuple):
    """How often a hand has done each thing in this game. Counts only rise, so a missed snapshot loses none."""

    stops: int = 0  # the ball came to be held
    moves: int = 0  # a held ball went 6 cm along the rod
    aimed: int = 0  # a held ball was kicked or passed along a line that the person had turned
    passes: int = 0  # a soft pass met the ball
    shots: int = 0  # a kick met the ball
    misses: int = 0  # a kick or pass met nothing


@dataclass(frozen=True, slots=True)
class HandState:
    rod: int  # 0 to 7
    stopping: bool = False  # ready to stop the ball
    holding: bool = False
    marker: tuple[tuple[float, float], ...] = ()  # while holding: from the ball to where a kick would meet a wall
    power: float = 0.0  # 0 to 1, while a kick of a held ball is wound up
    recovering: float = 0.0  # falls from 1 to 0 while the feet are out of the way after a kick at nothing
    deeds: Deeds = field(default_factory=Deeds)

    def in_reds_view(self, team: Team, table: Table) -> "HandState":
        """From `team`'s own view."""
        if team is Team.RED:
            return self
        marker = tuple(table.mirror.point(x, y) for x, y in self.marker)
        return replace(self, rod=TEAM_INDICES[team][OWN_INDICES.index(self.rod)], marker=marker)
