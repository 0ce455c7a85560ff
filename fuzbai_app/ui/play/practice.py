"""Playing on from a moment of a log."""

from contextlib import suppress
from dataclasses import dataclass

from fuzbai_app.agents.roster import LADDER
from fuzbai_app.errors import FuzbaiError
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.table.frames import Frame
from fuzbai_app.table.params import Params, specs
from fuzbai_app.table.teams import Team


@dataclass(frozen=True)
class Practice:
    frame: Frame
    params: Params  # as they were at that moment
    side: Team  # the person's
    opponent: str


def practice_at(frame: Frame, log: MatchLog, usual: Params) -> Practice:
    """The person gets the side that no built-in agent had, and else blue."""
    params, (red, blue) = usual, log.header.names
    if log.header.source == "simulator":
        with suppress(FuzbaiError):
            changes = {
                c.key: bool(c.value) if isinstance(usual.get(c.key), bool) else c.value
                for c in log.changes
                if c.time <= frame.time and c.key in specs()
            }
            params = Params.from_toml(log.header.params).changed(changes)
    side = Team.RED if blue in LADDER and red not in LADDER else Team.BLUE
    other = log.header.names[side.opponent]
    return Practice(frame, params, side, other if other in LADDER else "club")
