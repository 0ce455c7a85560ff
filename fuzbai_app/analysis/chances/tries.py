"""Playing kicks many times in the batch engine. Numba loads with the first of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.analysis.chances import rods
from fuzbai_app.analysis.chances.kicks import ShotSetup
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics.ball import MAX_BALL_SPEED
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import RIVAL_INDICES, TEAM_INDICES
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

if TYPE_CHECKING:
    from fuzbai_app.analysis.chances.tables import TrialTables

TRIES = 48  # simulated kicks for each chance
AIM_SCATTER = 0.025  # rad, as a deviation
SPEED_SCATTER = 0.06  # share of the speed
_TABLES = 1024  # in one batch, which bounds the memory
_STEP = 0.03  # s between the defenders' looks at the ball
_LONGEST = 2.4  # s
_THINNED = 0.6  # share of a batch still playing, below which the finished tables are dropped
_STOPPED = 0.15  # m/s toward the goal, below which the shot is over
_GRACE = 10  # looks for which it may be slower, so that a ball that comes back off a figure can still go in


@dataclass(frozen=True)
class Tries:
    """Each array has a row for each kick and a column for each try."""

    crossing: Floats  # y at the goal line; NaN if it was no goal
    deflected: NDArray[np.bool_]

    @property
    def scored(self) -> NDArray[np.bool_]:
        return np.isfinite(self.crossing)


@dataclass(frozen=True)
class _Draws:
    aim: Floats
    speed: Floats
    lateness: Floats  # 0 to 1
    going_on: Floats  # 0 to 1, for each rod
    misjudged: Floats
    unseen: Floats
    gaps: NDArray[np.bool_]


@cache
def _draws(count: int) -> _Draws:
    """The draws are stratified and the same for every kick, so that a chance depends only on its own kick."""
    random, shares = np.random.default_rng(0), (np.arange(count) + 0.5) / count
    normal = np.array([NormalDist().inv_cdf(share) for share in shares])
    columns = random.permuted(np.tile(normal[:, None], 9), axis=0)
    even = random.permuted(np.tile(shares[:, None], 1 + ROD_COUNT), axis=0)
    gaps = random.permutation(shares) < rods.GAPS
    return _Draws(normal, columns[:, 0], even[:, 0], even[:, 1:], columns[:, 1:5], columns[:, 5:], gaps)


def chances(table: Table, kicks: Sequence[ShotSetup]) -> list[float]:
    """Returns each kick's share of goals by Laplace's rule of succession, since so few tries prove no certainty."""
    return [round((int(row.sum()) + 1) / (TRIES + 2), 4) for row in play(table, kicks).scored]


def play(table: Table, kicks: Sequence[ShotSetup], fan: Floats | None = None) -> Tries:
    """Plays each kick with a player's scatter or, given a `fan`, turned by exactly each of its angles."""
    count = TRIES if fan is None else len(fan)
    tries = Tries(np.empty((len(kicks), count)), np.empty((len(kicks), count), bool))
    alike: dict[tuple[Params, bool], list[int]] = defaultdict(list)
    # A batch runs until its last ball is done, so slow shots go together.
    for row in sorted(range(len(kicks)), key=lambda row: _flight(table, kicks[row])):
        alike[kicks[row].params, kicks[row].against_person].append(row)
    at_once = max(1, _TABLES // count)
    for (params, against_person), rows in alike.items():
        from fuzbai_app.analysis.chances.tables import TrialTables

        empty = TrialTables(table, params, against_person)
        for start in range(0, len(rows), at_once):
            some = rows[start : start + at_once]
            crossing, deflected = _play_batch(empty, [kicks[row] for row in some], count, fan)
            tries.crossing[some], tries.deflected[some] = crossing.reshape(-1, count), deflected.reshape(-1, count)
    return tries


def _flight(table: Table, kick: ShotSetup) -> float:
    return float(np.nan_to_num((table.length - kick.frame.ball_position[0]) / max(0.1, kick.frame.ball_velocity[0])))


def _play_batch(
    empty: "TrialTables", kicks: Sequence[ShotSetup], count: int, fan: Floats | None
) -> tuple[Floats, NDArray[np.bool_]]:
    sim = empty.copies(np.zeros(len(kicks) * count, np.intp))
    _launch(sim, kicks, _draws(count), fan)
    return _follow(sim, _place_rods(sim, kicks, _draws(count)), _GRACE if fan is None else 0)


def _launch(sim: "TrialTables", kicks: Sequence[ShotSetup], draws: _Draws, fan: Floats | None) -> None:
    table, radius, count = sim.table, sim.table.ball_radius, len(draws.aim)
    furthest = table.length - radius, table.width - radius, table.wall_height
    places = np.nan_to_num([kick.frame.ball_position for kick in kicks]).clip(radius, furthest)
    places[:, 2] = [max(z, table.resting_height(x, y)) for x, y, z in places.tolist()]
    velocities = np.nan_to_num([kick.frame.ball_velocity for kick in kicks]).clip(
        -MAX_BALL_SPEED / 2, MAX_BALL_SPEED / 2
    )
    if fan is None:
        turns = AIM_SCATTER * np.outer([kick.scatter for kick in kicks], draws.aim)
        shares = 1 + SPEED_SCATTER * draws.speed
    else:
        turns, shares = fan[None], np.cos(fan)  # a glancing kick is slower
    flat = ((velocities[:, :1] + 1j * velocities[:, 1:2]) * np.exp(1j * turns) * shares).ravel()
    x, y, z = places.repeat(count, axis=0).T
    spins = np.array([(-kick.rolled[1], kick.rolled[0], 0.0) for kick in kicks]) / radius
    sim.place_ball(x, y, flat.real, flat.imag, z=z, vz=velocities[:, 2].repeat(count), spin=spins.repeat(count, axis=0))


def _place_rods(sim: "TrialTables", kicks: Sequence[ShotSetup], draws: _Draws) -> rods.RodResponse:
    count = len(draws.aim)
    positions, angles, slide_speeds, turn_speeds = (
        np.array(values).repeat(count, axis=0)
        for values in zip(
            *((k.frame.rod_position, k.frame.rod_angle, k.slide_speeds, k.turn_speeds) for k in kicks), strict=True
        )
    )
    guesses = np.tile(draws.unseen, (len(kicks), 1)), np.tile(draws.gaps, len(kicks))
    rods.fill_unseen(sim.table, sim.state(), positions, angles, *guesses)
    positions, angles = positions.clip(0, 1), wrap_angle(angles)
    for index in range(len(sim.table.rods)):
        sim.place_rod(index, positions[:, index], angles[:, index])
    # `place_rod` leaves a rod at rest, and these were moving.
    for name, speeds in (("slide", slide_speeds), ("turn", turn_speeds)):
        axis = sim.states["drives"][name]
        np.clip(speeds, -axis["top_speed"], axis["top_speed"], out=speeds)
        axis["speed"], axis["moving"] = speeds, speeds != 0

    reactions = np.full(positions.shape, rods.MOTOR_REACTION)
    if kicks[0].against_person:
        reactions[:, RIVAL_INDICES] = rods.PERSON_REACTION
    lateness = draws.lateness / (1 - rods.LAPSES)
    reactions += np.tile(np.where(lateness < 1, rods.LATER * lateness, np.inf), len(kicks))[:, None]
    standing = np.repeat([kick.standing for kick in kicks], count)
    reactions[standing[:, None] == np.arange(positions.shape[1])] = np.inf
    going_on = rods.GOING_ON * np.tile(draws.going_on, (len(kicks), 1))
    targets = positions + slide_speeds * going_on, angles + turn_speeds * rods.SWINGING_ON
    return rods.RodResponse(sim.table, *targets, reactions, np.tile(draws.misjudged, (len(kicks), 1)))


def _order(sim: "TrialTables", answer: rods.RodResponse, targets: Floats, rows: NDArray[np.intp]) -> None:
    """`targets` holds each team's last orders, of which only these rows are new."""
    if not len(rows):
        return
    for team in Team:
        own = answer.positions[rows][:, TEAM_INDICES[team]], answer.angles[rows][:, TEAM_INDICES[team]]
        targets[team, rows, :, 0], targets[team, rows, :, 1] = mirror_rod(*own) if team else own
        sim.command(team, targets[team])


def _follow(sim: "TrialTables", answer: rods.RodResponse, grace: int) -> tuple[Floats, NDArray[np.bool_]]:
    table, state, numbers = sim.table, sim.state(), np.arange(sim.count)
    crossing, deflected = np.full(sim.count, np.nan), np.zeros(sim.count, bool)
    slow, playing = np.zeros(sim.count, int), np.ones(sim.count, bool)
    targets = np.ones((len(Team), sim.count, 4, 4))
    posts = table.middle - table.goal_width / 2, table.middle + table.goal_width / 2
    _order(sim, answer, targets, numbers)
    while sim.time < _LONGEST and playing.any():
        if playing.mean() < _THINNED:
            rows = np.flatnonzero(playing)
            sim, answer, targets = sim.copies(rows), answer.only(rows), targets.take(rows, axis=1)
            state, numbers, slow, playing = sim.state(), numbers[rows], slow[rows], playing[rows]
        _order(
            sim, answer, targets, answer.update(sim.time, state.ball_position, state.ball_velocity, state.rod_position)
        )
        (x, y, _), (vx, vy, _) = state.ball_position.T, state.ball_velocity.T
        sim.step(_STEP)
        state = sim.state()
        deflected[numbers] |= playing & sim.contacts[:, RIVAL_INDICES].any(axis=1)
        now_x, now_y, now_z = state.ball_position.T
        inside = playing & (now_x > table.length) & (now_z < table.goal_height)
        inside &= np.abs(now_y - table.middle) < table.goal_width / 2
        at_line = y + vy * (table.length - x) / np.maximum(vx, _STOPPED)
        crossing[numbers[inside]] = at_line[inside].clip(*posts)
        slow = np.where(state.ball_velocity[:, 0] < _STOPPED, slow + 1, 0)
        playing &= ~inside & (slow <= grace)
    return crossing, deflected
