import math

import numpy as np
import pytest

from fuzbai_app import Command, FuzbaiError, Params, Simulator, Team, load_table
from fuzbai_app.core.table.table import FUZBAI
from tests.support import NOISELESS, params


def rest_to_rest(distance, speed, acceleration):
    if distance < speed**2 / acceleration:
        return 2 * math.sqrt(distance / acceleration)
    return distance / speed + speed / acceleration


def arrival(sim, read, target):
    start = sim.time
    while abs(read(sim.state()) - target) > 1e-9:
        sim.step()
        assert sim.time - start < 20
    return sim.time - start


@pytest.mark.parametrize("rod", FUZBAI.own_rods, ids=lambda rod: rod.role.label)
@pytest.mark.parametrize(("step", "share"), [(0.1, 1.0), (1.0, 1.0), (0.8, 0.25)])
def test_a_step_takes_the_closed_form_time(rod, step, share):
    limits = Params().drives.motor(rod.role)
    with Simulator() as sim:
        sim.remove_ball()
        sim.place_rod(rod.index, 0, 0)
        sim.command(Team.RED, [Command(rod.role, step, 0, slide_speed=share)])
        slide = rest_to_rest(step * rod.travel, limits.slide_speed * share, limits.slide_acceleration)
        assert arrival(sim, lambda s: s.rod_position[rod.index], step) == pytest.approx(slide, abs=0.01)
        sim.command(Team.RED, [Command(rod.role, step, 6 * step, turn_speed=share)])
        turn = rest_to_rest(6 * step, limits.turn_speed * share, limits.turn_acceleration)
        assert arrival(sim, lambda s: s.rod_angle[rod.index], 6 * step) == pytest.approx(turn, abs=0.01)


def test_a_rod_moves_alike_whether_or_not_bullet_carries_it():
    paths = []
    for x in (0.567, 0.9):  # first just clear of the passing feet
        with Simulator() as sim:
            sim.place_ball(x, 0.35)
            sim.command(Team.RED, [Command(3, 1.0, 2.0)])
            paths.append([sim.step() or (sim.state().rod_position[3], sim.state().rod_angle[3]) for _ in range(30)])
    assert np.array(paths[0]) == pytest.approx(np.array(paths[1]), abs=1e-4)


def after(sim, *command):
    sim.command(Team.RED, [Command(1, *command)])
    sim.step(1)
    return sim.state().rod_position[0], sim.state().rod_angle[0]


def test_the_dead_band_ignores_only_small_reversals_and_only_for_motors():
    with Simulator() as sim:
        assert [after(sim, p, 0)[0] for p in (0.7, 0.702, 0.699, 0.69, 0.689)] == [0.7, 0.702, 0.702, 0.69, 0.689]
        sim.set_human(Team.RED)
        assert after(sim, 0.69, 20) == (0.69, 20)


def test_commands_are_clamped_and_zero_speed_follows_its_switch():
    with Simulator() as sim:
        assert after(sim, 3, -50, 9, 9) == (1, -math.tau)
        assert after(sim, 0, 0, 0, 0) == (1, -math.tau)
        sim.params = params(drives__zero_speed_holds=False)
        assert after(sim, 0, 0, 0, 0) == (0, 0)


def scramble(sim, seed, team=Team.RED, ticks=600):
    random = np.random.default_rng(seed)
    for tick in range(ticks):
        if tick % 7 == 0:
            for side in (team, team.opponent):
                sim.command(side, [Command(d, random.uniform(), random.uniform(-1, 1)) for d in (1, 2, 3, 4)])
        sim.step()
        yield sim.state()


def test_the_same_seed_repeats_exactly_side_by_side_and_however_often_one_looks():
    with Simulator(seed=5) as one, Simulator(seed=5) as two, Simulator(seed=6) as other:
        two.watch_contacts()
        for sim in (one, two, other):
            sim.place_ball(0.6, 0.3, 2, 1)
        for a, b, _ in zip(scramble(one, 1), scramble(two, 1), scramble(other, 1), strict=True):
            two.observe(Team.BLUE)
            assert np.array_equal(a.ball_position, b.ball_position)
        assert np.array_equal(one.observe(Team.RED).rows, two.observe(Team.RED).rows)
        assert not np.array_equal(one.observe(Team.RED).rows, other.observe(Team.RED).rows)


def test_a_mirrored_set_up_gives_the_mirrored_result():
    random, errors = np.random.default_rng(4), []
    for seed in range(40):
        y, vx, vy = random.uniform((0.06, -3, -2), (0.64, 3, 2))
        with Simulator() as red, Simulator() as blue:
            red.place_ball(0.455, y, vx, vy)
            blue.place_ball(FUZBAI.length - 0.455, FUZBAI.width - y, -vx, -vy)
            *_, (a, b) = zip(scramble(red, seed, Team.RED, 25), scramble(blue, seed, Team.BLUE, 25), strict=True)
        errors.append(np.abs(a.ball_position - FUZBAI.mirror.frame(b).ball_position).max())
    # Rounding differs between the halves, and a bounce off an edge magnifies it.
    assert np.median(errors) < 1e-5
    assert np.quantile(errors, 0.9) < 0.002


@pytest.mark.parametrize(
    "misuse",
    [
        lambda sim: sim.step(0.015),
        lambda sim: sim.step(-0.01),
        lambda sim: sim.step(math.nan),
        lambda sim: sim.place_rod(8),
        lambda sim: sim.place_ball(400, 350),
        lambda sim: sim.place_ball(0.4, 0.3, math.nan),
        lambda sim: sim.command(Team.RED, [Command(5, 0, 0)]),
        lambda sim: sim.command(Team.RED, [Command(1, math.inf, 0)]),
        lambda sim: sim.close() or sim.step(),
    ],
)
def test_misuse_is_refused(misuse):
    with Simulator() as sim, pytest.raises(FuzbaiError):
        misuse(sim)


def test_the_figures_return_with_fuzbais_size():
    with Simulator() as sim:
        sim.params = sim.params.changed({"table.length": 1.5})
        sim.params = sim.params.changed({"table.length": 1.21})
        sim.place_ball(0.16, FUZBAI.rods[0].figure_y(0.5, 0), -1.0)
        sim.step(0.15)
        assert sim.state().ball_velocity[0] > 0


def test_blue_sees_a_field_of_another_size_turned_about_its_own_middle():
    with Simulator(Params().changed(NOISELESS | {"table.length": 1.5, "table.width": 0.9})) as sim:
        sim.place_ball(0.4, 0.3)
        assert sim.observe(Team.BLUE).ball_position == pytest.approx(np.array([[1.1, 0.6]] * 2))


def test_a_given_table_keeps_its_size_whatever_the_parameters_say():
    with Simulator(Params().changed({"table.length": 1.5}), table=load_table("three-keeper")) as sim:
        keeper = sim.table.rods[0]
        sim.place_ball(0.15, keeper.figure_y(0.5, 2), -1.0)
        sim.step(0.08)
        assert sim.params.table.length == 1.2
        assert sim.state().ball_velocity[0] > 0
        assert sim.state().ball_position[0] > keeper.x
