import math
import subprocess
import sys

import numpy as np
import pytest

from fuzbai_app import BatchSimulator, Command, FuzbaiError, Params, Simulator, Team, load_table
from fuzbai_app.core.physics.motion import GRAVITY
from fuzbai_app.core.table.table import FUZBAI
from tests.support import NOISELESS, lift_rods, params

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]
R = FUZBAI.ball_radius
OPEN_FIELD = {"table__length": 3.0, "table__width": 2.0, "table__ramps": False}
FREE = {"floor__rolling_deceleration": 0, "floor__drag": 0}


def test_a_resting_ball_stays_at_its_radius():
    with BatchSimulator(2) as sim:
        sim.step(2)
        assert sim.state().ball_position[1] == pytest.approx((0.605, 0.35, R))
        assert sim.time == 2


def test_on_a_bare_field_each_table_slows_its_ball_as_its_own_parameters_say():
    slowing = np.array([0.03, 0.12, 0.4])
    with BatchSimulator(3, [params(floor__rolling_deceleration=a, **OPEN_FIELD) for a in slowing.tolist()]) as sim:
        assert not sim.table.has_rods
        sim.place_ball(1.0, 0.5, 0.6, 0.8)
        sim.step(1)
        speeds = (1 + slowing / 0.1) * math.exp(-0.1) - slowing / 0.1
        assert sim.state().ball_velocity[:, :2] == pytest.approx(np.outer(speeds, (0.6, 0.8)), rel=0.002)


def test_a_sliding_ball_ends_up_rolling_at_five_sevenths():
    with BatchSimulator(1, params(**FREE, **OPEN_FIELD)) as sim:
        sim.place_ball(0.5, 1.0, 1.4, spin=(0, 0, 0))
        sim.step(0.1)
        assert sim.state().ball_velocity[0, 0] == pytest.approx(1.4 - 0.2 * GRAVITY * 0.1, rel=0.002)
        sim.step(0.4)
        assert sim.state().ball_velocity[0, 0] == pytest.approx(1.0, rel=0.002)


def test_a_ball_rolls_down_a_slope_at_five_sevenths_of_gravitys_pull():
    with BatchSimulator(1, params(table__tilt_x=0.02, **FREE, **OPEN_FIELD)) as sim:
        sim.step(1)
        assert sim.state().ball_velocity[0, 0] == pytest.approx(5 / 7 * GRAVITY * math.sin(0.02), rel=0.01)


def test_a_flying_ball_falls_freely_and_each_wall_gives_back_its_share():
    shares = [0.2, 0.56, 0.9]
    with BatchSimulator(3, [params(wall__restitution=e, wall__friction=0, **OPEN_FIELD) for e in shares]) as sim:
        sim.place_ball(1.0, 0.05, vy=-2.0, z=0.1, spin=(0, 0, 0))
        sim.step(0.05)
        state = sim.state()
    assert state.ball_velocity[:, 1] == pytest.approx(2 * np.array(shares), rel=0.01)
    assert state.ball_position[:, 2] == pytest.approx(0.1 - GRAVITY * 0.05**2 / 2, abs=5e-4)


@pytest.mark.parametrize("name", ["fuzbai", "three-keeper", "compact"])
def test_drives_and_cameras_are_the_simulators_on_any_table(name):
    table, random = load_table(name), np.random.default_rng(0)
    given = Params().changed(NOISELESS | {"cameras.delay": 0.035, "cameras.wrap_angles": name == "compact"})
    with Simulator(given, table=table) as one, BatchSimulator(2, given, table=table) as many:
        for sim in (one, many):
            sim.remove_ball()
        for _ in range(40):
            for team in Team:
                targets = random.uniform((-0.1, -7, -0.1, -0.1), (1.1, 7, 1.1, 1.1), (4, 4))
                one.command(team, [Command(k + 1, *target) for k, target in enumerate(targets.tolist())])
                many.command(team, targets)
            for sim in (one, many):
                sim.step(0.03)
            np.testing.assert_allclose(many.state().packed()[1], one.state().packed(), atol=1e-6)
            for team in Team:
                np.testing.assert_allclose(many.observe(team).rows[1], one.observe(team).rows, atol=1e-6)
                np.testing.assert_allclose(np.array(many.encoders(team))[:, 1], one.encoders(team), atol=1e-6)


def test_the_ball_is_hidden_and_shifted_as_in_the_simulator():
    given, random = Params().changed(NOISELESS | {"cameras.delay": 0}), np.random.default_rng(0)
    x, y, z = random.uniform((0.02, 0.02, R), (1.19, 0.68, 0.05), (300, 3)).T
    with Simulator(given) as one, BatchSimulator(300, given) as many:
        for sim in (one, many):
            lift_rods(sim)
        many.place_ball(x, y, 1.0, -2.0, z=z)
        for team in Team:
            wanted = np.array(
                [one.place_ball(x[n], y[n], 1.0, -2.0, z=z[n]) or one.observe(team).rows for n in range(300)]
            )
            got = many.observe(team)
            np.testing.assert_allclose(got.ball_size, wanted[..., 4], atol=1e-6)
            np.testing.assert_allclose(got.rows[got.ball_size > 0], wanted[got.ball_size > 0], atol=1e-6)
    assert 0.1 < (got.ball_size < 60).mean() < 0.9


