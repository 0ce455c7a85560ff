import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from fuzbai_app import FuzbaiError
from fuzbai_app.learning.gym_env import FuzbaiEnv, make_vector
from fuzbai_app.learning.self_play import SelfPlayEnv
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
        seen, _, terminated, truncated, _ = env.step({"blue": np.tile([1, 0.25, 1, 1], 4)})
    assert (seen["blue"][[5, 13]], seen["red"][[12, 20]]) == (
        pytest.approx([1, np.pi / 2], abs=0.02),
        pytest.approx([0, -np.pi / 2], abs=0.02),
    )
    assert truncated["red"] and not terminated["red"]


def test_a_bad_range_or_action_is_refused():
    with pytest.raises(FuzbaiError, match=r"wall\.restitution"):
        FuzbaiEnv(randomise={"wall.restitution": (0.5, 2.0)})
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
