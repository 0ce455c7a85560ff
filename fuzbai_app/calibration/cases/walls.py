"""Where the walls are in a recording, since a tracker's edge is biased. No parameter has a say in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from fuzbai_app.calibration.cases.ball_case import WALL_GAP, BallCase
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.segments.bounces import WallSide
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table

_OWN = 5  # bounces, from which a log's camera is trusted to differ from the others'
_RAMP_UNCERTAINTY = 0.006  # m; a ball that is raised by a ramp seems that much further out


def _by_wall(cases: Iterable[Case]) -> dict[WallSide, list[tuple[BallCase, float]]]:
    found = defaultdict(list)
    for case in cases:
        if isinstance(case, BallCase) and case.bounce:
            found[case.bounce.wall].append((case, case.bounce.gap))
    return found


def _believed(gap: float, table: Table) -> float:
    return 0.0 if table.ramps and abs(gap) < _RAMP_UNCERTAINTY else gap


def _medians_of_the_others(gaps: Floats) -> Floats:
    if len(gaps) < 2:
        return np.zeros(len(gaps))
    ordered, ranks = np.sort(gaps), gaps.argsort().argsort()
    lower, upper = (ordered[middle + (middle >= ranks)] for middle in ((len(gaps) - 2) // 2, (len(gaps) - 1) // 2))
    return np.asarray((lower + upper) / 2)


def _place(bounces: Sequence[tuple[BallCase, float]]) -> None:
    for (case, _), gap in zip(bounces, _medians_of_the_others(np.array([gap for _, gap in bounces])), strict=True):
        case.guess[WALL_GAP] = _believed(float(gap), case.table)


def place_walls(cases: Iterable[Case]) -> None:
    """Each bounce takes its wall from the other bounces there, so that its forecast doesn't use its own outcome."""
    for bounces in _by_wall(cases).values():
        _place(bounces)
        by_log = defaultdict(list)
        for bounce in bounces:
            by_log[bounce[0].source].append(bounce)
        for own in by_log.values():
            if len(own) > _OWN:
                _place(own)


def wall_gaps(cases: Iterable[Case]) -> dict[WallSide, tuple[float, int]]:
    """Returns how far inside each wall the ball turns, in m, and the number of bounces that show it."""
    found = _by_wall(cases)
    return {
        wall: (_believed(float(np.median([gap for _, gap in found[wall]])), found[wall][0][0].table), len(found[wall]))
        for wall in WallSide
        if wall in found
    }
