import numpy as np
import pytest

from fuzbai_app.table import geometry as g
from tests.support import frame


def test_reach_and_dead_zones_follow_from_the_dimensions():
    assert pytest.approx(0.062, abs=2e-4) == g.REACH
    dead = [x for x in np.arange(0.53, 0.68, 0.0005) if g.rod_in_reach(x, 0.35) is None]
    assert dead[-1] - dead[0] == pytest.approx(0.026, abs=0.001)
    assert g.rod_in_reach(0.08, 0.35).index == 0
    assert g.rod_in_reach(0.08, 0.1) is None


def test_blue_is_red_turned_round():
    for red, blue in zip(*g.TEAM_RODS, strict=True):
        assert red.x + blue.x == pytest.approx(g.LENGTH)
        assert red.figure_y(0.3, 0) + blue.figure_y(0.7, blue.figures - 1) == pytest.approx(g.WIDTH)


def test_a_mirrored_frame_is_the_other_teams_view():
    seen = frame(1.0, (0.2, 0.1), (1, -2), {7: 0.2}, {7: 0.5}).mirrored()
    assert seen.ball_position == pytest.approx((1.01, 0.6, g.BALL_RADIUS))
    assert seen.ball_velocity == pytest.approx((-1, 2, 0))
    assert (seen.rod_position[0], seen.rod_angle[0]) == pytest.approx((0.8, -0.5))
