import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from fuzbai_app import Params
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tactics.learned.features import KICK, SITUATION
from fuzbai_app.core.tactics.learned.handling import OFFSETS
from fuzbai_app.learning.batch.learned_seats import odds_of
from fuzbai_app.learning.training import kernels
from fuzbai_app.learning.training.gradients import back_from_ball_scores, first_weights
from fuzbai_app.learning.training.learner import Learner
from fuzbai_app.learning.training.playing import LEAGUE
from fuzbai_app.learning.training.variety import drawn_params
from fuzbai_app.play.seats.learned.networks import BALL_HEADS, BallScores
from fuzbai_app.play.seats.learned.weights_file import load_learned
from tests.support import fuzbai, until

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]


def test_the_gradients_are_those_of_the_loss():
    random = np.random.default_rng(0)
    weights = {name: array + random.normal(0, 0.05, array.shape) for name, array in first_weights(random).items()}
    situations, kicks = random.normal(size=(6, SITUATION)), random.normal(size=(6, len(OFFSETS), KICK))
    allowed, choices = (random.random((6, BALL_HEADS[-1])) < 0.7).astype(np.uint8), random.integers(0, 20, (6, 1))
    allowed[np.arange(6), choices[:, 0]] = 1
    advantages = random.normal(size=6).astype(np.float32)

    def chances():
        odds = np.exp(BallScores(weights, situations, kicks).scores) * allowed
        return odds / odds.sum(axis=1, keepdims=True)

    before = np.take_along_axis(chances(), choices, 1)

    def loss():
        now = chances()
        entropy = -(now * np.log(now + 1e-300)).sum(axis=1)
        return -np.mean((np.take_along_axis(now, choices, 1) / before)[:, 0] * advantages + 0.1 * entropy)

    ball = BallScores(weights, situations, kicks)
    scores = ball.scores.astype(np.float32)
    odds = odds_of(scores, BALL_HEADS, allowed)
    kernels.score_gradients(scores, odds, BALL_HEADS, choices, before.astype(np.float32), advantages, 0.2, 0.1)
    for name, gradient in back_from_ball_scores(weights, ball, scores).items():
        step, start = random.normal(0, 1e-6, gradient.shape), loss()
        weights[name] += step
        assert loss() - start == pytest.approx(np.vdot(gradient, step), rel=0.01, abs=1e-10), name
        weights[name] -= step


def test_training_from_nothing_gets_better(monkeypatch):
    monkeypatch.setattr("fuzbai_app.learning.training.learner.TABLES", 256)
    learner = Learner(first_weights(np.random.default_rng(0)), Params(), FUZBAI, seed=0, threads=1)
    scripted = [name != "past" for name in LEAGUE]
    rounds = [learner.round(1.0)[scripted].sum(axis=0) for _ in range(64)]
    learner.close()
    (early_for, early_against), (late_for, late_against) = sum(rounds[:20]), sum(rounds[-20:])
    assert late_for / late_against > 1.25 * early_for / early_against


def test_tables_are_drawn_around_the_given_parameters():
    around, random = Params().changed({"wall.restitution": 0.9, "cameras.delay": 0.1}), np.random.default_rng(0)
    drawn = [drawn_params(around, random) for _ in range(200)]
    delays, bounces = ([params.get(key) for params in drawn] for key in ("cameras.delay", "wall.restitution"))
    assert 0.07 <= min(delays) < 0.08 < 0.15 < max(delays) <= 0.17
    assert 0.7 < min(bounces) < max(bounces) == 1.0


def test_a_run_goes_on_from_its_file_on_its_table_and_the_result_plays(tmp_path):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    (tmp_path / "p.toml").write_text("drives.attack.slide_speed = 0.5")
    assert not fuzbai(
        "train", "-o", first, "--minutes", 0, "--table", "compact", "--params", tmp_path / "p.toml"
    ).returncode
    report = json.loads(fuzbai("train", "-o", second, "--from", first, "--minutes", 0.03, "--jobs", 2, "--json").stdout)
    before, after = load_learned(first), load_learned(second)
    assert report["steps"] > 0
    assert set(report["curve"][-1]) == {"minutes", "club", "blitz", "pro"}
    assert (after.table, after.params.drives.attack.slide_speed) == (before.table, 0.5)
    assert "--from first.npz" in after.command.splitlines()[1]
    assert 0 < np.abs(after.weights["ball.0.weights"] - before.weights["ball.0.weights"]).max() < 0.1
    game = fuzbai("simulate", "--red", second, "--blue", "idle", "--table", "compact", "--goals", 1, "--json")
    assert json.loads(game.stdout)["games"][0]["red"] == "second"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_or_a_kill_leaves_a_file_that_holds_what_was_learned(stop, tmp_path):
    path = tmp_path / "agent.npz"
    command = [sys.executable, "-m", "fuzbai_app", "train", "-o", path, "--minutes", "1.5", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        until(lambda: path.exists() and load_learned(path).minutes > 0, 400)
        run.send_signal(stop)
        said, trouble = run.communicate(timeout=30)
    assert load_learned(path).minutes > 0
    assert "Traceback" not in trouble
    assert ("Wrote" in said) == (stop == signal.SIGINT)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-o", "a.txt"), "must end in .npz"),
        (("-o", "a.npz", "--minutes", "nan"), "--minutes must be"),
        (("-o", "a.npz", "--from", "pro"), "pro has no learned weights"),
        (("-o", "a.npz", "--from", "b.npz"), "no such file"),
        (("-o", "a.npz", "--jobs", 0), "number of jobs"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(arguments, cause, tmp_path):
    run = fuzbai("train", *arguments, cwd=tmp_path)
    assert run.returncode == 2
    assert cause in run.stderr
    assert not list(tmp_path.glob("a.*"))
