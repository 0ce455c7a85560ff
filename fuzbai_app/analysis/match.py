"""One log, analysed; and its statistics over any range of time. None means that the log can't tell."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from fuzbai_app.analysis import possession
from fuzbai_app.analysis.moves import BallMove, find_moves
from fuzbai_app.analysis.shots import Goal, Outcome, Shot, find_goals, find_shots
from fuzbai_app.analysis.sight import Sight, TimeSeen
from fuzbai_app.analysis.touches import Touch, find_touches
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table.events import Call, Event, fouls, tally
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.players import Participant

Pair = tuple[int, int]
Range = tuple[float, float]
WHOLE: Range = (-np.inf, np.inf)
_RESTING, _ROLLING = 0.02, 0.15  # m/s, between which a ball begins to count in a heat map


class _HasTime(Protocol):
    @property
    def time(self) -> float: ...


_Item = TypeVar("_Item", bound=_HasTime)


def within(items: Sequence[_Item], span: Range) -> list[_Item]:
    return [item for item in items if span[0] <= item.time <= span[1]]


@dataclass(frozen=True)
class MatchStatistics:
    table: Table
    duration: float
    frames: int
    score: Pair | None = None
    fouls: Pair | None = None
    dead_balls: int | None = None
    seconds_by_rod: Floats | None = None
    possession: tuple[float, float] | None = None
    all_touches: int | None = None
    touches: Pair | None = None
    shots: Pair | None = None
    on_target: Pair | None = None
    saves: Pair | None = None
    passes: Pair | None = None
    turnovers: Pair | None = None
    own_goals: Pair | None = None  # by the team that put them in
    fastest_shot: tuple[float | None, float | None] = (None, None)
    abandoned: bool = False
    drill: bool = False
    inferred: bool = False  # the score is from the ball's track, and from no referee
    free_play: bool = False  # which nobody wins
    in_sight: TimeSeen = field(default_factory=TimeSeen)

    @property
    def in_totals(self) -> bool:
        return not (self.abandoned or self.drill)


def _count(teams: Sequence[Team | None]) -> Pair:
    return teams.count(Team.RED), teams.count(Team.BLUE)


class Analysis:
    def __init__(self, log: MatchLog) -> None:
        self.log = log
        rally = possession.rallies(log)
        self.seconds = possession.playing_seconds(log, rally)
        self.clock = np.cumsum(self.seconds)
        self.sight = sight = Sight(log, rally)
        self.has_ball = bool(np.isfinite(log.frames.ball_velocity).any())
        # Whether touches can be put down to a rod, on which shots and passes depend.
        self.attributed = self.has_ball and log.table.has_rods
        self.touches: list[Touch] = find_touches(log, rally, sight)
        self.holders = possession.holders(log, rally, sight, self.touches)
        self.goals: list[Goal] = find_goals(log, self.touches, sight)
        self.shots: list[Shot] = find_shots(log, self.touches, self.goals, sight)
        self.measured_shots = [shot for shot in self.shots if shot.touch.measured]  # only these have a chance
        moves = find_moves(self.touches, self.shots) if self.attributed else []
        self.moves: list[BallMove] = [move for move in moves if sight.shows(move.start.time, move.end.time)]

    def calls(self, call: Call, span: Range = WHOLE) -> list[Event]:
        return [event for event in within(self.log.events or (), span) if event.call is call]

    def heat_weights(self) -> Floats:
        """Each frame's playing time fades to none as the ball stops, so that a dead ball is not the hottest spot."""
        speed = np.hypot(*self.log.frames.ball_velocity[:, :2].T)
        share: Floats = np.interp(np.nan_to_num(speed, nan=_ROLLING), (_RESTING, _ROLLING), (0.0, 1.0))
        return self.seconds * share

    def in_sight(self, span: Range = WHOLE) -> TimeSeen:
        rows = self.log.frames.span(*span)
        seen = float(self.seconds[rows][self.sight.followed[rows]].sum())
        return TimeSeen(round(seen, 6), round(self.sight.unseen_seconds(*span), 6))

    def statistics(self, span: Range = WHOLE, player: Participant | None = None) -> MatchStatistics:
        """With a player, what a rod does counts only while they held it. Score and possession are the side's."""
        rows, scored = self.log.frames.span(*span), self.log.events is not None
        refereed = scored and not self.log.calls_inferred
        inferred = self.log.header.source == "import"  # a track shows goals, but no fouls or dead balls
        seconds, events = self.seconds[rows], within(self.log.events or (), span)
        by_rod = None if self.holders is None else possession.seconds_by_rod(self.holders[rows], seconds)
        held = player.holds if player else lambda rod, time: True
        touches = [touch for touch in within(self.touches, span) if held(touch.rod, touch.time)]
        shots = [shot for shot in within(self.shots, span) if held(shot.rod, shot.time)]
        saved = [s for s in within(self.shots, span) if s.outcome is Outcome.SAVED and held(s.stopped_by, s.time)]
        moves = [move for move in within(self.moves, span) if held(move.start.rod, move.time)]
        own_goals = [g for g in within(self.goals, span) if g.own and g.kick and held(g.kick.rod, g.kick.time)]

        def count(teams: Sequence[Team | None]) -> Pair | None:
            return _count(teams) if self.attributed else None

        measured = [shot for shot in shots if shot.touch.measured]
        red, blue = (max((s.touch.speed for s in measured if s.team is team), default=None) for team in Team)
        return MatchStatistics(
            table=self.log.table,
            duration=round(float(seconds.sum()), 6),
            frames=len(seconds),
            score=tally(events) if scored else None,
            fouls=fouls(events) if refereed and not inferred else None,
            dead_balls=len(self.calls(Call.DEAD_BALL, span)) if refereed and not inferred else None,
            seconds_by_rod=by_rod,
            possession=None if by_rod is None else possession.team_shares(by_rod),
            all_touches=len(touches) if self.has_ball else None,
            touches=count([touch.team for touch in touches]),
            shots=count([shot.team for shot in shots]),
            on_target=count([shot.team for shot in shots if shot.outcome in (Outcome.GOAL, Outcome.SAVED)]),
            saves=count([shot.team.opponent for shot in saved]),
            passes=count([move.start.team for move in moves if move.is_pass]),
            turnovers=count([move.start.team for move in moves if not move.is_pass]),
            own_goals=count([goal.team.opponent for goal in own_goals]) if scored else None,
            fastest_shot=(red, blue),
            abandoned=self.log.abandoned,
            drill=bool(self.log.header.drill),
            inferred=self.log.calls_inferred,
            free_play=self.log.header.rules == RuleSet.FREE,
            in_sight=self.in_sight(span),
        )
