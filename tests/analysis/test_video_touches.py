"""At 30 frames a second, a kick or a stop shows in only a step or two."""

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.coaching import CoachingNumbers, Count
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


def test_a_kicks_speed_is_its_flights_though_the_foot_puts_its_first_step_off():
    assert shots(0.59, 0.71, 0.8, 0.89, 0.98, 1.07, 1.16, 1.25, *[HIDDEN] * 30) == [(3, Outcome.GOAL, 2.7)]


@pytest.mark.parametrize(
    ("hidden_frames", "rests_at", "passes"),
    [(3, 0.84, 1), (12, 0.81, 1), (30, 0.81, 0), (12, 0.3, 0)],
    ids=["a moment", "longer", "a whole second", "found elsewhere"],
)
def test_a_pass_that_the_three_rod_hides_as_it_catches_it_is_completed(hidden_frames, rests_at, passes):
    x = np.array([0.55] * 15 + [0.6, 0.65, 0.7, 0.75, 0.8] + [HIDDEN] * hidden_frames + [rests_at] * 20)
    analysis = Analysis(with_video(log_of(np.column_stack([x, x * 0 + 0.1]))))
    numbers = CoachingNumbers(analysis)
    assert analysis.statistics().passes == (passes, 0)
    assert [len(numbers.moments(Team.RED, one)) for one in (Count.PASSES_TRIED, Count.PASSES_COMPLETED)] == [passes] * 2
