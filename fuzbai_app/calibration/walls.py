"""Where the walls are in a recording, since a tracker's edge is biased. No parameter has a say in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from fuzbai_app.calibration.ball_case import WALL_GAP, BallCase
from fuzbai_app.calibration.bounces import Wall
from fuzbai_app.calibration.cases import Case
from fuzbai_app.table.table import Table

_OWN = 5  # bounces, from which a log's camera is trusted to differ from the others'
_RAMP_DOUBT = 0.006  # m; a ball that is raised by a ramp seems that much further out


def _by_wall(cases: Iterable[Case]) -> dict[Wall, list[tuple[BallCase, float]]]:
    found = defaultdict(list)
    for case in cases:
        if isinstance(case, BallCase) and case.bounce:
            found[case.bounce.wall].append((case, case.bounce.gap))
    return found


def _gap(gaps: Sequence[float], table: Table) -> float:
    gap = float(np.median(gaps)) if len(gaps) else 0.0
    return 0.0 if table.ramps and abs(gap) < _RAMP_DOUBT else gap


def place_walls(cases: Iterable[Case]) -> None:
    """Each bounce takes its wall from the other bounces there, so that its forecast doesn't use its own outcome."""
    for bounces in _by_wall(cases).values():
        gaps, sources = np.array([gap for _, gap in bounces]), np.array([case.source for case, _ in bounces])
        for index, (case, _) in enumerate(bounces):
            others = np.arange(len(gaps)) != index
            own = others & (sources == case.source)
            case.guess[WALL_GAP] = _gap(gaps[own if own.sum() >= _OWN else others].tolist(), case.table)


def wall_gaps(cases: Iterable[Case]) -> dict[Wall, tuple[float, int]]:
    """How far inside the table's wall the ball turns, in m, and from how many bounces."""
    found = _by_wall(cases)
    return {
        wall: (_gap([gap for _, gap in found[wall]], found[wall][0][0].table), len(found[wall]))
        for wall in Wall
        if wall in found
    }
