"""How the rods go on moving after a kick. It is a model, the same for every player: docs/chances.md describes it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.table.angles import wrap_angle
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.rod import OWN_INDICES, RIVAL_INDICES, Rod
from fuzbai_app.table.table import Table

MOTOR_REACTION, PERSON_REACTION = 0.06, 0.2  # s from a kick until the quickest defender answers it
LATER = 0.2  # s by which a defender may be slower than that
LAPSES = 0.15  # share of the tries in which no rod answers at all
MISJUDGED = 0.012  # m, the deviation of a defender's idea of the ball's line
MISJUDGED_AHEAD = 0.05  # and more, for each metre that the ball still has to come
UNSEEN = 0.035  # m, that of an unseen defender's place from the line between the ball and the goal's middle
GOING_ON = 0.16  # s of its present speed that a slide may still have before it; from none up to this
SWINGING_ON = 0.03  # likewise for a turn
LIFTED = 1.4  # rad


def positions_for(rod: Rod, y: Floats, position: Floats) -> Floats:
    """`Rod.position_for`, for many tables."""
    wanted = (y[:, None] - rod.first - rod.spacing * np.arange(rod.figures)) / rod.travel
    held = wanted.clip(0, 1)
    cost = np.abs(held - position[:, None]) + 12.0 * np.abs(wanted - held)
    return np.asarray(held[np.arange(len(y)), cost.argmin(axis=1)])


def fill_unseen(table: Table, ball: Floats, positions: Floats, angles: Floats, errors: Floats) -> None:
    """Unseen defenders stand upright about the ball's line to the goal, and the shooter's rods are out of the way."""
    x, y = ball[:, 0], ball[:, 1]
    for index, error in zip(RIVAL_INDICES, errors.T, strict=True):
        rod = table.rods[index]
        share = ((rod.x - x) / (table.length - x)).clip(0, 1)
        guess = positions_for(rod, y + (table.middle - y) * share + UNSEEN * error, np.full(len(x), 0.5))
        positions[:, index] = np.where(np.isfinite(positions[:, index]), positions[:, index], guess)
    positions[~np.isfinite(positions)] = 0.5
    usual = np.where(np.isin(np.arange(len(table.rods)), OWN_INDICES), LIFTED, 0.0)
    angles[:] = np.where(np.isfinite(angles), angles, usual)


@dataclass
class Answer:
    """Every rod's targets on every table, in the shooter's view."""

    table: Table
    positions: Floats
    angles: Floats
    reactions: Floats  # s; infinite for a rod that stands
    errors: Floats  # for each defending rod, in deviations

    def only(self, rows: NDArray[np.intp]) -> "Answer":
        return Answer(self.table, self.positions[rows], self.angles[rows], self.reactions[rows], self.errors[rows])

    def update(self, time: float, ball: Floats, velocity: Floats, present: Floats) -> NDArray[np.intp]:
        """Rods that have noticed the shot and still have it before them block it, or make way for it.

        Returns the tables on which a target may have changed.
        """
        table, (x, y), (vx, vy) = self.table, ball[:, :2].T, velocity[:, :2].T
        coming = np.flatnonzero(vx > 0.05)
        before = (time >= self.reactions[coming]) & (x[coming, None] < [rod.x for rod in table.rods])
        for index in np.flatnonzero(before.any(axis=0)):
            rod, rows = table.rods[index], coming[before[:, index]]
            angles = self.angles[rows, rod.index]
            if rod.index in OWN_INDICES:
                down = (np.abs(wrap_angle(angles)) < 1.0) & (x[rows] < rod.x - 2 * rod.reach)
                self.angles[rows, rod.index] = np.where(down, angles - wrap_angle(angles) + LIFTED, angles)
                continue
            way = np.maximum(0.0, rod.x - table.ball_radius - x[rows])
            line = y[rows] + vy[rows] / vx[rows] * way
            line = table.width - np.abs(table.width - np.abs(line))  # off a side wall
            line += (MISJUDGED + MISJUDGED_AHEAD * way) * self.errors[rows, RIVAL_INDICES.index(rod.index)]
            self.positions[rows, rod.index] = positions_for(rod, line, present[rows, rod.index])
            raised = np.abs(wrap_angle(angles)) > 0.7
            self.angles[rows, rod.index] = np.where(raised, angles - wrap_angle(angles), angles)
        return np.asarray(coming[before.any(axis=1)])
