"""Steering a slide by its speed. A drive sent to a moving target would lag and hunt."""

import math

from fuzbai_app.core.physics.drives import Axis, Drive
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.table.commands import Command


def _at_speed(drive: Drive, speed: float, angle: float, turn_speed: float = 1.0) -> Command:
    """`speed` is in travels a second. The target lies just far enough ahead that the drive doesn't brake."""
    slide = drive.slide
    lead = math.copysign(speed * speed / (2 * slide.acceleration) + abs(speed) * 0.08 + 0.02, speed)
    return Command(drive.rod.role, slide.place + lead, angle, max(0.001, abs(speed) / slide.top_speed), turn_speed)


def follow(drive: Drive, y: float, vy: float, angle: float) -> Command:
    """Keep a figure at y, which moves."""
    rod, slide = drive.rod, drive.slide
    lead = 0.3 if rod.figures == 2 else 0.12  # s; from one defender to the other is a long way
    goal = rod.position_for(y + vy * lead, slide.place)
    if not 0.0 < goal < 1.0:
        return Command(rod.role, goal, angle, 1.0, 1.0)
    error = goal - vy * lead / rod.travel - slide.place
    closing = min(math.sqrt(1.5 * slide.acceleration * abs(error)), 40 * abs(error))
    return _at_speed(drive, vy / rod.travel + math.copysign(closing, error), angle)


def _place_after(drive: Drive, speed: float, seconds: float) -> float:
    slide = drive.slide
    return advance(slide.place, slide.speed, 1.0 if speed > 0 else 0.0, abs(speed), slide.acceleration, seconds)[0]


def span(drive: Drive, seconds: float) -> tuple[float, float]:
    """The positions that the rod can be at in that time."""
    top = drive.slide.top_speed
    return max(0.0, _place_after(drive, -top, seconds)), min(1.0, _place_after(drive, top, seconds))


def swing_time(turn: Axis, way: float, power: float) -> float:
    """Seconds for a rod at rest to turn that far, at that share of its top speed."""
    way, top = max(0.1, way), turn.top_speed * power
    if 2 * way * turn.acceleration < top * top:
        return math.sqrt(2 * way / turn.acceleration)
    return way / top + top / (2 * turn.acceleration)


def swing_through(drive: Drive, position: float, seconds: float, angle: float, power: float) -> Command:
    """Turn, and slide so as to pass `position` just when the foot lands."""
    low, high = -drive.slide.top_speed, drive.slide.top_speed
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if _place_after(drive, middle, seconds) < position else (low, middle)
    return _at_speed(drive, (low + high) / 2, angle, power)
