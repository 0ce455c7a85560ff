"""The time limit on keeping the ball at one rod."""

from fuzbai_app.core.rules.rulings import NOBODY, PLAY_ON, Decision, Ruling
from fuzbai_app.core.table.frames import TIME_TOLERANCE
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role

LIMIT = 10.0  # s


class PossessionRule:
    """The count runs while the ball is in a rod's reach, waits in a dead zone, and starts anew at another rod."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.holder = NOBODY  # a rod's index
        self.held = 0.0  # s

    def watch(self, table: Table, seconds: float, in_reach: int) -> Ruling:
        if in_reach == NOBODY:
            return PLAY_ON
        rod = table.rods[in_reach]
        same_holder = self.holder != NOBODY and _count_as_one(rod, table.rods[self.holder])
        self.holder, self.held = in_reach, self.held + seconds if same_holder else 0.0
        if self.held <= LIMIT + TIME_TOLERANCE:
            return PLAY_ON
        return Ruling(Decision.HELD_TOO_LONG, rod.team, in_reach, False)


def _count_as_one(one: Rod, other: Rod) -> bool:
    both_rear = one.role <= Role.DEFENCE and other.role <= Role.DEFENCE
    return one.team == other.team and (one.role == other.role or both_rear)
