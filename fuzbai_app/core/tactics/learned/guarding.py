"""A rod without the ball. Where and how it waits is learned; going for a ball on its way is a reflex."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import sliding
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

# m from the line of the likely shot, toward the field's middle.
SHIFTS = (-0.08, -0.055, -0.038, -0.025, -0.015, -0.007, 0.0, 0.007, 0.015, 0.025, 0.038, 0.055, 0.08)
# rad, with the ball in front. The first two wedge a ball against the floor, and the last sends it back.
POSES = (0.76, 0.62, 0.1)
# With the ball behind.
LET_THROUGH, CATCH_IF_SLOW, STAND_TO_CATCH = range(3)
HEADS = (len(SHIFTS), len(POSES), 3)  # one rod's choices

WOUND = 1.9  # rad
CATCH = math.tau - 0.78  # the wedge with the feet forward, reached over the top
_WEDGE = 0.025  # m from the rod at which a wedge meets the ball
_FASTEST_CATCH = 2.9  # m/s


def shot_line(rod: Rod, ball: BallTrajectory, seconds: float) -> float:
    """Where the rod is crossed by the line from the ball, that long from now, to the goal's middle."""
    table, y = ball.table, ball.y_after(seconds)
    if ball.x < rod.x:
        return y
    share = (rod.x - _WEDGE) / max(ball.x, rod.x)
    aim = min(table.middle + table.goal_width / 6, max(table.middle - table.goal_width / 6, y))
    return aim + (y - aim) * share


class LearnedGuard:
    def __init__(self) -> None:
        self.shift, self.pose, self.behind = 0.0, POSES[0], CATCH_IF_SLOW

    def command(self, drive: Drive, ball: BallTrajectory, seen_x: float) -> Command:
        """`seen_x` is where the cameras last had the ball: a prediction runs on through a foot that has stopped it."""
        rod, place = drive.rod, drive.slide.place
        if drive.turn.place < -0.5 and ball.vx < -0.3 and -rod.reach < ball.x - rod.x < 0.1:
            return Command(
                rod.role, place, drive.turn.target, 1.0, 1.0
            )  # coming back from a kick would strike a rebound
        passing = seen_x < rod.x + rod.reach and ball.vx > 0.3
        if rod.role == Role.GOALKEEPER or (max(ball.x, seen_x) > rod.x - rod.reach and not passing):
            return self._block(drive, ball, seen_x)
        arrival = ball.time_to(rod.x + _WEDGE, 0.5)
        slow = 0.7 < ball.vx < _FASTEST_CATCH and (drive.turn.target > 4 or 0.1 < arrival < 0.5)
        ready = self.behind == STAND_TO_CATCH and (drive.turn.target > 4 or ball.x < rod.x - 0.15) and ball.vx < 4
        angle = CATCH if ready or (slow and self.behind != LET_THROUGH) else WOUND
        if ball.vx > 0.4:
            return Command(rod.role, rod.position_for(ball.y_after(arrival), place), angle, 1.0, 1.0)
        return self._wait(drive, ball, angle)

    def _block(self, drive: Drive, ball: BallTrajectory, seen_x: float) -> Command:
        rod = drive.rod
        beneath = rod.x - rod.reach < max(ball.x, seen_x) and min(ball.x, seen_x) < rod.x - 0.035
        # Coming down would pin the ball, and leaning back would knock it homeward.
        angle = self.pose if not beneath else WOUND if drive.turn.place > 1.0 else max(0.0, drive.turn.target)
        if ball.vx < -0.3 and (ball.vx < -1.2 or ball.x < rod.x + 0.11):
            y = ball.y_after(ball.time_to(rod.x - _WEDGE, 0.8) if ball.x > rod.x - _WEDGE else 0.0)
            return Command(rod.role, rod.position_for(_in_goal(rod, ball, y), drive.slide.place), angle, 1.0, 1.0)
        return self._wait(drive, ball, angle)

    def _wait(self, drive: Drive, ball: BallTrajectory, angle: float) -> Command:
        rod = drive.rod
        now = _in_goal(rod, ball, shot_line(rod, ball, 0.0) + self.shift)
        soon = _in_goal(rod, ball, shot_line(rod, ball, 0.1) + self.shift)
        return sliding.follow(drive, now, (soon - now) / 0.1, angle)


def _in_goal(rod: Rod, ball: BallTrajectory, y: float) -> float:
    """A goalkeeper stays between the posts."""
    table = ball.table
    post = table.goal_width / 2 - table.ball_radius
    return min(table.middle + post, max(table.middle - post, y)) if rod.role == Role.GOALKEEPER else y