def test_each_table_has_its_own_delay_and_the_first_frame_stands_until_then():
    each = [params(cameras__delay=delay, **FREE).changed(NOISELESS) for delay in (0.04, 0.025, 0)]
    with BatchSimulator(3, each) as sim:
        sim.place_ball(0.605, 0.2, 0, 1)
        moved = np.array([sim.step() or sim.observe(Team.RED).ball_position[:, 0, 1] for _ in range(6)]).T * 1000 - 200
    assert moved == pytest.approx(
        np.array([[0, 0, 0, 0, 10, 20], [0, 0, 5, 15, 25, 35], [10, 20, 30, 40, 50, 60]]), abs=1e-3
    )


def test_noise_is_uniform_with_the_set_half_widths_and_looking_does_not_change_it():
    with BatchSimulator(60, params(cameras__delay=0)) as sim:
        rows = np.array([sim.step() or sim.observe(Team.RED).rows for _ in range(50)])
        assert (sim.observe(Team.RED).rows == rows[-1]).all()
    for column, truth, width in ((0, 0.605, 0.002), (3, 0, 0.01), (6, 0.5, 0.005), (20, 0, math.radians(1))):
        errors = rows[..., column] - truth
        assert 0.99 * width < np.abs(errors).max() <= width
        assert errors.std() == pytest.approx(width / math.sqrt(3), rel=0.03)
        for axis in range(3):  # neighbouring ticks, tables and cameras
            along = np.moveaxis(errors, axis, 0)
            assert abs(np.corrcoef(along[1:].ravel(), along[:-1].ravel())[0, 1]) < 0.06


def busy(count, threads, seed=1):
    """What the first five tables are and report, after a second of wild play."""
    with BatchSimulator(count, seed=seed, threads=threads) as sim:
        sim.place_ball(0.6, 0.3, -1.0 - np.arange(count) / 200, 0.3)
        for step in range(50):
            for team in Team:
                sim.command(
                    team, np.random.default_rng([step, team]).uniform((0, -2, 0, 0), (1, 2, 1, 1), (count, 4, 4))
                )
            sim.step(0.02)
        return sim.state().packed()[:5].tolist(), sim.observe(Team.BLUE).rows[:5].tolist()


def test_results_depend_on_the_seed_and_not_on_the_size_or_the_threads():
    state, seen = busy(5, 1)
    assert busy(5, 3) == busy(200, 2) == (state, seen)
    assert busy(5, 1, seed=2)[1] != seen


def test_where_chooses_tables_and_contacts_name_the_rod():
    with BatchSimulator(3) as sim:
        sim.place_ball(0.6, FUZBAI.rods[3].figure_y(0.5, 2), -2.0, where=[0, 2])
        sim.remove_ball(np.array([False, False, True]))
        sim.step(0.04)
        assert np.argwhere(sim.contacts).tolist() == [[0, 3]]
        assert np.isnan(sim.state().ball_position[:, 0]).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda sim: BatchSimulator(0), "1 to"),
        (lambda sim: BatchSimulator(2.5), "1 to"),
        (lambda sim: BatchSimulator(2, threads=0), "threads"),
        (lambda sim: BatchSimulator(2, [Params()]), "one for each"),
        (lambda sim: BatchSimulator(2, []), "one for each"),
        (lambda sim: BatchSimulator(2, [Params(), params(**OPEN_FIELD)]), "one table"),
        (lambda sim: sim.place_rod(8), "0 to 7"),
        (lambda sim: sim.place_rod(0, [0.5, 350, 0.5]), "350"),
        (lambda sim: sim.place_ball([0.1, 0.2], 0.3), "x must be a number or 3"),
        (lambda sim: sim.place_ball(600, 0.3), "off the field"),
        (lambda sim: sim.place_ball(0.6, 0.3, math.nan), "vx must be finite"),
        (lambda sim: sim.place_ball(0.6, 0.3, 1e3), "speed"),
        (lambda sim: sim.place_ball(0.6, 0.3, spin=(1, 2)), "three numbers"),
        (lambda sim: sim.place_ball(0.6, 0.3, where=[3]), "where"),
        (lambda sim: sim.command(Team.RED, np.zeros((3, 16))), "shape"),
        (lambda sim: sim.command(Team.RED, np.full((3, 4, 4), np.inf)), "finite"),
        (lambda sim: sim.step(0.015), "whole number"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, told):
    with BatchSimulator(3) as sim:
        before = sim.state().packed()
        with pytest.raises(FuzbaiError, match=told):
            call(sim)
        sim.step()
        assert sim.state().packed() == pytest.approx(before)


def test_a_closed_batch_says_so():
    sim = BatchSimulator(2, threads=2)
    sim.close()
    with pytest.raises(FuzbaiError, match="closed"):
        sim.step()


def test_playing_and_the_window_never_load_the_compiler():
    script = """
import sys
import fuzbai_app.cli.app, fuzbai_app.play.hosting.table_process, fuzbai_app.learning.gym_env, fuzbai_app.ui.shell.app
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.core.rules.rule_sets import Rules
play_game(Setup((Seat("champion"), Seat("pro")), Rules(seconds=0.5)))
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
