"""The batch engine is held to Bullet in the median. docs/explanation/batch-engine.md says where the two part."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import load_table
from tests import both_engines as both
from tests.support import params

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]
COUNT = 100
OTHER = params(wall__restitution=0.8, wall__friction=0.3, figure__restitution=0.4, floor__friction=0.35)


def medians(situations):
    return [np.median(each) for each in both.differences(situations)]


@pytest.mark.parametrize("make", [both.rolls, both.ramps, both.pins])
def test_a_slow_ball_ends_within_2_mm(make):
    assert medians(make(COUNT))[0] < 0.002


@pytest.mark.parametrize("make", [both.wedges, both.pins])
def test_a_foot_holds_the_ball_or_lets_it_go_alike(make):
    """A ball that a wedge squeezes back out is where the two part most."""
    situations = make(COUNT)
    bullet, batch = situations.in_bullet(), situations.in_batch()
    held, held_in_batch = (np.hypot(*ends[:, 3:5].T) < 0.1 for ends in (bullet, batch))
    distance = np.hypot(*(bullet - batch)[:, :2].T)
    assert (held == held_in_batch).mean() > 0.88
    assert np.median(distance[held]) < 0.004
    assert np.median(distance) < 0.015


@pytest.mark.parametrize("table", ["fuzbai", "three-keeper"])
def test_a_spinning_ball_leaves_a_wall_within_3_percent_and_2_degrees(table):
    _, speed, heading = medians(both.walls(COUNT, table=load_table(table)))
    assert speed < 0.03
    assert heading < 2


@pytest.mark.parametrize("make", [both.blocks, both.kicks, both.corner_kicks])
def test_a_ball_leaves_a_figure_within_5_percent_and_2_degrees(make):
    _, speed, heading = medians(make(COUNT))
    assert speed < 0.05
    assert heading < 2


@pytest.mark.parametrize(("make", "share"), [(both.walls, 0.03), (both.kicks, 0.05)])
def test_they_agree_on_other_materials_too(make, share):
    _, speed, heading = medians(replace(make(COUNT), params=OTHER))
    assert speed < share
    assert heading < 2


def test_nine_in_ten_shots_at_a_standing_defence_end_the_same_way():
    shots = both.shots(1000)
    bullet, batch = both.scored(shots.in_bullet()), both.scored(shots.in_batch())
    assert 0.2 < bullet.mean() < 0.8
    assert (bullet == batch).mean() >= 0.9


def test_none_of_100_000_fast_shots_goes_through_a_figure_or_a_wall():
    assert [both.through_solids(10_000, seed) for seed in range(0, 10, 2)] == [(0, 0)] * 5
