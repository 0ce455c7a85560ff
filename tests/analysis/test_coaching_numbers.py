"""The coaches' numbers, on situations that are written out for red and played by each side."""

import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.coaching import CoachingNumbers, Count
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.recording.reader import load_log
from tests.analysis.written import written
from tests.support import SAMPLE

TWO, RIVAL_THREE, FIVE, RIVAL_FIVE, THREE, RIVAL_TWO = (rod.x for rod in FUZBAI.rods[1:7])


@pytest.fixture(params=Team, ids=lambda team: team.label)
def counts(request):
    """Gives the side's counts and the rival's, leaving out those that are 0."""

    def count(*points, **options):
        if request.param is Team.BLUE:
            points = [(time, FUZBAI.length - x, FUZBAI.width - y) for time, x, y in points]
        numbers = CoachingNumbers(Analysis(written(*points, **options)))
        return [
            {count.value: len(found) for count in Count if (found := numbers.moments(team, count))}
            for team in (request.param, request.param.opponent)
        ]

    return count


def ones(*names):
    return dict.fromkeys(names, 1)


def sent(start, end, y, seconds=0.3):
    """The ball lies at one rod for a second, and is played straight to another, which stops it."""
    return (0, start, y), (1, start, y), (1 + seconds, end, y), (2, end, y)


@pytest.mark.parametrize(("y", "way"), [(0.045, "wall"), (0.655, "wall"), (0.14, "lane")])
def test_a_completed_pass(counts, y, way):
    passes = ones("passes_tried", "passes_completed", f"{way}_passes_tried", f"{way}_passes_completed")
    assert counts(*sent(FIVE, THREE, y)) == [passes | ones("possessions"), {}]


def test_a_hard_pass_counts_once_it_is_caught(counts):
    assert counts(*sent(FIVE, THREE, 0.3, seconds=0.1))[0]["lane_passes_completed"] == 1


def test_a_pass_that_the_facing_rod_takes_is_a_steal(counts):
    assert counts(*sent(FIVE, RIVAL_FIVE, 0.14, seconds=0.15)) == [
        ones("passes_tried", "lane_passes_tried"),
        ones("steals"),
    ]


def test_a_pass_that_bounces_back_off_the_facing_rod_was_tried(counts):
    there_and_back = (0, FIVE, 0.1), (1, FIVE, 0.1), (1.07, RIVAL_FIVE, 0.1), (1.25, FIVE, 0.1), (2, FIVE, 0.1)
    assert counts(*there_and_back) == [ones("passes_tried", "lane_passes_tried"), {}]


def test_a_nudge_within_the_rods_reach_is_no_pass(counts):
    assert counts(*sent(FIVE - 0.03, FIVE + 0.04, 0.14, seconds=0.1)) == [{}, {}]


def test_a_pass_that_runs_through_to_the_defence_is_no_steal(counts):
    assert counts(*sent(FIVE, RIVAL_TWO, 0.14, seconds=0.5)) == [ones("passes_tried", "lane_passes_tried"), {}]


@pytest.mark.parametrize(("y", "side"), [(0.42, "pull_side"), (0.36, "middle"), (0.28, "push_side")])
def test_a_goal_from_the_three_rod_after_moving_the_ball_across(counts, y, side):
    own, _ = counts((0, THREE, 0.15), (1, THREE, 0.15), (1.3, THREE, y), (2, THREE, y), (2.1, 1.25, y), (3, 1.25, y))
    assert own == ones("possessions", "shots", "goals", f"{side}_shots", f"{side}_goals")


def test_a_blocked_shot_that_comes_back_begins_another_possession(counts):
    blocked = (0, THREE, 0.35), (1, THREE, 0.35), (1.05, RIVAL_TWO, 0.35), (1.25, THREE, 0.35), (2, THREE, 0.35)
    assert counts(*blocked) == [{"possessions": 2, "shots": 1, "middle_shots": 1}, ones("blocks")]


def test_a_clear_must_get_past_the_rivals_three_rod(counts):
    assert counts(*sent(TWO, FIVE, 0.2)) == [ones("clears_tried", "clears_completed"), {}]
    assert counts(*sent(TWO, RIVAL_THREE, 0.2, seconds=0.15)) == [ones("clears_tried"), ones("steals", "possessions")]


def test_what_was_not_seen_is_not_counted(counts):
    assert counts(*sent(FIVE, THREE, 0.14), hidden=(1.1, 1.6)) == [{}, {}]
    assert "possessions" not in counts(*sent(FIVE, THREE, 0.14), hidden=(1.5, 3))[0]


def test_a_simulated_games_numbers_agree_with_its_rods_statistics():
    analysis = Analysis(load_log(SAMPLE))
    report = as_json(analysis)["coaching"]
    for team in Team:
        rods, statistics = report[team.label], rod_statistics(analysis, team)
        attack = rods["attack"]
        assert [rod["blocks"]["count"] for rod in rods.values()] == [rod.blocked for rod in statistics]
        assert (attack["shots"]["count"], attack["goals"]["count"]) == (statistics[3].shots, statistics[3].goals)
        assert attack["shots"]["moments"] == [s.time for s in analysis.shots if s.rod == (5, 2)[team]]
        assert attack["shots_per_possession"] == statistics[3].shots / attack["possessions"]["count"]
