"""The time limit on keeping the ball at one rod."""

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

LIMIT = 10.0  # s


class PossessionRule:
    """The count runs while the ball is in a rod's reach, waits in a dead zone, and starts anew at another rod."""

    def __init__(self) -> None:
        self.rod: Rod | None = None
        self.held = 0.0

    def watch(self, time: float, seconds: float, rod: Rod | None) -> Event | None:
        if rod is None:
            return None
        if rod is not self.rod and not (self.rod and _both_rear(rod, self.rod)):
            self.held = 0.0
        else:
            self.held += seconds
        self.rod = rod
        if self.held <= LIMIT + 1e-6:
            return None
        holder = "goalkeeper and defence" if rod.role <= Role.DEFENCE else rod.role.label
        reason = f"{rod.team.label.title()} {holder} kept the ball over {LIMIT:g} s"
        return Event(time, Call.FOUL, reason, rod.team, rod.index)


def _both_rear(one: Rod, other: Rod) -> bool:
    return one.team is other.team and max(one.role, other.role) <= Role.DEFENCE
