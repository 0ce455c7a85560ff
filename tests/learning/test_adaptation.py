from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from fuzbai_app import Params
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.learning.training.adaptation import Adaptation, config_for
from fuzbai_app.learning.training.randomisation import drawn_params
from fuzbai_app.play.matches.win_rate import SeriesSummary


def test_what_was_measured_varies_by_its_uncertainty_and_the_rest_widely():
    params = Params().changed({"wall.restitution": 0.7, "figure.restitution": 0.4})
    estimates = {"wall.restitution": Estimate(0.7, 0.69, 0.71), "figure.restitution": Estimate(0.4, 0.39, 0.41, "few")}
    config, rng = config_for(SimpleNamespace(params=params, estimates=estimates)), np.random.default_rng(0)
    drawn = [drawn_params(params, config, rng) for _ in range(100)]
    walls, feet = ([one.get(key) for one in drawn] for key in estimates)
    assert 0.68 <= min(walls) < 0.685 < 0.715 < max(walls) <= 0.72
    assert min(feet) < 0.2 < 0.45 < max(feet)


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ((140, 60), (170, 30), "better"),
        ((170, 30), (140, 60), "worse"),
        ((140, 60), (150, 50), "unclear"),
        ((7, 3), (10, 0), "unclear"),
        ((10, 0), (10, 0), "unclear"),
        ((0, 0), (10, 0), "unclear"),
    ],
)
def test_a_gain_is_claimed_only_beyond_chance(before, after, change):
    summaries = [SeriesSummary("", 0, 0, 0, 0.0, (0.0, 1.0), *goals, 0, 0) for goals in (before, after)]
    adaptation = Adaptation(Path("a.npz"), None, 40, 0, *summaries)
    assert adaptation.as_json()["change"] == change
    assert ("no clear difference" in " ".join(adaptation.lines())) == (change == "unclear")
