"""The MuJoCo model in benchmarks/ is a sound table: it is held to closed-form answers, and never to the twin."""

import importlib

import numpy as np
import pytest

from fuzbai_app import Command, Simulator, Team
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.recording.reader import load_log
from tests.support import ROOT, fuzbai

pytest.importorskip("mujoco", reason="MuJoCo is installed only on Linux")


@pytest.fixture
def model(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("mujoco_table")


def test_a_sliding_ball_comes_to_roll_at_five_sevenths_of_its_speed(model):
    with model.in_mujoco("firm"), Simulator() as sim:
        sim.place_ball(0.605, 0.1, 0.0, 0.7, spin=(0, 0, 0))
        sim.step(0.3)
        assert sim.state().ball_velocity[1] == pytest.approx(0.5, rel=0.03)


def test_its_motors_follow_the_drives_profile(model):
    with model.in_mujoco("soft"), Simulator() as sim:
        sim.remove_ball()
        sim.command(Team.RED, [Command(2, 1.0, 3.0)])
        sim.step(0.05)
        slide, turn = sim._world._data.qpos[2:4]
    assert slide == pytest.approx(advance(0.178, 0.0, 0.356, 1.032, 3.41, 0.05)[0], abs=0.001)
    assert turn == pytest.approx(advance(0.0, 0.0, 3.0, 97.0, 1450.0, 0.05)[0], abs=0.1)


def test_a_game_in_it_is_recorded_as_the_labs_csv(model, tmp_path, monkeypatch):
    monkeypatch.setattr(model, "RULES", model.Rules(seconds=3))
    model.play("pro", "club", "soft", 1, "fuzbai", tmp_path, 1)
    assert fuzbai("import", tmp_path / "1.csv", "-o", tmp_path / "game.h5").returncode == 0
    frames = load_log(tmp_path / "game.h5").frames
    assert np.nanmax(np.hypot(*frames.ball_velocity[:, :2].T)) > 2  # somebody kicked
