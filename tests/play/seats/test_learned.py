import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Simulator, Team, load_table
from fuzbai_app.core.config.table_file import table_from_toml
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.tactics.learned.handling import FIRST_MOVE, NUDGE_IN, PASS, USES
from fuzbai_app.core.tactics.on_sight import LEVELS
from fuzbai_app.core.tactics.weakness import Senses, Weakness
from fuzbai_app.play.matches.batch import play_game, series
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.ladder import LADDER
from fuzbai_app.play.seats.learned.weights_file import load_learned, save_learned
from fuzbai_app.play.seats.roster import checked, learned_by_name, make_agent
from fuzbai_app.play.seats.skilled import OnSightPlayer
from tests.support import FIXTURES, ROOT

CHAMPION = ROOT / "resources" / "agents" / "champion.npz"


def test_the_champion_outscores_pro_and_a_seed_repeats_its_game():
    games = series(Setup((Seat("champion"), Seat("pro")), seed=7), 4, swap=True)
    results = [play_game(game) for game in games]
    scores = [result.score[:: -1 if n % 2 else 1] for n, result in enumerate(results)]
    assert sum(own for own, _ in scores) > sum(other for _, other in scores)
    assert play_game(games[0]) == results[0]


def test_the_champion_is_small_and_says_what_made_it():
    assert CHAMPION.stat().st_size < 2_000_000
    assert load_learned(CHAMPION).command.startswith("fuzbai train")


def test_it_plays_with_numpy_alone():
    script = (
        "import sys; sys.modules.update(numba=None, scipy=None, threadpoolctl=None, pybullet=None);"
        "import numpy; from fuzbai_app import Observation; from fuzbai_app.play.seats.roster import make_agent;"
        "agent, rows = make_agent('champion'), numpy.array([[0.83, 0.3, 0, 0, 60] + [0.5] * 8 + [0] * 8] * 2);"
        "assert all(agent.act(Observation(0, rows)) for _ in range(30))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_what_a_real_tables_cameras_miss_never_becomes_a_command():
    agent, random = make_agent("champion"), np.random.default_rng(0)
    with Simulator() as sim:
        sim.place_ball(0.83, 0.3, 0.02, 0.1)
        for _ in range(400):
            seen = sim.observe(Team.RED)
            seen.rows[random.random(seen.rows.shape) < 0.1] = np.nan
            commands = agent.act(seen)
            assert np.isfinite(commands).all()
            sim.command(Team.RED, commands)
            sim.step()


def rewritten(path, **changes):
    with np.load(CHAMPION) as file:
        arrays = dict(file) | changes
    np.savez(path, **{name: value for name, value in arrays.items() if value is not None})
    return path


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": None}, "no agent from"),
        ({"format_version": 2}, "version 2"),
        ({"ball.0.weights": np.zeros((3, 3), np.float32)}, "ball.0.weights is missing or not of the shape"),
        ({"kick.1.bias": np.full(3, np.nan, np.float32)}, "kick.1.bias must be finite"),
        ({"command": np.array([print], object)}, "other than plain arrays"),
        ({"padding": np.zeros(3_000_000)}, "too large"),
    ],
)
def test_a_bad_file_is_refused_by_cause_before_any_game(changes, cause, tmp_path):
    with pytest.raises(FuzbaiError, match=cause):
        checked(str(rewritten(tmp_path / "bad.npz", **changes)))


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "cut.npz").write_bytes(CHAMPION.read_bytes()[:5000])
    with pytest.raises(FuzbaiError, match="cut short"):
        load_learned(tmp_path / "cut.npz")


def test_a_saved_agent_comes_back_whole(tmp_path):
    champion = learned_by_name("champion")
    save_learned(champion, tmp_path / "again.npz")
    again = load_learned(tmp_path / "again.npz")
    assert (again.params, again.table, again.command) == (champion.params, champion.table, champion.command)
    assert all((again.weights[name] == array).all() for name, array in champion.weights.items())


def test_the_levels_rise_and_neighbours_play_in_different_ways():
    assert [rung.key for rung in LADDER] == [f"level{number}" for number in range(1, 12)]
    assert [rung.rating for rung in LADDER] == sorted({rung.rating for rung in LADDER})
    assert all(lower.play != upper.play for lower, upper in pairwise(LADDER))
    for rung in LADDER:
        assert play_game(Setup((Seat(rung.key), Seat("idle")), Rules(seconds=400, goals=1))).duration < 400


def test_a_level_without_passes_and_pushes_never_chooses_one():
    key = next(rung.key for rung in LADDER if getattr(rung.play, "pushes", True) is False)
    players, chosen = [make_agent(key), make_agent("club")], []
    with Match(Setup((Seat(key), Seat("club")), Rules(seconds=30, goals=0)), players) as match:
        handle = players[0].tactic.handle
        players[0].tactic.handle = lambda ball, choice: (chosen.append(choice), handle(ball, choice))
        match.play()
    assert len(chosen) > 50
    assert not any(choice >= NUDGE_IN or (choice < FIRST_MOVE and choice % USES == PASS) for choice in chosen)


def test_a_late_agent_takes_the_ball_to_roll_on_until_it_notices():
    senses, believed = Senses(Weakness(late=10), 0), []
    for tick in range(40):
        turned = tick > 20
        rows = [
            [0.5, 0.4 - 0.01 * tick if turned else 0.01 * tick, 0.0, -1.0 if turned else 1.0, 60.0] + [0.0] * 16
            for _ in range(2)
        ]
        senses.blur(*rows)
        believed.append(rows[0][1])
    assert believed[30] == pytest.approx(0.30)
    assert believed[31] == pytest.approx(0.09)


def test_a_slow_agent_never_slides_faster_than_its_share():
    players, places = [OnSightPlayer(LEVELS["blitz"], Weakness(slide=0.3)), make_agent("club")], []
    with Match(Setup((Seat("slow"), Seat("club")), Rules(seconds=10, goals=0)), players) as match:
        match.start()
        while match.referee.running:
            match.tick()
            places.append(match.frame.rod_position[1] * match.table.rods[1].travel)
    assert np.percentile(np.abs(np.diff(places)) / 0.01, 99) == pytest.approx(0.3 * 1.032, rel=0.02)


def test_an_agent_file_of_version_1_opens_whole_and_plays():
    """Release 0.1.0 wrote it, with a repeating pattern for weights so that it is small."""
    path = FIXTURES / "agent-v1.npz"
    learned = load_learned(path)
    assert (learned.minutes, learned.command) == (1.5, "fuzbai train -o agent-v1.npz")
    assert (learned.params.wall.restitution, table_from_toml(learned.table, "")) == (0.7, load_table("compact"))
    np.testing.assert_equal(learned.curve, [[1.5, 0.6, 0.4, np.nan]])
    assert len(learned.weights) == 22
    for array in learned.weights.values():
        assert (array == np.resize(np.linspace(-0.1, 0.1, 7, dtype=np.float32), array.shape)).all()
    assert play_game(Setup((Seat(str(path)), Seat("idle")), Rules(seconds=1))).duration == 1
