"""The lanes that were open: a fan of kicks finds them, and each is then tried with a player's scatter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fuzbai_app.analysis.chances import tries
from fuzbai_app.analysis.chances.kicks import ShotSetup, kick_at
from fuzbai_app.analysis.chances.results import Lane, Point, ShotOptions
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

FAN = np.radians(np.linspace(-45, 45, 121))
LEAST_CHANCE = 0.1  # of a lane that counts as open
_MOST_LANES = 4  # that are shown for one moment
_APART = math.radians(4)  # between two lanes
_USUAL_POWER, _LEAST_POWER = 5.0, 2.0  # m/s
_FOLLOWED_THROUGH = -1.4  # rad, the angle of a foot after its kick


@dataclass(frozen=True)
class Opening:
    """This is a frame in which a rod has the ball."""

    row: int
    rod: int


def power(analysis: Analysis, team: Team) -> float:
    """Returns the speed of this side's hard shots, so that no lane asks for more than it has shown."""
    speeds = [shot.touch.speed for shot in analysis.measured_shots if shot.team is team and shot.touch.struck]
    return max(_LEAST_POWER, float(np.quantile(speeds, 0.9))) if speeds else _USUAL_POWER


def straight_kick(analysis: Analysis, opening: Opening, speed: float) -> ShotSetup:
    """Returns the frame as it is, but with the ball struck, and the foot that struck it out of the way."""
    team = ROD_TEAMS[opening.rod]
    kick = kick_at(analysis.log, team, opening.row, opening.row)
    own = ROD_COUNT - 1 - opening.rod if team else opening.rod
    kick.frame.rod_angle[own], kick.turn_speeds[own] = _FOLLOWED_THROUGH, 0.0
    return kick.aimed(0.0, speed)


def along(straight: ShotSetup, angle: float) -> ShotSetup:
    """A glancing kick is slower, and harder to aim."""
    speed = float(straight.frame.ball_velocity[0]) * math.cos(angle)
    return replace(straight.aimed(angle, speed), scatter=1 + abs(math.tan(angle)))


def find_options(analysis: Analysis, openings: Sequence[Opening]) -> list[ShotOptions]:
    table, powers = analysis.log.table, [power(analysis, team) for team in Team]
    straight = [straight_kick(analysis, opening, powers[ROD_TEAMS[opening.rod]]) for opening in openings]
    fans = tries.play(table, straight, FAN)
    clean = fans.scored & ~fans.deflected
    found = [(row, ray) for row in range(len(openings)) for ray in _peaks(fans.scored[row], clean[row])]
    kicks = [along(straight[row], FAN[ray]) for row, ray in found]
    lanes: list[list[Lane]] = [[] for _ in openings]
    for (row, ray), kick, chance in zip(found, kicks, tries.chances(table, kicks), strict=True):
        if chance >= LEAST_CHANCE:
            path = _path(table, kick, float(fans.crossing[row, ray]))
            if ROD_TEAMS[openings[row].rod] is Team.BLUE:
                path = tuple(table.mirror.point(*point) for point in path)
            lanes[row].append(Lane(path, math.hypot(*kick.frame.ball_velocity), chance))
    return [
        ShotOptions(kick.frame.time, ROD_TEAMS[o.rod], o.rod, tuple(sorted(its, key=lambda lane: -lane.chance)))
        for o, kick, its in zip(openings, straight, lanes, strict=True)
    ]


def _peaks(scored: Floats, clean: Floats) -> list[int]:
    """Returns the rays that went in untouched with the most goals about them."""
    apart = np.abs(FAN[:, None] - FAN)
    worth = np.exp(-0.5 * (apart / tries.AIM_SCATTER) ** 2) @ scored * clean
    peaks: list[int] = []
    while len(peaks) < _MOST_LANES and worth.any():
        peaks.append(int(worth.argmax()))
        worth[apart[peaks[-1]] < _APART] = 0.0
    return peaks


def _path(table: Table, kick: ShotSetup, crossing: float) -> tuple[Point, ...]:
    (x, y, _), (vx, vy, _) = kick.frame.ball_position.tolist(), kick.frame.ball_velocity.tolist()
    wall = table.width - table.ball_radius if vy > 0 else table.ball_radius
    bounce = x + max(0.0, (wall - y) * vx / vy) if vy else math.inf
    if bounce < table.length:
        return (x, y), (bounce, wall), (table.length, crossing)
    return (x, y), (table.length, crossing)
