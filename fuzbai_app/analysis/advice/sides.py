"""One player's side of one game, as the advice needs it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fuzbai_app.analysis.match import Pair
from fuzbai_app.analysis.sight import TimeSeen
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.profiles.rating import Conditions
from fuzbai_app.play.seats.ladder import RATINGS
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.recording.log import Header, MatchLog, PositionSwap
from fuzbai_app.recording.players import Participant, participants
from fuzbai_app.runtime.names import name_key


@dataclass(frozen=True)
class Side:
    log: Path | None
    team: Team
    person: bool
    opponent: str
    opponent_rating: float | None
    familiar: bool  # on the kind of table and log that the baselines come from
    in_sight: TimeSeen
    score: tuple[int, int] | None  # for and against
    tallies: Floats  # the player's, and then the opponent's


def side_of(
    path: Path | None,
    header: Header,
    team: Team,
    familiar: bool,
    in_sight: TimeSeen,
    score: Pair | None,
    tallies: Floats,
) -> Side:
    """`score` and `tallies` have red first."""
    opponent, rating = header.names[team.opponent], opponent_rating(header, team)
    score, tallies = score and (score[team], score[team.opponent]), tallies[[team, team.opponent]]
    return Side(path, team, header.is_person(team), opponent, rating, familiar, in_sight, score, tallies)


def is_familiar(log: MatchLog) -> bool:
    return log.header.source == "simulator" and log.table.same_as(FUZBAI)


def pooled_players(header: Header, swaps: Sequence[PositionSwap] = ()) -> list[Participant]:
    """Gives the names under which games are pooled. A built-in agent's namesake is not pooled with that agent."""
    return [
        replace(player, name=f"{player.name} (not the built-in)")
        if name_key(player.name) in RATINGS and not header.built_in_agent(player.team)
        else player
        for player in participants(header, swaps)
    ]


def opponent_rating(header: Header, team: Team) -> float | None:
    """Known only for a built-in agent, which is the easier the more help a person has against it."""
    rating = RATINGS.get(header.built_in_agent(team.opponent) or "")
    if rating is not None and header.is_person(team) and 0 < header.speed <= 1:
        with suppress(ValueError):  # the log names no help
            return rating - Conditions(header.speed, Assist(header.assist)).advantage
    return rating
