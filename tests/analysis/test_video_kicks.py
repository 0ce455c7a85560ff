"""At 30 frames a second, a kick shows in only a step or two."""

import numpy as np
import pytest

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Outcome
from tests.importing.recordings import log_of, with_video

HIDDEN = np.nan


def shots(*along):
    """The ball lies at red's five-rod for half a second, and is then at these x."""
    x = np.array([0.55] * 15 + list(along))
    analysis = Analysis(with_video(log_of(np.column_stack([x, x * 0 + 0.35]))))
    return [(shot.rod, shot.outcome, shot.speed and pytest.approx(shot.speed, abs=0.1)) for shot in analysis.shots]


def test_a_shot_that_is_blocked_within_two_frames_counts_but_has_no_speed():
    assert shots(0.65, 0.61, 0.57, 0.54, 0.52) == [(3, Outcome.BLOCKED, None)]


def test_a_kick_that_the_foot_hides_is_known_by_its_flight():
    assert shots(HIDDEN, HIDDEN, HIDDEN, 0.78, 0.92, 1.06, 1.2, *[HIDDEN] * 30) == [(3, Outcome.GOAL, 4.2)]


@pytest.mark.parametrize("along", [(0.65, *[0.55] * 9), (*[HIDDEN] * 12, 0.92, 1.06, 1.2, *[HIDDEN] * 30)])
def test_neither_a_slip_of_the_tracker_nor_a_long_gap_is_a_kick(along):
    assert shots(*along) == []
