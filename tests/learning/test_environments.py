import json
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from fuzbai_app import FuzbaiError, Params, load_table
from fuzbai_app.learning.gym_env import FuzbaiEnv, make_vector
from fuzbai_app.learning.picture import MARGIN, SCALE
from fuzbai_app.learning.self_play import SelfPlayEnv
from fuzbai_app.recording.reader import load_log
from tests.support import ROOT, copy_of, fuzbai

RANGES = {"cameras.delay": (0.03, 0.07), "wall.restitution": (0.4, 0.8)}


@pytest.mark.parametrize("task", ["game", "goalkeeping", "shooting", "passing"])
def test_gymnasiums_checker_passes(task):
    with gymnasium.make("FuzbAI-v0", task=task, randomise=RANGES) as env:
        check_env(env.unwrapped)
        delays = set()
        for _ in range(3):
            env.reset()
            delays.add(env.unwrapped.arena.match.sim.params.cameras.delay)
    assert len(delays) == 3 and all(0.03 <= delay <= 0.07 for delay in delays)


def test_pettingzoos_checkers_pass_and_each_side_sees_itself_as_red():
    parallel_api_test(SelfPlayEnv(seconds=3, randomise=RANGES), 200)
    parallel_seed_test(lambda: SelfPlayEnv(seconds=1), 60)
    env = SelfPlayEnv(seconds=1)
    env.reset(seed=0)
    while env.agents:
        seen, _, terminated, truncated, infos = env.step({"blue": np.tile([1, 0.25, 1, 1], 4)})
    assert (seen["blue"][[5, 13]], seen["red"][[12, 20]]) == (
        pytest.approx([1, np.pi / 2], abs=0.02),
        pytest.approx([0, -np.pi / 2], abs=0.02),
    )
    assert infos["blue"]["ending"] == "time"
    assert infos["blue"]["rod_position"][0] == pytest.approx(1)
    assert truncated["red"] and not terminated["red"]


@pytest.mark.parametrize(
    ("key", "span", "told"),
    [
        ("wall.restitution", (0.5, 2.0), "from 0 to 1"),
        ("wall.restitution", (0.8, 0.4), "low end comes first"),
        ("wall.restitution", 0.5, "two numbers"),
        ("wall.restitution", (0.1, 0.2, 0.3), "two numbers"),
        ("wall.restitution", (np.nan, 0.3), "from 0 to 1"),
        ("wall.bounce", (0, 1), "no such parameter"),
        ("table.length", (1.1, 1.3), "table="),
        ("table.ramps", (False, True), "switch"),
        ("drives.human.slide_speed", (1, 2), "no person"),
    ],
)
def test_a_range_that_cannot_be_honoured_is_refused(key, span, told):
    with pytest.raises(FuzbaiError, match=f"{key}.*{told}"):
        FuzbaiEnv(randomise={key: span})


@pytest.mark.parametrize("option", [{"render_mode": "ascii"}, {"rules": "house"}, {"params": "none.toml"}])
def test_a_bad_option_is_refused_by_its_value(option):
    with pytest.raises(FuzbaiError, match=next(iter(option.values()))):
        SelfPlayEnv(**option)


def test_a_game_on_another_table_is_drawn_explained_and_recorded(tmp_path):
    Params().changed({"wall.restitution": 0.4}).save(tmp_path / "mine.toml")
    options = {"table": "three-keeper", "params": tmp_path / "mine.toml", "render_mode": "rgb_array"}
    with FuzbaiEnv(opponent="blitz", goals=1, **options) as env:
        _, info = env.reset(seed=1, options={"record": tmp_path})
        column, row = ((info["ball_position"][:2] + MARGIN) * SCALE).astype(int)
        assert tuple(env.render()[row, column]) == (255, 197, 61)
        touches = np.zeros(8, bool)
        while not info["ending"]:
            _, reward, terminated, _, info = env.step(np.tile([0, 0.25, 1, 1], 4))
            touches |= info["touches"]
        assert env.reset()[1]["log"] == ""
    assert terminated and reward == -1
    assert (info["ending"], info["call"], list(info["score"])) == ("goals", "goal", [0, 1])
    assert info["ball_position"][0] < 0
    assert touches[[2, 4, 6, 7]].any()
    log = load_log(info["log"])
    assert log.score == (0, 1) and not log.abandoned
    assert log.table.same_as(load_table("three-keeper"))
    assert Params.from_toml(log.header.params).wall.restitution == 0.4


def test_each_attempt_of_a_drill_says_how_it_ended_and_has_its_own_log(tmp_path):
    with FuzbaiEnv("goalkeeping", record=tmp_path) as env:
        for seed in (1, None, None):
            _, info = env.reset(seed=seed)
            while not info["ending"]:
                _, reward, _, _, info = env.step(np.zeros(16))
            assert info["ending"] == ("success" if reward > 0 else "failure")
            assert info["reason"]
            assert load_log(info["log"]).score == tuple(info["score"])
    assert len(list(tmp_path.glob("*.h5"))) == 3


def test_a_script_needs_neither_a_main_guard_nor_close(tmp_path):
    starter = ROOT / "resources" / "agents" / "starter.py"
    (tmp_path / "script.py").write_text(
        "from fuzbai_app.learning.gym_env import FuzbaiEnv, make_vector\n"
        f"for env in (FuzbaiEnv(opponent={str(starter)!r}), make_vector(1, opponent={str(starter)!r})):\n"
        "    env.reset(seed=0)\n"
        "    print(env.step(env.action_space.sample())[0].size)\n"
    )
    result = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=100)
    assert (result.returncode, result.stdout.split()) == (0, ["42", "42"]), result.stderr


def test_an_opponents_failure_gives_the_seed_and_the_time(tmp_path):
    (tmp_path / "bad.py").write_text("class PlayerAgent:\n    def process_data(self, camera):\n        1 / 0\n")
    told = r"(?s)ZeroDivision.*at 0\.01 s of game time, in episode 1 since reset\(seed=7\)"
    with FuzbaiEnv(opponent=tmp_path / "bad.py") as env, pytest.raises(FuzbaiError, match=told):
        env.reset(seed=7)


def test_a_bad_action_is_refused():
    with FuzbaiEnv() as env, pytest.raises(FuzbaiError, match="16 finite"):
        env.reset()
        env.step(np.full(16, np.nan))


def test_many_tables_against_an_agent_file_reward_saves():
    tables = make_vector(2, task="goalkeeping", opponent=str(ROOT / "resources" / "agents" / "starter.py"))
    tables.reset(seed=1)
    rewards = np.concatenate([tables.step(np.zeros((2, 16)))[1] for _ in range(400)])
    tables.close()
    assert set(rewards) == {-1, 0, 1}


def test_a_policy_takes_a_seat_as_an_agent_file(tmp_path):
    agent = copy_of(ROOT / "examples" / "learn_goalkeeping.py", tmp_path, "keeper.py")
    np.save(tmp_path / "goalkeeper.npy", [0.43, 0.86, 0.56, 0.74, 0.0])
    following, still = (
        json.loads(fuzbai("drill", who, "--drill", "goalkeeping", "--attempts", 40, "--json").stdout)["goalkeeping"]
        for who in (agent, "idle")
    )
    assert following["successes"] > still["successes"] + 5
