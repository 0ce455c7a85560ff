"""Finding where the ball meets a foot that hardly turns. A kick would say more of the motor than of the foot."""

from collections.abc import Iterator

import numpy as np

from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.calibration.segments.rolls import BallSurvey, Kind, Segment
from fuzbai_app.core.table.angles import wrap_angle

_FASTEST = 6.0  # m/s
_SLOWEST = 0.25  # m/s toward the foot
_LONGEST_CONTACT = 0.2  # s near the foot; a ball that stays longer was stopped or played
_STILL = 0.08  # rad by which the foot may turn meanwhile
_BEFORE, _AFTER = 0.15, 0.15  # s, beyond the time near the foot
# rad. A foot that hangs over the ball wedges it against the floor, and one that leans far away lifts it.
_OVERHANGING, _LEANING_AWAY = 0.3, 0.45
_STILL_WINDOW = -0.045, 0.035  # s from the contact, between which the foot must be still
_PAST_THE_EDGE = 0.2  # ball radii by which the ball's middle may lie beside the foot
_FEWEST_BEFORE, _FEWEST_WITH_VELOCITY = 6, 2  # free frames before it, without and with a measured velocity
_LEAST_AFTER = 0.035  # s for which the ball is seen after it


def find_contacts(survey: BallSurvey) -> Iterator[Segment]:
    ball, track, table = survey.ball, survey.track, survey.table
    if not table.has_rods:
        return
    for a, b in true_runs(~survey.apart):
        if a < 3 or b + 4 >= len(ball) or ball.time[b] - ball.time[a] > _LONGEST_CONTACT:
            continue
        rod, (vx, vy) = table.nearest_rod(ball.place[a, 0]), survey.velocity[max(0, a - (1 if survey.measured else 5))]
        at = a + int(np.argmax(ball.place[a:b, 0] * np.sign(vx)))
        angle = track.angle[slice(*np.searchsorted(track.time, ball.time[at] + np.array(_STILL_WINDOW))), rod.index]
        rows = ball.row[at : at + 2]
        beside = rod.beside(track.position[rows[0], rod.index], ball.place[at, 1])
        if not (
            max(_SLOWEST, abs(vy)) < abs(vx) < _FASTEST
            and len(angle) > 1
            and np.isfinite(track.position[rows, rod.index] + track.angle[rows, rod.index]).all()
            and np.ptp(angle) < _STILL
            and -_LEANING_AWAY < -wrap_angle(float(angle[0])) * np.sign(vx) < _OVERHANGING
            and abs(beside) < table.figure.foot_width / 2 + _PAST_THE_EDGE * table.ball_radius
        ):
            continue
        first, last = survey.reach(a - 1, -1, _BEFORE, 0), survey.reach(b, 1, _AFTER, 0)
        first += int(np.max(np.flatnonzero(~survey.flat[first:a]) + 1, initial=0))
        if (
            a - first >= (_FEWEST_WITH_VELOCITY if survey.measured else _FEWEST_BEFORE)
            and survey.flat[a : at + 1].all()
            and last - at >= 2
            and ball.time[last] - ball.time[at] > _LEAST_AFTER
            and (ball.place[last, 0] - ball.place[at, 0]) * vx < 0
        ):
            yield survey.segment(Kind.CONTACT, first, last, ball.time[at], rod.index)
