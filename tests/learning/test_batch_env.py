from contextlib import closing

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from fuzbai_app import FuzbaiError, Params, load_table
from fuzbai_app.core.tactics.learned.tactic import BALL_PERIOD
from fuzbai_app.learning.gym_env import FuzbaiEnv, make_vector
from fuzbai_app.learning.picture import MARGIN, SCALE
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.folders import RESOURCES
from tests.support import NOISELESS

# The first test to need a kind of agent compiles it.
pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]
LIFTED = np.tile([0, 0.25, 1, 1], 4)


def batch(count, **options):
    return closing(make_vector(count, engine="batch", **options))


def lifted(env):
    return env.step(np.tile(LIFTED, (env.num_envs, 1)))


def test_it_has_bullets_spaces_info_and_latency():
    options = {"opponent": "idle", "params": Params().changed(NOISELESS)}
    rods = np.r_[5:21, 26:42]
    with batch(3, **options) as tables, FuzbaiEnv(**options) as bullet:
        assert isinstance(tables, VectorEnv)
        assert tables.single_observation_space == bullet.observation_space
        assert tables.single_action_space == bullet.action_space
        tables.reset(seed=0)
        bullet.reset(seed=0)
        for action in np.random.default_rng(0).uniform(-1, 1, (6, 16)):
            action[8:12] = 0, 0, 1, 1  # the midfield could meet the serve, which differs
            (seen, *_, infos), (wanted, *_, info) = tables.step(np.tile(action, (3, 1))), bullet.step(action)
            assert seen in tables.observation_space
            assert seen[1, rods] == pytest.approx(wanted[rods], abs=1e-4)
            assert list(seen[1, [4, 25]] > 0) == list(wanted[[4, 25]] > 0)
            assert infos["rod_angle"][1] == pytest.approx(info["rod_angle"], abs=1e-4)
            assert infos["played"][1] == pytest.approx(info["played"])
    assert set(infos) == {*info, *(f"_{key}" for key in info)}
    assert np.abs(info["rod_angle"]).max() > 0.5


def test_a_game_that_ran_out_of_time_restarts_on_the_next_step_with_new_parameters():
    with batch(2, seconds=0.1, randomise={"cameras.delay": (0.03, 0.07)}) as tables:
        assert tables.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
        counted = DictInfoToList(RecordEpisodeStatistics(tables))
        counted.reset(seed=0)
        delays, ends = set(), []
        for step in range(1, 13):
            _, _, terminated, truncated, infos = lifted(counted)
            delays |= {params.cameras.delay for params in tables.arena.sim.params}
            assert not terminated.any()
            if truncated.all():
                ends.append((step, infos[0]["ending"], infos[0]["episode"]["l"]))
    assert ends == [(5, "time", 5), (11, "time", 5)]
    assert infos[0]["played"] == 0
    assert len(delays) == 6 and all(0.03 <= delay <= 0.07 for delay in delays)


def test_a_table_depends_on_its_seed_alone():
    def last_table(tables, seed):
        tables.reset(seed=seed)
        return np.array([lifted(tables)[0][-1] for _ in range(150)])

    with batch(1, seconds=2) as one, batch(3, seconds=2, threads=2) as three:
        wanted = last_table(one, 7)
        assert (last_table(three, 5) == wanted).all()
        assert (last_table(three, 6) != wanted).any()
        assert (last_table(three, [0, 1, 7]) == wanted).all()


def test_a_mask_resets_only_its_tables():
    with batch(2) as tables:
        tables.reset(seed=0)
        before = lifted(tables)[0]
        after, info = tables.reset(options={"reset_mask": np.array([False, True])})
    assert (after[0] == before[0]).all()
    assert info["played"] == pytest.approx([0.02, 0])


