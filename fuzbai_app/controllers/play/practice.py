"""Playing on from a moment of a log."""

from contextlib import suppress
from dataclasses import dataclass

from fuzbai_app.agents.roster import BUILT_IN
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError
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
    params = usual
    if log.header.source == "simulator":
        with suppress(FuzbaiError):
            changes = {
                c.key: bool(c.value) if isinstance(usual.get(c.key), bool) else c.value
                for c in log.changes
                if c.time <= frame.time and c.key in specs()
            }
            params = Params.from_toml(log.header.params).changed(changes)
    people = [team for team in Team if team.label in log.header.people.split()]
    agents = {team: log.header.names[team] for team in Team if team not in people}
    built_in = {team: name for team, name in agents.items() if name in BUILT_IN}
    # The side that a person played, or else one that no built-in agent had. Blue, if that leaves both or neither.
    sides = people or [team for team in Team if team not in built_in]
    side = Team.RED if sides == [Team.RED] else Team.BLUE
    return Practice(frame, params, side, built_in.get(side.opponent, "club"))
