import math

import numpy as np
import pytest

from fuzbai_app import BatchSimulator, Params, Simulator, Team
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tracking.merge import merge
from tests.support import NOISELESS


def exact(**values):
    rolling_freely = {"floor.rolling_deceleration": 0, "floor.drag": 0, "cameras.delay": 0}
    return Simulator(Params().changed(NOISELESS | rolling_freely | {f"cameras.{k}": v for k, v in values.items()}))


@pytest.mark.parametrize(
    ("delay", "moved_mm"), [(0.04, [0, 0, 0, 0, 0, 10, 20]), (0.025, [0, 0, 0, 5, 15, 25, 35]), (0, [0, 10, 20, 30])]
)
def test_the_first_frame_stands_until_the_delay_has_passed(delay, moved_mm):
    with exact(delay=delay) as sim:
        sim.place_ball(0.605, 0.2, 0, 1)
        for tick, moved in enumerate(moved_mm):
            seen = sim.observe(Team.RED)
            assert seen.time == pytest.approx(tick / 100)
            assert seen.ball_position[:, 1] == pytest.approx(0.2 + moved / 1000)
            sim.step()


def test_noise_is_uniform_with_the_set_half_widths():
    with Simulator() as sim:
        rows = np.array([sim.step() or sim.observe(Team.RED).rows for _ in range(3000)])
    for column, truth, width in ((0, 0.605, 0.002), (3, 0, 0.01), (6, 0.5, 0.005), (20, 0, math.radians(1))):
        errors = rows[:, :, column] - truth
        assert 0.99 * width < np.abs(errors).max() <= width
        assert errors.std() == pytest.approx(width / math.sqrt(3), rel=0.03)
        assert abs(np.corrcoef(errors.T)[0, 1]) < 0.06


def test_a_ball_in_the_air_shifts_away_from_each_camera_and_merging_undoes_it():
    with exact() as sim:
        sim.place_ball(0.6, 0.45, z=0.1)
        seen = sim.observe(Team.RED)
    scale = (1 - 0.0175) / 0.9
    assert seen.ball_position == pytest.approx(
        np.array([[0.1 + 0.5 * scale, 0.35 + 0.1 * scale], [1.1 - 0.5 * scale, 0.35 + 0.1 * scale]])
    )
    assert merge(FUZBAI, seen).ball_position == pytest.approx((0.6, 0.45, 0.1))


def test_rods_and_figures_hide_the_ball():
    with exact() as sim:
        sizes = []
        for x, y in ((0.155, 0.35), (0.08, 0.42), (0.08, 0.353)):
            sim.place_rod(0, 0.5, math.pi / 2)
            sim.place_ball(x, y)
            sizes.append(sim.observe(Team.RED).ball_size[0])
        assert sizes[0] == 60 > sizes[1] > sizes[2]
        sim.remove_ball()
        assert np.isnan(sim.observe(Team.BLUE).ball_position).all()


def test_a_camera_that_loses_the_ball_repeats_its_last_position():
    with exact() as sim:
        sim.place_ball(0.05, 0.3, -1, 0)
        sim.step(0.3)
        seen = sim.observe(Team.RED)
    assert list(seen.ball_size) == [0, 0]
    assert seen.ball_position[0] == pytest.approx((-0.01, 0.3), abs=0.011)


def test_blue_sees_itself_as_red_and_angles_can_wrap():
    with exact(wrap_angles=True) as sim:
        sim.place_ball(0.605, 0.1, 1, 2)
        sim.place_rod(7, 0.2, 4.0)
        seen = sim.observe(Team.BLUE)
    assert seen.rows[0, :4] == pytest.approx((0.605, 0.6, -1, -2))
    assert (seen.rod_position[1, 0], seen.rod_angle[1, 0]) == pytest.approx((0.8, math.tau - 4))


def rolling_ball(engine, **values):
    """For 200 ticks of a ball at a steady 0.1 m/s: its y, and what each camera reports of it."""
    steady = {"floor.drag": 0.0, "floor.rolling_deceleration": 0.0}
    chosen = Params().changed(NOISELESS | steady | {f"cameras.{key}": value for key, value in values.items()})
    with BatchSimulator(1, chosen) if engine == "batch" else Simulator(chosen) as sim:
        sim.place_ball(0.605, 0.2, 0.0, 0.1)
        sim.step(0.1)
        rows = []
        for _ in range(200):
            sim.step()
            rows.append([*sim.state().ball_position[..., 1].flat, *sim.observe(Team.RED).ball_position[..., 1].flat])
    return np.transpose(rows)


@pytest.mark.parametrize("engine", ["bullet", pytest.param("batch", marks=pytest.mark.xdist_group("compiled"))])
def test_cameras_jitter_drop_frames_and_disagree_as_their_parameters_say(engine):
    truth, seen, _ = rolling_ball(engine, jitter=0.015)
    delays = (truth - seen) / 0.1
    assert (delays.min(), delays.mean(), delays.max()) == pytest.approx((0.025, 0.04, 0.055), abs=0.002)
    _, seen, _ = rolling_ball(engine, dropped=0.3)
    assert np.mean(np.diff(seen) == 0) == pytest.approx(0.3, abs=0.08)
    truth, first, second = rolling_ball(engine, offset_y=0.006)
    assert second - first == pytest.approx(0.006)
    assert (first + second) / 2 == pytest.approx(truth - 0.004)
