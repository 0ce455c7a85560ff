"""One player's side of one game, as the advice needs it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.profiles.levels import Conditions
from fuzbai_app.play.seats.ladder import RATINGS
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.recording.log import Header


@dataclass(frozen=True)
class Side:
    log: Path | None
    team: Team
    person: bool
    opponent: str
    opponent_rating: float | None
    familiar: bool  # on the kind of table and log that the baselines come from
    seconds: float
    score: tuple[int, int] | None  # for and against
    tallies: Floats  # the player's, and then the opponent's


def name_key(name: str) -> str:
    return name.strip().casefold()


def is_person(header: Header, team: Team) -> bool:
    return team.label in header.people.split()


def opponent_rating(header: Header, team: Team) -> float | None:
    """Known only for a built-in agent, which is the easier the more help a person has against it."""
    rating = RATINGS.get(name_key(header.names[team.opponent]))
    if rating is None or is_person(header, team.opponent):
        return None
    if is_person(header, team) and 0 < header.speed <= 1:
        with suppress(ValueError):  # the log names no help
            return rating - Conditions(header.speed, Assist(header.assist)).advantage
    return rating
