import json
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from fuzbai_app import Params
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tactics.learned.features import KICK, SITUATION
from fuzbai_app.core.tactics.learned.handling import OFFSETS
from fuzbai_app.learning.batch.learned_seats import odds_of
from fuzbai_app.learning.training import kernels
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.gradients import backward_from_ball_scores, first_weights
from fuzbai_app.learning.training.league import GrowingLeague, even_league, frozen_rivals
from fuzbai_app.learning.training.output import TrainingOutput
from fuzbai_app.learning.training.ppo import Ppo
from fuzbai_app.learning.training.randomisation import drawn_params
from fuzbai_app.learning.training.rollout import gae
from fuzbai_app.learning.training.trainer import Plan, TrainingRun
from fuzbai_app.play.seats.learned.networks import BALL_HEADS, BallScores
from fuzbai_app.play.seats.learned.weights_file import Learned, load_learned
from fuzbai_app.runtime.folders import RESOURCES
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
    kernels.surrogate_gradients(scores, odds, BALL_HEADS, choices, before.astype(np.float32), advantages, 0.2, 3.0, 0.1)
    for name, gradient in backward_from_ball_scores(weights, ball, scores).items():
        step, start = random.normal(0, 1e-6, gradient.shape), loss()
        weights[name] += step
        assert loss() - start == pytest.approx(np.vdot(gradient, step), rel=0.01, abs=1e-10), name
        weights[name] -= step


def test_advantages_are_discounted_sums_of_errors_within_an_episode():
    rewards, values = np.array([[0.0], [1.0], [0.0]]), np.array([[0.2], [0.5], [0.1], [0.3]])
    discounts = np.array([[0.9], [0.0], [0.9]])
    first, second, third = 0.9 * 0.5 - 0.2, 1 - 0.5, 0.9 * 0.3 - 0.1
    assert gae(rewards, values, discounts, 0.8)[:, 0] == pytest.approx([first + 0.72 * second, second, third])


def test_training_from_nothing_gets_better():
    config, learner = TrainingConfig(tables=256), Learned(first_weights(np.random.default_rng(0)))
    league = even_league(frozen_rivals(["club", "blitz", "pro"]), config)
    with closing(Ppo(learner, FUZBAI, league, config, seed=0, threads=1)) as ppo:
        updates = [ppo.update(0.0).sum(axis=0) for _ in range(64)]
    (early_for, early_against), (late_for, late_against) = sum(updates[:20]), sum(updates[-20:])
    assert late_for / late_against > 1.25 * early_for / early_against


def test_a_rival_that_scores_more_is_drawn_more_often():
    rng, config = np.random.default_rng(0), TrainingConfig(updates_per_snapshot=10**6)
    league = GrowingLeague(learner := Learned(first_weights(rng)), config, rng)
    league.add_exploiter(learner, 0.5)
    goals, drawn = {"exploiter": (4, 6), "first self": (6, 4)}, Counter()
    for _ in range(20_000):
        league.record(np.array([goals.get(slot.rival.name, (8, 2)) for slot in league.slots]))
        drawn[league.slots[-1].rival.name] += 1
    assert drawn["exploiter"] / drawn["first self"] == pytest.approx((6 / 4) ** config.priority_exponent, rel=0.2)


def test_an_exploiter_is_trained_and_joins_the_league(tmp_path):
    config = TrainingConfig(tables=64, rollout_steps=16, updates_per_exploiter=2, exploiter_updates=2)
    run = TrainingRun(Plan(0.05, Params(), FUZBAI, 0, 1, config=config), TrainingOutput(tmp_path / "a.npz", False))
    run.run(lambda _: None, lambda _: None)
    first, exploiter, *_ = run.league.slots[-1].pool
    assert exploiter.name == "exploiter"
    assert (
        exploiter.player.learned.weights["guard.0.weights"] != first.player.learned.weights["guard.0.weights"]
    ).any()


def test_tables_are_drawn_around_the_given_parameters():
    around, random = Params().changed({"wall.restitution": 0.9, "cameras.delay": 0.1}), np.random.default_rng(0)
    drawn = [drawn_params(around, TrainingConfig(), random) for _ in range(200)]
    delays, bounces = ([params.get(key) for params in drawn] for key in ("cameras.delay", "wall.restitution"))
    assert 0.05 <= min(delays) < 0.06 < 0.17 < max(delays) <= 0.18
    assert 0.4 < min(bounces) < max(bounces) == 1.0


def test_against_a_rival_it_plays_nobody_else(tmp_path):
    run = fuzbai("train", "-o", tmp_path / "a.npz", "--against", "level3", "--minutes", 0.02, "--jobs", 1, "--json")
    report = json.loads(run.stdout)
    assert list(report["goal_shares"][-1]) == ["level3"]
    assert report["curve"][-1]["pro"] is None


def test_an_agent_is_replaced_only_by_a_finished_run_and_can_be_got_back(tmp_path):
    path = shutil.copy(RESOURCES / "agents" / "champion.npz", tmp_path / "mine.npz")
    trained, unfinished = path.read_bytes(), tmp_path / "mine-unfinished-1.npz"
    command = [sys.executable, "-m", "fuzbai_app", "train", "-o", path, "--force", "--minutes", "1.5", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        until(unfinished.exists, 400)
        run.send_signal(signal.SIGINT)
        assert "mine.npz is unchanged" in run.communicate(timeout=30)[0]
    assert path.read_bytes() == trained
    assert load_learned(unfinished).minutes > 0

    assert "mine-replaced-1.npz" in fuzbai("train", "-o", path, "--force", "--minutes", 0).stdout
    assert (tmp_path / "mine-replaced-1.npz").read_bytes() == trained
    assert load_learned(path).minutes == 0


def test_without_room_for_the_file_there_is_only_the_error(tmp_path):
    resource = pytest.importorskip("resource")
    command = [sys.executable, "-m", "fuzbai_app", "train", "-o", tmp_path / "a.npz", "--minutes", "0.02"]
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200_000, 200_000))
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert (run.returncode, run.stdout) == (2, "")
    assert "Cannot write" in run.stderr
    assert not list(tmp_path.glob("*.npz"))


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
        (("-o", "a.npz", "--against", "idle"), "idle can't play in the batch engine"),
        (("-o", "a.npz", "--jobs", 0), "number of jobs"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(arguments, cause, tmp_path):
    run = fuzbai("train", *arguments, cwd=tmp_path)
    assert run.returncode == 2
    assert cause in run.stderr
    assert not list(tmp_path.glob("a.*"))