@pytest.mark.parametrize("opponent", ["blitz", "pro", "level7", "champion", RESOURCES / "agents" / "champion.npz"])
def test_opponents_score_on_lifted_rods_and_waits_for_a_serve_are_skipped(opponent):
    with batch(16, opponent=opponent, goals=2) as tables:
        tables.reset(seed=0)
        conceded, endings = np.zeros(16), 0
        for _ in range(500):
            _, rewards, terminated, _, info = lifted(tables)
            conceded += rewards < 0
            assert (info["score"][:, 1] == conceded).all()
            assert (info["call"][rewards != 0] == "goal").all()
            assert (info["ending"][terminated] == "goals").all()
            assert np.isfinite(info["ball_position"][info["ending"] == ""]).all()
            endings += terminated.sum()
            conceded[terminated] = 0
        rivals = tables.arena._rivals.tactics
        if "champion" in str(opponent):  # out of step, a table's networks would never be asked
            assert set(rivals["ticks"] % BALL_PERIOD) == {1000 % BALL_PERIOD}
    assert endings >= 3


def test_in_self_play_each_row_sees_itself_as_red():
    with batch(16, opponent="self", table="compact") as tables:
        table, random = load_table("compact"), np.random.default_rng(0)
        tables.reset(seed=0)
        actions = np.tile([[0, 0, 1, 1] * 4, [1, 0.25, 1, 1] * 4], (8, 1))
        seen = [tables.step(actions)[0] for _ in range(30)][-1]
        assert seen[1, [5, 13]] == pytest.approx([1, np.pi / 2], abs=0.02)
        assert seen[0, [12, 20]] == pytest.approx([0, -np.pi / 2], abs=0.02)
        goals = touches = 0
        for _ in range(600):
            _, rewards, _, _, info = tables.step(random.uniform(-1, 1, (16, 16)))
            assert (rewards[::2] == -rewards[1::2]).all()
            assert (info["touches"][::2] == info["touches"][1::2, ::-1]).all()
            goals, touches = goals + np.abs(rewards).sum(), touches + info["touches"].sum()
    assert goals and touches
    assert info["ball_position"][0, :2] + info["ball_position"][1, :2] == pytest.approx([table.length, table.width])


def test_the_first_table_is_drawn_and_recorded(tmp_path):
    with batch(2, opponent="blitz", goals=2, render_mode="rgb_array") as tables:
        _, info = tables.reset(seed=0, options={"record": tmp_path})
        column, row = ((info["ball_position"][1, :2] + MARGIN) * SCALE).astype(int)
        assert tuple(tables.render()[1][row, column]) == (255, 197, 61)
        while not info["ending"][0]:
            info = lifted(tables)[-1]
        assert lifted(tables)[-1]["log"][0] == ""
    log = load_log(info["log"][0])
    assert log.score == tuple(info["score"][0]) and not log.abandoned
    assert np.diff(log.frames.time) == pytest.approx(0.01)
    assert log.end > info["played"][0] + 2
    assert log.events[-2].call == "goal"


@pytest.mark.parametrize(
    ("count", "options", "told"),
    [
        (2, {"task": "shooting"}, 'engine="bullet"'),
        (2, {"opponent": RESOURCES / "agents" / "starter.py"}, 'engine="bullet"'),
        (2, {"opponent": "nobody"}, "Unknown agent"),
        (3, {"opponent": "self"}, "even"),
        (0, {}, "1 to"),
        (2, {"randomise": {"table.length": (1.1, 1.3)}}, "table="),
    ],
)
def test_what_it_cannot_play_is_refused(count, options, told):
    with pytest.raises(FuzbaiError, match=told):
        batch(count, **options)


def test_a_step_out_of_turn_or_with_bad_actions_is_refused():
    with batch(2, opponent="idle") as tables:
        with pytest.raises(FuzbaiError, match="reset"):
            lifted(tables)
        tables.reset()
        for actions in (np.zeros(16), np.full((2, 16), np.nan)):
            with pytest.raises(FuzbaiError, match="2 rows of 16 finite"):
                tables.step(actions)
