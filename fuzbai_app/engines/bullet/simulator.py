"""The twin's public face: physics, drives and cameras, with no referee."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.physics.ball import MAX_BALL_SPEED, Ball
from fuzbai_app.core.physics.cameras import Cameras, Truth
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Frame, Observation, whole_ticks
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.bullet.world import World
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.errors import FuzbaiError


class Simulator(Closable):
    """Starts with the ball at rest on the centre spot and every rod upright in the middle.

    The same seed, parameters and calls give the same frames. Without a table, it is the one that the parameters imply.
    """

    def __init__(self, params: Params | None = None, seed: int | None = 0, table: Table | None = None) -> None:
        self._named = table
        self._params, self._table = fit_together(params or Params(), table)
        self._world = World(self._params, self._table)
        self._cameras = Cameras(self._params, self._table, np.random.default_rng(seed))
        self._drives = [[self._world.drives[index] for index in indices] for indices in TEAM_INDICES]
        self._slides = [drive.slide for drive in self._world.drives]
        self._axes = self._slides + [drive.turn for drive in self._world.drives]
        self._ticks = 0
        self._closed = False
        self.place_ball(self._table.length / 2, self._table.middle)

    def close(self) -> None:
        self._closed = True
        self._world.close()

    @property
    def time(self) -> float:
        return self._ticks / round(1 / TICK)

    @property
    def table(self) -> Table:
        return self._table

    @property
    def params(self) -> Params:
        return self._params

    @params.setter
    def params(self, params: Params) -> None:
        """New values take effect from the next tick."""
        self._check_open()
        self._params, self._table = fit_together(params, self._named)
        self._world.configure(self._params, self._table)
        self._cameras.configure(self._params, self._table)

    def set_human(self, team: Team, human: bool = True) -> None:
        """Give a team's rods a person's limits: quicker, stronger, with no dead band and no end to turning."""
        for drive in self._drives[team]:
            drive.configure(self._params.drives, human)

    def place_rod(self, index: int, position: float = 0.5, angle: float = 0.0) -> None:
        """Put a rod at rest, in red's view. It holds there."""
        if index not in range(8):
            raise FuzbaiError(f"Rods are numbered 0 to 7, not {index!r}.")
        if not (0.0 <= position <= 1.0 and math.isfinite(angle)):
            raise FuzbaiError(f"A rod needs a position from 0 to 1 and a finite angle, not {position}, {angle}.")
        self._world.drives[index].put(float(position), float(angle))
        self._retake()

    def place_ball(
        self,
        x: float,
        y: float,
        vx: float = 0.0,
        vy: float = 0.0,
        *,
        z: float | None = None,
        vz: float = 0.0,
        spin: Sequence[float] | None = None,
    ) -> None:
        """Put the ball on the floor, rolling, unless its height or its spin (rad/s about x, y, z) is given."""
        table, ball = self._table, Ball()
        if not (0 <= x <= table.length and 0 <= y <= table.width):
            raise FuzbaiError(f"({x}, {y}) is off the field of {table.length} × {table.width} m.")
        if not math.hypot(vx, vy, vz) <= MAX_BALL_SPEED:
            raise FuzbaiError(f"The ball's speed must be a number up to {MAX_BALL_SPEED:g} m/s.")
        ball.x, ball.y, ball.vx, ball.vy, ball.vz = map(float, (x, y, vx, vy, vz))
        ball.z = table.resting_height(x, y) if z is None else float(z)
        rolling = -vy / table.ball_radius, vx / table.ball_radius, 0.0
        ball.wx, ball.wy, ball.wz = map(float, rolling if spin is None else spin)
        if not math.isfinite(ball.z + ball.wx + ball.wy + ball.wz):
            raise FuzbaiError("The ball's height and spin must be finite numbers.")
        self._world.ball = ball
        self._retake()

    def remove_ball(self) -> None:
        """Take the ball out of play: it reads as NaN until it is placed again."""
        self._world.ball = Ball()
        self._retake()

    def command(self, team: Team, commands: Iterable[Command]) -> None:
        """Set targets, in the team's own view. A drive keeps its last ones. One bad command voids them all."""
        commands = list(commands)
        for command in commands:
            if command.drive not in (1, 2, 3, 4):
                raise FuzbaiError(f"Drives are numbered 1 to 4, not {command.drive!r}.")
            if not math.isfinite(sum(command)):
                raise FuzbaiError(f"A command needs finite numbers: {command}.")
        drives = self._drives[team]
        for drive, position, angle, slide_speed, turn_speed in commands:
            if team:
                position, angle = mirror_rod(position, angle)
            drives[drive - 1].order(float(position), float(angle), slide_speed, turn_speed)

    def halt(self, team: Team) -> None:
        """Brake a team's rods where they are."""
        for drive in self._drives[team]:
            drive.halt()

    def step(self, seconds: float = TICK) -> None:
        """Advance by whole ticks of 10 ms."""
        self._check_open()
        for _ in range(whole_ticks(seconds)):
            self._world.tick()
            self._ticks += 1
            self._truth = self._measure()
            self._cameras.capture(self._truth)

    def state(self) -> Frame:
        """Returns the truth, in red's view."""
        return Frame.of(self.time, self._truth)

    def observe(self, team: Team) -> Observation:
        """Returns what the cameras report now, delayed and noisy, in the team's own view."""
        if team:
            return self._table.mirror.observation(Observation(self.time, self._cameras.rows))
        return Observation(self.time, self._cameras.rows.copy())

    def encoders(self, team: Team) -> tuple[list[float], list[float]]:
        """Rod positions and angles in the team's own view: as late as the cameras', but without noise."""
        late = self._table.view(team, Frame.of(self.time, self._cameras.delayed()))
        return late.rod_position.tolist(), late.rod_angle.tolist()

    def watch_contacts(self, watch: bool = True) -> None:
        """Keep `contacts` up to date, which costs time but changes nothing."""
        self._world.watch_contacts = watch

    @property
    def contacts(self) -> frozenset[int]:
        """These are the rods whose figures pushed on the ball in the last tick, by Bullet's own contact points."""
        return frozenset(self._world.contacts)

    def _check_open(self) -> None:
        # Bullet hands a closed client's number to the next simulator.
        if self._closed:
            raise FuzbaiError("This simulator is closed.")

    def _measure(self) -> Truth:
        ball = self._world.ball
        return [ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz, *[axis.place for axis in self._axes]]

    def _retake(self) -> None:
        self._truth = self._measure()
        self._cameras.retake(self._truth)
