"""Steering a slide by its speed. A drive that is sent to a moving target would lag and hunt."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command

_LOOK_AHEAD, _DEFENCE_LOOK_AHEAD = 0.12, 0.3  # s by which a figure is chosen early; two defenders stand far apart
_CLOSING_GAIN = 40  # 1/s: the speed at which a small error is closed, for its size


def _at_speed(drive: Drive, speed: float, angle: float, turn_speed: float) -> Command:
    """`speed` is in travels a second. The target lies just far enough ahead that the drive doesn't brake."""
    slide = drive.slide
    lead = math.copysign(speed * speed / (2 * slide.acceleration) + abs(speed) * 0.08 + 0.02, speed)
    return Command(drive.rod.role, slide.place + lead, angle, max(0.001, abs(speed) / slide.top_speed), turn_speed)


def follow(drive: Drive, y: float, vy: float, angle: float) -> Command:
    """Keep a figure at a y that moves."""
    rod, slide = drive.rod, drive.slide
    lead = _DEFENCE_LOOK_AHEAD if rod.figures == 2 else _LOOK_AHEAD
    goal = rod.position_for(y + vy * lead, slide.place)
    if not 0.0 < goal < 1.0:
        return Command(rod.role, goal, angle, 1.0, 1.0)
    error = goal - vy * lead / rod.travel - slide.place
    closing = min(math.sqrt(1.5 * slide.acceleration * abs(error)), _CLOSING_GAIN * abs(error))
    return _at_speed(drive, vy / rod.travel + math.copysign(closing, error), angle, 1.0)


def lead_time(drive: Drive, ball: BallTrajectory) -> float:
    """Seconds by which to send a slide ahead of the ball, since a drive aims to stop at its target."""
    return abs(ball.vy) / (2 * (drive.slide.acceleration * drive.rod.travel)) + 0.01


def push(drive: Drive, way: float, speed: float, angle: float) -> Command:
    """Slide steadily at `speed` m/s, toward +y if `way` is 1 and toward -y if it is -1."""
    rod, slide = drive.rod, drive.slide
    return Command(rod.role, slide.place + way, angle, speed / (slide.top_speed * rod.travel), 1.0)


def _place_after(drive: Drive, speed: float, seconds: float) -> float:
    slide = drive.slide
    return advance(slide.place, slide.speed, 1.0 if speed > 0 else 0.0, abs(speed), slide.acceleration, seconds)[0]


def span(drive: Drive, seconds: float) -> tuple[float, float]:
    """The lowest and the highest position that the rod can reach in that time."""
    top = drive.slide.top_speed
    return max(0.0, _place_after(drive, -top, seconds)), min(1.0, _place_after(drive, top, seconds))


def swing_through(drive: Drive, position: float, seconds: float, angle: float, power: float) -> Command:
    """Turn, and slide so as to pass `position` just when the foot lands. The speed is found by bisection."""
    low, high = -drive.slide.top_speed, drive.slide.top_speed
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if _place_after(drive, middle, seconds) < position else (low, middle)
    return _at_speed(drive, (low + high) / 2, angle, power)
