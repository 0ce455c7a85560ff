"""The games' own simulator, run over one stretch at a time. Every error that is reported comes from it."""

import math

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import runs
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.engines.bullet.world import World
from fuzbai_app.runtime.closing import Closable


class BulletTwin(Closable):
    """It keeps a world for each table, to start each run quickly."""

    def __init__(self) -> None:
        self._worlds: dict[tuple[Table, bool], tuple[World, Params]] = {}

    def close(self) -> None:
        while self._worlds:
            self._worlds.popitem()[1][0].close()

    def _world(self, params: Params, table: Table, rods: bool) -> World:
        world, had = self._worlds.get((table, rods)) or (World(params, table, rods=rods), params)
        if had is not params:
            world.configure(params, table)
        self._worlds[table, rods] = world, params
        return world

    def run(self, params: Params, table: Table, start: Floats, times: Floats, rod: int = runs.NO_ROD) -> Floats:
        """Returns x, y, z, vx, vy and vz at each time. `runs.py` lays the start out."""
        world = self._world(params, table, rod != runs.NO_ROD)
        ball = world.ball
        runs.lay_ball(ball, table, start)
        for drive in world.drives if rod != runs.NO_ROD else ():
            runs.set_rod(drive, rod, start)
        rows = [(ball.x, ball.y, ball.z, ball.vx, ball.vy, 0.0)]
        for ticks in range(math.ceil(times[-1] / TICK - 1e-6)):
            runs.spin_ball(ball, start, ticks)
            if rod != runs.NO_ROD:
                runs.swing_rod(world.drives[rod], start, ticks)
            world.tick()
            rows.append((ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz))
        path, steps = np.array([*rows, rows[-1]]), times / TICK
        before = steps.astype(int)
        return np.asarray(path[before] + (path[before + 1] - path[before]) * (steps - before)[:, None])
