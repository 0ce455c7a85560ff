"""The games' own simulator, run over one stretch at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from fuzbai_app.sim.ball import Ball
from fuzbai_app.sim.bullet.world import World
from fuzbai_app.table.frames import TICK, Floats
from fuzbai_app.table.params import Params
from fuzbai_app.table.table import Table


class SteadyRod(NamedTuple):
    """The one rod that takes part. It slides steadily and holds its angle."""

    number: int
    position: float
    speed: float
    angle: float


class Twin:
    """The simulator that a recording is compared with. It keeps a world for each table, to start each run quickly."""

    def __init__(self) -> None:
        self._worlds: dict[tuple[Table, bool], tuple[World, Params]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._worlds:
            self._worlds.popitem()[1][0].close()

    def _world(self, params: Params, table: Table, rods: bool) -> World:
        world, had = self._worlds.get((table, rods)) or (World(params, table, rods=rods), params)
        if had is not params:
            world.configure(params, table)
        self._worlds[table, rods] = world, params
        return world

    def run(
        self, params: Params, table: Table, start: Sequence[float], times: Floats, rod: SteadyRod | None = None
    ) -> Floats:
        """x, y, z, vx, vy, vz at each time. `start` is x, y, vx, vy, the slip along x and y, and spin about z."""
        world = self._world(params, table, rod is not None)
        ball = world.ball = Ball()
        radius = table.ball_radius
        x, y, ball.vx, ball.vy, slip_x, slip_y, ball.wz = start
        ball.x, ball.y = (min(size - radius, max(radius, at)) for at, size in ((x, table.length), (y, table.width)))
        ball.z, ball.vz = table.resting_height(ball.x, ball.y), 0.0
        ball.wx, ball.wy = (slip_y - ball.vy) / radius, (ball.vx - slip_x) / radius
        if rod:
            _place_rod(world, rod)
        rows = [(ball.x, ball.y, ball.z, ball.vx, ball.vy, 0.0)]
        for _ in range(math.ceil(times[-1] / TICK - 1e-6)):
            world.tick()
            rows.append((ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz))
        path, steps = np.array([*rows, rows[-1]]), times / TICK
        before = steps.astype(int)
        return np.asarray(path[before] + (path[before + 1] - path[before]) * (steps - before)[:, None])


def _place_rod(world: World, rod: SteadyRod) -> None:
    for drive in world.drives:
        drive.put(0.5, math.pi / 2)
    drive = world.drives[rod.number]
    drive.put(min(1.0, max(0.0, rod.position)), rod.angle)
    if rod.speed:
        slide = drive.slide
        slide.target, slide.speed, slide.moving = math.copysign(9.0, rod.speed), rod.speed, True
        slide.share = abs(rod.speed) / slide.top_speed
