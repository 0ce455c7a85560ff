"""What the page's process is told. It answers only with the number of viewers."""

from dataclasses import dataclass

from fuzbai_app.competition.model import Competition, GameKey
from fuzbai_app.present.scene import ShownTable

MAX_VIEWERS = 100


@dataclass(frozen=True)
class ShownCompetition:
    name: str
    competition: Competition
    starting: list[GameKey]  # the games for which a table is kept
    blocked: list[GameKey]  # the games that wait for a remote team
    awaited: list[int]  # those teams


@dataclass(frozen=True)
class CompetitionChanged:
    view: ShownCompetition | None


News = list[ShownTable] | CompetitionChanged
