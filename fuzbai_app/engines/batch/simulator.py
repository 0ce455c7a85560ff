"""The batch engine's public face: `Simulator`, with a first axis that runs over the tables."""

import math
from collections.abc import Sequence
from dataclasses import fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.physics.ball import MAX_BALL_SPEED
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.frames import TICK, Floats, Frame, Observation, whole_ticks
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.batch import kernels
from fuzbai_app.engines.batch.records import packed
from fuzbai_app.engines.batch.rng import keys
from fuzbai_app.engines.batch.state import Cabinet, PhysicsParams, TableState
from fuzbai_app.engines.batch.threads import Threads
from fuzbai_app.runtime.errors import FuzbaiError

MAX_TABLES = 2**17
Chosen = ArrayLike | slice | None  # which tables: a mask, their numbers, or all


class BatchSimulator:
    """Each table starts with the ball at rest on the centre spot and every rod upright in the middle.

    `params` is one set for all tables, or one for each. A table's frames depend on its number, the seed, its
    parameters and the calls, and not on the batch's size or the threads.
    """

    def __init__(
        self,
        count: int,
        params: Params | Sequence[Params] | None = None,
        seed: int | None = 0,
        table: Table | None = None,
        threads: int | None = None,
    ) -> None:
        if not (isinstance(count, int | np.integer) and 1 <= count <= MAX_TABLES):
            raise FuzbaiError(f"A batch has 1 to {MAX_TABLES:,} tables, not {count!r}.")
        self.count, self._named, self._ticks = int(count), table, 0
        self._params = self._each(Params() if params is None else params, self.count)
        first, self._table = fit_together(self._params[0], table)
        self.threads = Threads(self.count, threads)
        self.cabinets, self.states = packed(Cabinet(self._table)), packed(TableState(first, self._table), self.count)
        self.states["key"] = keys(seed, self.count)
        self.set_params(self._params)
        self.place_ball(self._table.length / 2, self._table.middle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.count

    def close(self) -> None:
        self.threads.close()

    @property
    def time(self) -> float:
        return self._ticks / round(1 / TICK)

    @property
    def table(self) -> Table:
        return self._table

    @property
    def params(self) -> Sequence[Params]:
        """One for each table. Set it to one set or to one for each."""
        return tuple(self._params)

    @params.setter
    def params(self, params: Params | Sequence[Params]) -> None:
        self.set_params(params)

    def set_params(self, params: Params | Sequence[Params], where: Chosen = None) -> None:
        """New values take effect from the next tick. Under a new delay, the cameras start from the present."""
        chosen = self._chosen(where)
        sharing: dict[int, tuple[Params, list[int]]] = {}
        for index, one in zip(chosen.tolist(), self._each(params, len(chosen)), strict=True):
            sharing.setdefault(id(one), (one, []))[1].append(index)
        if any(fit_together(one, self._named)[1] != self._table for one, _ in sharing.values()):
            raise FuzbaiError("A batch has one table: table.length, table.width and table.ramps can't differ in it.")
        frames_kept = self.states["settings"]["frames_kept"].copy()
        for one, indices in sharing.values():
            self.states["settings"][indices] = packed(PhysicsParams(one, self._table))
            self._configure_drives(one, indices)
            for index in indices:
                self._params[index] = one
        self._retake(np.flatnonzero(self.states["settings"]["frames_kept"] != frames_kept), afresh=True)

    def reshape_figures(self, figure: Figure, where: Chosen = None) -> None:
        """Give some tables other figures than `table` has, until their parameters are set again."""
        usual, settings, chosen = self._table.figure, self.states["settings"], self._chosen(where)
        growth = max(abs(getattr(figure, size.name) - getattr(usual, size.name)) for size in fields(figure))
        settings["figure"][chosen], settings["extra_reach"][chosen] = packed(figure), 2 * growth

    def set_human(self, team: Team, human: bool = True) -> None:
        """Give a team's rods a person's limits."""
        self.states["drives"]["human"][:, TEAM_INDICES[team]] = human
        self.set_params(self._params)

    def place_rod(self, index: int, position: ArrayLike = 0.5, angle: ArrayLike = 0.0, *, where: Chosen = None) -> None:
        """Put a rod at rest, in red's view. It holds there."""
        if index not in range(at.ROD_COUNT):
            raise FuzbaiError(f"Rods are numbered 0 to 7, not {index!r}.")
        chosen = self._chosen(where)
        positions, angles = self._spread(chosen, position=position, angle=angle)
        if not ((positions >= 0) & (positions <= 1)).all():
            raise FuzbaiError(f"A rod's position is from 0 to 1, not {positions[np.abs(positions - 0.5).argmax()]}.")
        drives = self.states["drives"][:, index]
        drives["_direction"][chosen] = 0.0
        for axis, places in ((drives["slide"], positions), (drives["turn"], angles)):
            axis["place"][chosen] = axis["target"][chosen] = places
            axis["speed"][chosen], axis["moving"][chosen], axis["share"][chosen] = 0.0, False, 1.0
        self._retake(chosen)

    def place_ball(
        self,
        x: ArrayLike,
        y: ArrayLike,
        vx: ArrayLike = 0.0,
        vy: ArrayLike = 0.0,
        *,
        z: ArrayLike | None = None,
        vz: ArrayLike = 0.0,
        spin: ArrayLike | None = None,
        where: Chosen = None,
    ) -> None:
        """Put the ball on the floor, rolling, unless its height or its spin (rad/s about x, y, z) is given."""
        table, chosen = self._table, self._chosen(where)
        x, y, vx, vy, vz = self._spread(chosen, x=x, y=y, vx=vx, vy=vy, vz=vz)
        if (off := (x < 0) | (x > table.length) | (y < 0) | (y > table.width)).any():
            raise FuzbaiError(f"({x[off][0]}, {y[off][0]}) is off the field of {table.length} × {table.width} m.")
        if (np.sqrt(vx * vx + vy * vy + vz * vz) > MAX_BALL_SPEED).any():
            raise FuzbaiError(f"The ball's speed must be a number up to {MAX_BALL_SPEED:g} m/s.")
        if z is None:
            z = np.empty(len(chosen))
            kernels.resting_heights(np.column_stack([x, y]), z, self.cabinets)
        spins = np.column_stack([-vy, vx, vx * 0]) / table.ball_radius if spin is None else np.asarray(spin)
        if spins.shape[-1:] != (3,):
            raise FuzbaiError(f"A spin has three numbers, for all tables or for each, not the shape {spins.shape}.")
        z, wx, wy, wz = self._spread(chosen, z=z, spin_x=spins[..., 0], spin_y=spins[..., 1], spin_z=spins[..., 2])
        for name, values in {
            "x": x,
            "y": y,
            "z": z,
            "vx": vx,
            "vy": vy,
            "vz": vz,
            "wx": wx,
            "wy": wy,
            "wz": wz,
        }.items():
            self.states["ball"][name][chosen] = values
        self._retake(chosen)

    def remove_ball(self, where: Chosen = None) -> None:
        """Take the ball out of play: it reads as NaN until it is placed again."""
        chosen = self._chosen(where)
        for name in ("x", "y", "z", "vx", "vy", "vz"):
            self.states["ball"][name][chosen] = math.nan
        self._retake(chosen)

    def command(self, team: Team, targets: ArrayLike) -> None:
        """For each table and drive: position, angle, slide speed and turn speed, in the team's own view."""
        shape, given = (self.count, 4, 4), _numbers("targets", targets)
        if given.shape not in (shape, shape[1:]):
            raise FuzbaiError(f"Targets have the shape {shape}, or {shape[1:]} for all tables, not {given.shape}.")
        each = np.require(np.broadcast_to(given, shape) if given.ndim == 2 else given, requirements=["C", "W"])
        self.threads.run(kernels.command, (self.states, each), int(team))

    def halt(self, team: Team) -> None:
        """Brake a team's rods where they are."""
        for axis in ("slide", "turn"):
            self.states["drives"][axis]["share"][:, TEAM_INDICES[team]] = 0.0

    def step(self, seconds: float = TICK) -> None:
        """Advance by whole ticks of 10 ms."""
        ticks = whole_ticks(seconds)
        self.threads.run(kernels.step, (self.states,), self.cabinets, ticks)
        self._ticks += ticks

    def state(self) -> Frame:
        """The truth, in red's view."""
        rows = np.empty((self.count, at.FRAME_SIZE))
        self.threads.run(kernels.measure, (self.states, rows))
        return Frame.of(self.time, rows)

    def observe(self, team: Team) -> Observation:
        """What the cameras report now, delayed and noisy, in the team's own view."""
        rows = np.empty((self.count, 2, at.SEEN_SIZE))
        self.threads.run(kernels.observe, (self.states, rows), self.cabinets, int(team))
        return Observation(self.time, rows)

    def encoders(self, team: Team) -> tuple[Floats, Floats]:
        """Rod positions and angles in the team's own view: as late as the cameras', but without noise."""
        late = self._table.view(team, Frame.of(self.time, self.states["late"]))
        return late.rod_position, late.rod_angle

    @property
    def contacts(self) -> NDArray[np.bool_]:
        """For each table and rod, whether a figure pushed on the ball in the last `step`."""
        return np.asarray(self.states["touched"][:, None] >> np.arange(at.ROD_COUNT) & 1, bool)

    def _each(self, params: Params | Sequence[Params], count: int) -> list[Params]:
        each = [params] * count if isinstance(params, Params) else list(params)
        if len(each) != count or not all(isinstance(one, Params) for one in each):
            raise FuzbaiError(f"Give one Params for all tables, or {count}, one for each.")
        return each

    def _chosen(self, where: Chosen) -> NDArray[np.intp]:
        everything = np.arange(self.count)
        try:
            return everything if where is None else everything[where].ravel()  # type: ignore[index]
        except IndexError as error:
            raise FuzbaiError(f"`where` is a mask of {self.count} tables, or their numbers: {error}.") from None

    def _spread(self, chosen: NDArray[np.intp], **values: ArrayLike) -> list[Floats]:
        """Each value is a number, or an array over all tables or over the chosen ones."""
        spread = []
        for name, value in values.items():
            given = _numbers(name, value)
            if given.shape not in ((), chosen.shape, (self.count,)):
                raise FuzbaiError(f"{name} must be a number or {len(chosen)} of them, not of the shape {given.shape}.")
            spread.append(np.broadcast_to(given, chosen.shape) if given.shape in ((), chosen.shape) else given[chosen])
        return spread

    def _configure_drives(self, params: Params, indices: list[int]) -> None:
        drives = [Drive(rod, params.drives) for rod in self._table.rods or FUZBAI.rods]
        records = self.states["drives"]
        for drive, human in zip(drives, records["human"][0].tolist(), strict=True):
            drive.configure(params.drives, human)
        for name in ("force", "_dead_band", "_zero_speed"):
            records[name][indices] = [getattr(drive, name) for drive in drives]
        for axis in ("slide", "turn"):
            for name in ("top_speed", "acceleration"):
                records[axis][name][indices] = [getattr(getattr(drive, axis), name) for drive in drives]

    def _retake(self, chosen: NDArray[np.intp], afresh: bool = False) -> None:
        mask = np.zeros(self.count, bool)
        mask[chosen] = True
        kernels.retake(self.states, mask, self.cabinets, afresh)


def _numbers(name: str, value: ArrayLike) -> Floats:
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        raise FuzbaiError(f"{name} must be an array of numbers.") from None
    if not np.isfinite(numbers).all():
        raise FuzbaiError(f"{name} must be finite, not {numbers[~np.isfinite(numbers)].flat[0]}.")
    return numbers
