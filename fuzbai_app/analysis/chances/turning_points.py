"""The few moments that did, or could have done, the most to decide a game."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from fuzbai_app.analysis.chances.captions import cover_in_words, lane_in_words
from fuzbai_app.analysis.chances.kicks import is_person
from fuzbai_app.analysis.chances.lanes import LEAST_CHANCE
from fuzbai_app.analysis.chances.results import Chances, ShotChance, ShotReview, Turn, TurningPoint
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.rod import ROD_ROLES
from fuzbai_app.core.table.teams import Team

FEWEST, MOST = 3, 5  # turning points in a game
GOOD_CHANCE = 0.4  # the probability of a goal from which a miss is reviewed
BETTER_BY = 0.5  # by which the best lane beats a wasted chance
_MOST_GOALS = 3  # while there is anything else to learn from
_LEAD_IN, _LEAD_OUT = 1.5, 1.0  # s
_AFTER_SERVE = 0.01  # s
_MINOR = 0.25  # of the greatest weight; a lighter moment only makes up the fewest
_AGENTS_MISS = 0.2  # of its weight, against a person, who has little to learn from it


def is_wasted(verdict: ShotReview) -> bool:
    best = verdict.options.best if verdict.options else None
    return not verdict.shot.scored and best is not None and best.chance >= verdict.shot.chance + BETTER_BY


def lead_in(analysis: Analysis, time: float) -> float:
    """Returns a time a little before, in the same rally and in a frame that has the ball."""
    log, serves = analysis.log, analysis.calls(Call.SERVE, (time - _LEAD_IN - _AFTER_SERVE, time))
    rows = log.frames.span(serves[-1].time + _AFTER_SERVE if serves else max(log.start, time - _LEAD_IN), time)
    seen = log.frames.time[rows][np.isfinite(log.frames.ball_position[rows, 0])]
    return float(seen[0]) if len(seen) else time


class _ScoreHistory:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.log = analysis, analysis.log
        self._goals = [[goal.time for goal in analysis.goals if goal.team is team] for team in Team]

    def score(self, team: Team, time: float) -> tuple[int, int]:
        """Returns the score before this time, with the team's own goals first."""
        return bisect_left(self._goals[team], time), bisect_left(self._goals[team.opponent], time)

    def stake(self, team: Team, time: float) -> float:
        """Returns what a goal now adds to the chance of winning, between equals who score at this game's rate."""
        clock, (own, other) = self.analysis.clock, self.score(team, time)
        left = 1 - clock[self.log.frames.index_at(time)] / max(clock[-1], 1.0)
        still_to_come = NormalDist(0, math.sqrt(1 + len(self.analysis.goals) * left))
        return still_to_come.cdf(own - other + 1) - still_to_come.cdf(own - other)


def _goals(game: _ScoreHistory, verdicts: Sequence[ShotReview]) -> Iterator[tuple[float, TurningPoint]]:
    scored = {verdict.shot.time: verdict for verdict in verdicts if verdict.shot.scored}
    for goal in game.analysis.goals:
        (own, other), name = game.score(goal.team, goal.time), game.log.header.titles[goal.team]
        time = goal.kick.time if goal.kick else goal.time - _LEAD_OUT
        verdict = scored.get(time)
        effect = {0: "takes the lead", -1: "draws level"}.get(own - other, "pulls away" if own > other else "closes in")
        caption = f"{name} {effect}, {own + 1}–{other}"
        if verdict:
            caption += f", from the {ROD_ROLES[verdict.shot.rod].label} with a chance of {verdict.shot.chance:.0%}."
            if verdict.cover:
                caption += f" {cover_in_words(verdict.cover)}"
        elif goal.own and goal.kick and goal.kick.rod is not None:
            caption += f", by an own goal off the {game.log.table.rods[goal.kick.rod].label}."
        elif not goal.seen:
            caption += ". The shot was not seen."
        else:
            caption += ", by a penalty goal." if goal.event.call is Call.PENALTY_GOAL else "."
        kind, time = Turn.OWN_GOAL if goal.own else Turn.GOAL, max(time, game.log.start)
        point = TurningPoint(time, lead_in(game.analysis, time), goal.time, goal.team, kind, caption, verdict)
        yield game.stake(goal.team, goal.time), point


def _miss(game: _ScoreHistory, shot: ShotChance, verdict: ShotReview | None) -> tuple[float, TurningPoint]:
    own, other = game.score(shot.team, shot.time)
    caption = f"At {own}–{other}, {game.log.header.titles[shot.team]}"
    role, best = ROD_ROLES[shot.rod].label, verdict.options.best if verdict and verdict.options else None
    if verdict and best and is_wasted(verdict):
        kind, lost = Turn.WASTED, best.chance
        caption += f" shoots from the {role} with a chance of {shot.chance:.0%}, "
        caption += f"where {lane_in_words(best, shot.team)} had {best.chance:.0%}."
    else:
        kind, lost = Turn.MISS, shot.chance
        caption += f" misses a chance of {shot.chance:.0%} from the {role}."
    if is_person(game.log, shot.team.opponent) and not is_person(game.log, shot.team):
        lost *= _AGENTS_MISS
    end = min(game.log.end, shot.time + _LEAD_OUT)
    point = TurningPoint(shot.time, lead_in(game.analysis, shot.time), end, shot.team, kind, caption, verdict)
    return lost * game.stake(shot.team, shot.time), point


def find_turning_points(
    analysis: Analysis, chances: Chances, verdicts: Sequence[ShotReview]
) -> tuple[TurningPoint, ...]:
    """There are fewer than three only if the game has no more goals and chances than that. A drill has none."""
    if analysis.log.header.drill:
        return ()
    game, judged = _ScoreHistory(analysis), {verdict.shot: verdict for verdict in verdicts}
    missed = [shot for shot in chances.shots if not shot.scored and (shot.chance >= LEAST_CHANCE or shot in judged)]
    unseen = {shot.time for shot in analysis.shots if shot.outcome is Outcome.UNSEEN}
    misses = [_miss(game, shot, judged.get(shot)) for shot in missed if shot.time not in unseen]
    weighed = sorted([*_goals(game, verdicts), *misses], key=lambda pair: -pair[0])
    chosen: list[TurningPoint] = []
    for choosy, wanted in ((True, MOST), (False, FEWEST)):
        for weight, point in weighed:
            goals = sum(other.kind in (Turn.GOAL, Turn.OWN_GOAL) for other in chosen)
            if len(chosen) >= wanted or (choosy and weight < _MINOR * weighed[0][0]):
                break
            if choosy and goals >= _MOST_GOALS and point.kind in (Turn.GOAL, Turn.OWN_GOAL):
                continue
            if all(point.retry_time > other.end or point.end < other.retry_time for other in chosen):
                chosen.append(point)
    return tuple(sorted(chosen, key=lambda point: point.time))
