"""Patches drawn from a disc's equation, seen from straight above."""

import math

import numpy as np
import pytest

from fuzbai_app.importing.video.ball.outline import Outline

ABOVE = (0.0, 0.0, math.inf)
X, Y = np.meshgrid(np.arange(-18, 19), np.arange(-18, 19))


def patch(radius, hidden_from=99):
    ball = np.clip(2 * (radius - np.hypot(X, Y)), -1, 1)
    return np.where(hidden_from <= X, 0, ball).astype(np.float32)


def measured(patches):
    return Outline(7.5, ABOVE, 7.5).measured(np.array(patches), np.zeros((len(patches), 2)))


@pytest.mark.parametrize("radius", [5.5, 6.5, 8.0])
def test_the_width_is_measured_though_some_patches_show_something_else(radius):
    assert measured([patch(radius)] * 8 + [patch(14)] * 3).width == pytest.approx(radius, abs=0.25)


def test_too_few_patches_leave_the_width_alone():
    assert measured([patch(6)] * 3).width == 7.5


def test_a_measured_outline_does_not_slip_under_a_rod_beside_the_ball():
    beside, point = patch(6, hidden_from=5), (40, 30)
    assert Outline(7.5, ABOVE, 7.5).middle(beside, point)[0] > 41
    assert measured([patch(6)] * 8).middle(beside, point) == pytest.approx((40, 30), abs=0.5)
