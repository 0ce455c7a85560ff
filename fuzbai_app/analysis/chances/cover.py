"""For a goal: which rod should have stood where, and whether it had the time to get there."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.analysis.chances import tries
from fuzbai_app.analysis.chances.kicks import ShotSetup
from fuzbai_app.analysis.chances.results import Cover
from fuzbai_app.analysis.chances.rods import MOTOR_REACTION, PERSON_REACTION
from fuzbai_app.analysis.shots import Shot
from fuzbai_app.core.config.params import Limits
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.recording.log import MatchLog

_LONGEST_FLIGHT = 4.0  # s
_SHUT = 0.2  # a chance that is left by a rod that does its job


def slide_seconds(distance: float, limits: Limits) -> float:
    """The rod starts from rest and doesn't brake, since a foot also blocks a ball in passing."""
    speeding_up = limits.slide_speed**2 / (2 * limits.slide_acceleration)
    if distance <= speeding_up:
        return math.sqrt(2 * distance / limits.slide_acceleration)
    return (distance + speeding_up) / limits.slide_speed


def find_covers(log: MatchLog, goals: Sequence[tuple[Shot, ShotSetup]]) -> list[Cover | None]:
    """For each goal, finds the rod that would have stopped the shot with the most time to spare."""
    places = [(row, cover) for row, (shot, kick) in enumerate(goals) for cover in _places(log, shot, kick)]
    kicks = [_covered(*goals[row], cover) for row, cover in places]
    found: list[list[Cover]] = [[] for _ in goals]
    for (row, cover), chance in zip(places, tries.chances(log.table, kicks), strict=True):
        found[row].append(replace(cover, chance=chance))
    return [min(covers, key=lambda c: (max(_SHUT, c.chance), c.needed - c.available), default=None) for covers in found]


def _places(log: MatchLog, shot: Shot, kick: ShotSetup) -> Iterator[Cover]:
    """Yields each defending rod that the ball passed, with a figure on the line that the ball really took."""
    table, forward, rows = log.table, shot.team.forward, log.frames.span(shot.time, shot.time + _LONGEST_FLIGHT)
    seen = np.isfinite(log.frames.ball_position[rows, :2]).all(axis=1)
    time, (x, y) = log.frames.time[rows][seen], log.frames.ball_position[rows, :2][seen].T
    for index in TEAM_INDICES[shot.team.opponent]:
        rod, stood = table.rods[index], float(log.frames.rod_position[rows.start, index])
        face = rod.x - forward * (table.ball_radius + table.figure.foot_depth / 2)
        past = (x - face) * forward
        if not (math.isfinite(stood) and (rod.x - shot.touch.x) * forward > 0 and (past >= 0).any()):
            continue
        arrival = int(np.argmax(past >= 0))
        near = slice(max(0, arrival - 1), arrival + 1)
        line, when = (float(np.interp(0.0, past[near], values[near])) for values in (y, time))
        position = rod.position_for(line, stood)
        if abs(rod.beside(position, line)) > table.figure.foot_width:
            continue
        distance, person = abs(position - stood) * rod.travel, kick.against_person
        limits = kick.params.drives.human if person else kick.params.drives.motor(rod.role)
        # The foot's edge on the ball's line is enough.
        sliding = slide_seconds(max(0.0, distance - table.figure.foot_width / 2), limits)
        needed = (PERSON_REACTION if person else MOTOR_REACTION) + sliding
        spot = rod.x, rod.figure_y(position, rod.nearest_figure(position, line))
        yield Cover(index, stood, position, spot, distance, needed, when - shot.time, person, math.nan)


def _covered(shot: Shot, kick: ShotSetup, cover: Cover) -> ShotSetup:
    index, position = (ROD_COUNT - 1 - cover.rod, 1 - cover.position) if shot.team else (cover.rod, cover.position)
    this = np.arange(ROD_COUNT) == index
    frame = replace(
        kick.frame,
        rod_position=np.where(this, position, kick.frame.rod_position),
        rod_angle=np.where(this, 0.0, kick.frame.rod_angle),
    )
    slide_speeds, turn_speeds = np.where(this, 0.0, [kick.slide_speeds, kick.turn_speeds])
    return replace(kick, frame=frame, standing=index, slide_speeds=slide_speeds, turn_speeds=turn_speeds)
