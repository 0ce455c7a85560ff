import math

import numpy as np
import pytest

from fuzbai_app import Command, Params, Simulator, Team
from fuzbai_app.core.config.params import fit_together
from fuzbai_app.core.physics.motion import GRAVITY
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.engines.bullet.world import World
from tests.support import lift_rods, params

R = FUZBAI.ball_radius
OPEN_FIELD = {"table__length": 3.0, "table__width": 2.0, "table__ramps": False}


def energy(ball):
    spin = ball.wx**2 + ball.wy**2 + ball.wz**2
    return (ball.vx**2 + ball.vy**2 + ball.vz**2) / 2 + 0.2 * R * R * spin + GRAVITY * ball.z


def rolling(world, x, y, vx, vy):
    b = world.ball
    b.x, b.y, b.z, b.vx, b.vy, b.vz = x, y, world.table.resting_height(x, y), vx, vy, 0.0
    b.wx, b.wy, b.wz = -vy / R, vx / R, 0.0
    return b


def test_a_resting_ball_stays_at_its_radius():
    with Simulator() as sim:
        sim.step(2)
        assert sim.state().ball_position == pytest.approx((0.605, 0.35, R))


@pytest.mark.parametrize("closed_form", [True, False])
@pytest.mark.parametrize("speed", [0.3, 1.0, 3.0])
def test_rolling_slows_as_set_in_every_direction(speed, closed_form):
    world = World(*fit_together(params(floor__rolling_deceleration=0.12, **OPEN_FIELD), None), closed_form=closed_form)
    expected = (speed + 1.2) * math.exp(-0.1 * 0.3) - 1.2
    for heading in np.radians(np.arange(0, 360, 22.5)):
        ball = rolling(world, 1.5, 1.0, speed * math.cos(heading), speed * math.sin(heading))
        for _ in range(30):
            world.tick()
        assert speed - math.hypot(ball.vx, ball.vy) == pytest.approx(speed - expected, rel=0.03)
        assert math.remainder(math.atan2(ball.vy, ball.vx) - heading, math.tau) == pytest.approx(0, abs=1e-3)


def test_a_sliding_ball_ends_up_rolling_at_five_sevenths():
    with Simulator(params(floor__rolling_deceleration=0, floor__drag=0, **OPEN_FIELD)) as sim:
        sim.place_ball(0.5, 1.0, 1.4, 0, spin=(0, 0, 0))
        sim.step(0.1)
        assert sim.state().ball_velocity[0] == pytest.approx(1.4 - 0.2 * 9.81 * 0.1)
        sim.step(0.4)
        assert sim.state().ball_velocity[0] == pytest.approx(1.0)


def test_the_closed_form_agrees_with_bullet():
    tilted, random = params(table__tilt_x=0.01, table__tilt_y=-0.005, **OPEN_FIELD), np.random.default_rng(1)
    worlds = World(*fit_together(tilted, None)), World(*fit_together(tilted, None), closed_form=False)
    for _ in range(30):
        velocity, spin = random.uniform(-1.5, 1.5, 2), random.uniform(-60, 60, 3)
        for world in worlds:
            ball = rolling(world, 1.5, 1.0, *velocity)
            ball.wx, ball.wy, ball.wz = spin
            for _ in range(50):
                world.tick()
        a, b = (world.ball for world in worlds)
        assert math.dist((a.x, a.y), (b.x, b.y)) < 0.001
        assert math.dist((a.vx, a.vy), (b.vx, b.vy)) < 0.002


def test_tilt_rolls_the_ball_only_if_it_beats_resistance():
    for tilt, speed in ((0.02, 5 / 7 * 9.81 * 0.02 - 0.03), (0.003, 0.0)):
        with Simulator(params(table__tilt_x=tilt, floor__drag=0, **OPEN_FIELD)) as sim:
            sim.step(1)
            assert sim.state().ball_velocity[0] == pytest.approx(speed, abs=0.002)


@pytest.mark.parametrize("restitution", [0.3, 0.56, 0.9])
@pytest.mark.parametrize("speed", [0.5, 1, 2, 5, 10])
def test_a_wall_gives_back_the_set_share(restitution, speed):
    with Simulator(params(wall__restitution=restitution, table__ramps=False)) as sim:
        lift_rods(sim)
        for lead in np.linspace(0.011, 0.02, 4):
            for axis, place in enumerate([(R + speed * lead, 0.15, -speed, 0), (0.605, R + speed * lead, 0, -speed)]):
                sim.place_ball(*place)
                while sim.state().ball_velocity[axis] < 0:  # after that, its old spin starts to slow it
                    sim.step()
                assert sim.state().ball_velocity[axis] / speed == pytest.approx(restitution, abs=0.04)


