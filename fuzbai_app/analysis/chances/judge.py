"""Judging a log. Only what isn't cached runs the batch engine, which a window must leave to a job."""

import numpy as np

from fuzbai_app.analysis.chances import tries
from fuzbai_app.analysis.chances.cache import Cache, key
from fuzbai_app.analysis.chances.captions import UNSEEN_SHOTS, assumptions
from fuzbai_app.analysis.chances.cover import find_covers
from fuzbai_app.analysis.chances.kicks import ShotSetup, kick_at
from fuzbai_app.analysis.chances.lanes import Opening, find_options
from fuzbai_app.analysis.chances.results import Chances, Judgement, ShotChance, ShotOptions, ShotReview
from fuzbai_app.analysis.chances.turning_points import GOOD_CHANCE, find_turning_points, is_wasted
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.possession import NOBODY
from fuzbai_app.analysis.shots import Outcome, Shot
from fuzbai_app.recording.log import MatchLog

_CHANCES, _JUDGEMENTS = Cache(Chances), Cache(Judgement)


def cached_chances(analysis: Analysis) -> Chances | None:
    return _CHANCES.read(key(analysis)) if analysis.attributed else None


def cached_judgement(analysis: Analysis) -> Judgement | None:
    return _JUDGEMENTS.read(key(analysis)) if analysis.attributed else None


def chances_of(analysis: Analysis) -> Chances | None:
    """Returns each shot's chance of a goal, or None where shots can't be told, as on a bare field."""
    if not analysis.attributed:
        return None
    name = key(analysis)
    if (chances := _CHANCES.read(name)) is None:
        chances = play_shots(analysis)
        _CHANCES.write(name, chances)
    return chances


def judgement_of(analysis: Analysis) -> Judgement | None:
    """Returns the chances, a close look at each goal and wasted chance, and the turning points."""
    if (judgement := cached_judgement(analysis)) is None and (chances := chances_of(analysis)):
        judgement = review_shots(analysis, chances)
        _JUDGEMENTS.write(key(analysis), judgement)
    return judgement


def options_at(analysis: Analysis, time: float) -> ShotOptions | None:
    """Returns None if no rod has the ball in reach, or if the log doesn't say where the rods stood."""
    if analysis.holders is None or not len(analysis.holders):
        return None
    row = analysis.log.frames.index_at(time)
    rod = int(analysis.holders[row])
    if rod == NOBODY or not _shows_rods(analysis.log, row):
        return None
    return find_options(analysis, [Opening(row, rod)])[0]


def play_shots(analysis: Analysis) -> Chances:
    """Does the work of `chances_of`, without the cache."""
    log, shots = analysis.log, analysis.measured_shots
    chances = tries.chances(log.table, [kick_of(log, shot) for shot in shots])
    judged = (
        ShotChance(shot.time, shot.team, shot.rod, chance, shot.outcome is Outcome.GOAL)
        for shot, chance in zip(shots, chances, strict=True)
    )
    left_out = len(shots) < len(analysis.shots) or not all(goal.seen for goal in analysis.goals)
    return Chances(tuple(judged), f"{assumptions(log)} {UNSEEN_SHOTS if left_out else ''}".strip())


def review_shots(analysis: Analysis, chances: Chances) -> Judgement:
    """Does the work of `judgement_of`, without the cache."""
    verdicts = _verdicts(analysis, chances)
    return Judgement(chances, verdicts, find_turning_points(analysis, chances, verdicts))


def kick_of(log: MatchLog, shot: Shot) -> ShotSetup:
    return kick_at(log, shot.team, opening_of(log, shot).row, log.frames.index_at(shot.touch.end))


def opening_of(log: MatchLog, shot: Shot) -> Opening:
    """Returns the last frame before the foot met the ball."""
    return Opening(max(0, log.frames.index_at(shot.time) - 1), shot.rod)


def _shows_rods(log: MatchLog, row: int) -> bool:
    return bool(
        np.isfinite(log.frames.rod_position[row]).any() and np.isfinite(log.frames.ball_position[row, :2]).all()
    )


def _verdicts(analysis: Analysis, chances: Chances) -> tuple[ShotReview, ...]:
    log = analysis.log
    openings = {shot: opening_of(log, shot) for shot in analysis.measured_shots}
    shown = {shot: opening for shot, opening in openings.items() if _shows_rods(log, opening.row)}
    options = dict(zip(shown, find_options(analysis, list(shown.values())), strict=True))
    goals = [shot for shot in shown if shot.outcome is Outcome.GOAL]
    covers = dict(zip(goals, find_covers(log, [(shot, kick_of(log, shot)) for shot in goals]), strict=True))
    verdicts = (
        ShotReview(chance, options.get(shot), covers.get(shot))
        for shot, chance in zip(analysis.measured_shots, chances.shots, strict=True)
        if shot.outcome is not Outcome.UNSEEN
    )
    return tuple(v for v in verdicts if v.shot.scored or v.shot.chance >= GOOD_CHANCE or is_wasted(v))
