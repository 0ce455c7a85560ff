"""A competition as it stands. Standings and bracket are derived from this, and never stored.

The values of its enums are stored, so they never change. The words for them are in `listings`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.errors import FuzbaiError

MAX_TEAMS, MAX_TABLES, MAX_NAME, MAX_SCORE = 64, 4, 60, 999
SCORINGS = (2024, 2026)
FORFEIT_GOALS = 5  # where games have no limit on goals
Score = tuple[int, int]


@dataclass(frozen=True)
class Format:
    scoring: int = 2026
    tables: int = MAX_TABLES
    seconds: float = 120.0
    goals: int = 5
    seed: int = 0
    params: str = ""  # TOML

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS:
            raise FuzbaiError(f"The scoring is that of 2024 or of 2026, not {self.scoring}.")
        if not 1 <= self.tables <= MAX_TABLES:
            raise FuzbaiError(f"A competition has 1 to {MAX_TABLES} tables, not {self.tables}.")
        self.rules(RuleSet.QUALIFICATION)
        Params.from_toml(self.params)

    @cached_property
    def table(self) -> Table:
        """Every game is played on this table."""
        return Params.from_toml(self.params).made_for or FUZBAI

    @property
    def by_pairs(self) -> bool:
        """This is true if pairs of games are won, drawn and lost, and not single games."""
        return self.scoring == 2026

    def rules(self, kind: RuleSet) -> Rules:
        return Rules(kind, self.seconds, self.goals)


class TeamStatus(StrEnum):
    IN = "in"
    STRUCK = "struck"  # withdrawn in the qualification: none of its games count
    RETIRED = "retired"  # withdrawn in the knock-out: its results stand, and it forfeits what is left


@dataclass(frozen=True)
class Entrant:
    id: int
    name: str
    agent: str
    port: int | None = None
    standing: TeamStatus = TeamStatus.IN


class GameState(StrEnum):
    """A running game is still `PENDING` on disk, so a kill simply leaves it to be played."""

    PENDING = "pending"
    FORCED = "forced"  # to play without waiting for a missing team
    FINISHED = "finished"
    FORFEIT = "forfeit"  # by the side that has no goals
    VOID = "void"
    FAILED = "failed"  # through no team's fault


class KnockoutRound(StrEnum):
    QUALIFICATION = ""
    LAST_16 = "last_16"
    QUARTER_FINAL = "quarter_final"
    SEMI_FINAL = "semi_final"
    THIRD_PLACE = "third_place"
    FINAL = "final"


class Reason(StrEnum):
    """Says why a game's result is not simply that of its table."""

    NONE = ""
    BY_HAND = "by_hand"
    TABLE_STOPPED = "table_stopped"
    ERROR = "error"


GameKey = tuple[KnockoutRound, int, int]


@dataclass(frozen=True)
class GameEnd:
    """A table reports this when a game has ended."""

    score: Score = (0, 0)
    log: Path | None = None
    reason: Reason = Reason.NONE
    error: str = ""
    failed_team: Team | None = None


@dataclass(frozen=True)
class CompetitionGame:
    """In the knock-out, red is a team's agent and blue the other team's people."""

    red: int
    blue: int
    tie: KnockoutRound = KnockoutRound.QUALIFICATION
    state: GameState = GameState.PENDING
    score: Score | None = None
    log: str = ""  # a file in the folder's logs
    reason: Reason = Reason.NONE
    error: str = ""  # as it was raised, such as an agent's traceback; only ever shown
    attempt: int = 0  # counts the organiser's changes, so that a result from before one is dropped

    @property
    def key(self) -> GameKey:
        return self.tie, self.red, self.blue

    @property
    def to_play(self) -> bool:
        return self.state in (GameState.PENDING, GameState.FORCED)

    @property
    def settled(self) -> bool:
        return self.state in (GameState.FINISHED, GameState.FORFEIT, GameState.VOID)

    @property
    def counted(self) -> Score | None:
        return self.score if self.state in (GameState.FINISHED, GameState.FORFEIT) else None

    @property
    def forfeited_by(self) -> int | None:
        if self.state is not GameState.FORFEIT or self.score is None:
            return None
        return self.blue if self.score[Team.RED] else self.red


def double_round_robin(teams: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs the teams by the circle method, so no team is twice in a round. The second half swaps the colours."""
    circle, first_half = [*teams, *[-1] * (len(teams) % 2)], []
    for number in range(len(circle) - 1):
        pairs = zip(circle[: len(circle) // 2], circle[::-1], strict=False)
        first_half += [(b, a) if number % 2 else (a, b) for a, b in pairs if -1 not in (a, b)]
        circle.insert(1, circle.pop())
    return first_half + [(blue, red) for red, blue in first_half]


@dataclass(frozen=True)
class Competition:
    format: Format = field(default_factory=Format)
    teams: dict[int, Entrant] = field(default_factory=dict)
    games: dict[GameKey, CompetitionGame] = field(default_factory=dict)  # only those that were played or changed

    def game(self, tie: KnockoutRound, red: int, blue: int) -> CompetitionGame:
        return self.games.get((tie, red, blue)) or CompetitionGame(red, blue, tie)

    def names(self, game: CompetitionGame) -> tuple[str, str]:
        return self.teams[game.red].name, self.teams[game.blue].name

    @cached_property
    def team_names(self) -> tuple[str, ...]:
        return tuple(team.name for team in self.teams.values())

    @cached_property
    def schedule(self) -> list[CompetitionGame]:
        """Every qualification game, so that its number stays when a team withdraws."""
        return [self.game(KnockoutRound.QUALIFICATION, *pair) for pair in double_round_robin(list(self.teams))]

    @cached_property
    def qualification(self) -> list[CompetitionGame]:
        struck = {team.id for team in self.teams.values() if team.standing is TeamStatus.STRUCK}
        return [game for game in self.schedule if game.red not in struck and game.blue not in struck]

    @property
    def qualified(self) -> bool:
        return bool(self.qualification) and all(game.settled for game in self.qualification)

    def pair(self, one: int, other: int) -> tuple[CompetitionGame, CompetitionGame]:
        """Returns the two qualification games between these teams."""
        return self.game(KnockoutRound.QUALIFICATION, one, other), self.game(KnockoutRound.QUALIFICATION, other, one)

    def pair_goals(self, one: int, other: int) -> Score:
        (a, b), (c, d) = (game.counted or (0, 0) for game in self.pair(one, other))
        return a + d, b + c

    def forfeits(self, team: int) -> list[CompetitionGame]:
        return [game for game in self.qualification if game.forfeited_by == team]