def test_a_dropped_ball_bounces_by_the_floors_restitution():
    with Simulator(params(floor__restitution=0.5)) as sim:
        sim.place_ball(0.605, 0.35, z=R + 0.12)
        sim.step(0.16)
        heights = [sim.step() or sim.state().ball_position[2] for _ in range(15)]
        assert max(heights) - R == pytest.approx(0.25 * 0.12, abs=0.002)


def test_none_of_a_thousand_shots_passes_through_a_figure_or_a_wall():
    random = np.random.default_rng(2)
    with Simulator() as sim:
        for _ in range(500):
            lift_rods(sim)
            rod, speed, way = FUZBAI.rods[random.integers(1, 7)], random.uniform(1, 15), random.choice([-1, 1])
            sim.place_rod(rod.index, 0.5, 0.0)
            y = rod.figure_y(0.5, rod.figures // 2) + random.uniform(-0.009, 0.009)
            sim.place_ball(rod.x - way * random.uniform(0.03, 0.05), y, way * speed, 0)
            sim.step(0.04 if speed < 5 else 0.02)
            state = sim.state()
            assert (state.ball_position[0] - rod.x) * way < 0, (rod.index, speed)
        lift_rods(sim)
        for _ in range(500):
            speed, heading = random.uniform(1, 15), random.uniform(0, math.tau)
            sim.place_ball(
                *random.uniform((0.05, 0.06), (1.16, 0.64)), speed * math.cos(heading), speed * math.sin(heading)
            )
            for _ in range(25):
                sim.step()
                x, y, z = sim.state().ball_position
                if z > FUZBAI.wall_height:  # over the wall is not through it
                    break
                in_goal = (
                    abs(y - 0.35) < 0.1
                    and -FUZBAI.goal_depth < x < FUZBAI.length + FUZBAI.goal_depth
                    and z < FUZBAI.goal_height
                )
                assert in_goal or (0 < x < FUZBAI.length and 0 < y < FUZBAI.width and z > 0), (speed, x, y, z)


def test_no_bounce_off_something_still_gains_energy():
    random, world = np.random.default_rng(3), World(Params(), FUZBAI)
    bounces = 0
    for _ in range(400):
        for drive in world.drives:
            drive.put(random.uniform(), random.uniform(-0.6, 0.6))
        speed, heading = 10 ** random.uniform(-0.5, 1.17), random.uniform(0, math.tau)
        x = 0.155 + 0.15 * random.integers(7)
        ball = rolling(world, x, random.uniform(0.06, 0.64), speed * math.cos(heading), speed * math.sin(heading))
        start = energy(ball)
        for _ in range(30):
            before = energy(ball)
            world.tick()
            assert energy(ball) < start * 1.001
            bounces += energy(ball) < 0.8 * before
    assert bounces > 300


def test_ramps_bring_the_ball_back_from_walls_and_corners():
    with Simulator() as sim:
        lift_rods(sim)
        for x, y in ((0.605, 0.02), (0.605, 0.68), (0.03, 0.03), (1.18, 0.6)):
            sim.place_ball(x, y)
            assert sim.state().ball_position[2] > R + 0.004
            sim.step(2)
            assert sim.state().ball_position[2] == pytest.approx(R, abs=1e-4)


def at_midfield(sim, ahead, beside, angle):
    lift_rods(sim)
    sim.place_rod(3, 0.5, angle)
    sim.place_ball(0.53 + ahead, 0.349 + beside)


def test_the_ball_can_be_kicked_passed_stopped_and_pinned_and_can_jump():
    with Simulator() as sim:
        at_midfield(sim, 0.02, 0, 1.4)
        sim.command(Team.RED, [Command(3, 0.5, -1.2)])
        sim.step(0.07)
        assert 5 < sim.state().ball_velocity[0] < 9

        at_midfield(sim, 0, 0.04, 0)
        sim.command(Team.RED, [Command(3, 0.75, 0)])
        sim.step(0.15)
        vx, vy, _ = sim.state().ball_velocity
        assert vy > 0.2 > 10 * abs(vx)

        at_midfield(sim, 0, 0, 0.75)
        sim.place_ball(0.42, 0.349, 0.6, 0)
        sim.step(0.6)
        assert np.linalg.norm(sim.state().ball_velocity) < 0.15

        at_midfield(sim, -0.05, 0, 1.2)
        sim.command(Team.RED, [Command(3, 0.5, 0.0, turn_speed=0.05)])
        sim.step(1)
        pinned = sim.state()
        assert pinned.rod_angle[3] > 0.7
        assert pinned.ball_position == pytest.approx((0.48, 0.349, R), abs=0.002)

        sim.place_ball(0.605, 0.1, 0, -3)
        assert max(sim.step() or sim.state().ball_position[2] for _ in range(15)) > 0.045
