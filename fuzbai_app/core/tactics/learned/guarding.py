"""A rod without the ball. Where and how it waits is learned, and it goes for a ball on its way by reflex."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import guard, sliding, trapping
from fuzbai_app.core.skills.kicking import WOUND
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod

# m from the line of the likely shot, toward the field's middle.
SHIFTS = (-0.08, -0.055, -0.038, -0.025, -0.015, -0.007, 0.0, 0.007, 0.015, 0.025, 0.038, 0.055, 0.08)
# rad, with the ball in front. The first two trap a ball, and the last sends it back.
POSES = (0.76, trapping.FIRM_TRAP, 0.1)
LET_THROUGH, CATCH_IF_SLOW, STAND_TO_CATCH = range(3)  # with the ball behind
HEADS = (len(SHIFTS), len(POSES), 3)  # one rod's choices
_PASS, _UNCATCHABLE = 0.4, 4  # m/s of a ball from behind
_ROOM_TO_TURN = 0.15  # m behind the rod that the ball must be, for the feet to go over the top


def likely_shot(rod: Rod, ball: BallTrajectory, seconds: float) -> float:
    """Where a shot at the goal, taken that long from now, would meet the rod's wedge."""
    y = ball.y_after(seconds)
    return y if ball.x < rod.x else guard.shot_line(ball, y, rod.x - trapping.WEDGE, rod, ball.table.goal_width / 6)


class LearnedGuard:
    def __init__(self) -> None:
        self.shift, self.pose, self.behind = 0.0, POSES[0], CATCH_IF_SLOW

    def command(self, drive: Drive, ball: BallTrajectory, seen_x: float) -> Command:
        rod, place, turn = drive.rod, drive.slide.place, drive.turn
        if guard.is_rebounding(drive, ball):
            return Command(rod.role, place, turn.target, 1.0, 1.0)
        if guard.must_block(rod, ball, seen_x):
            angle = self.pose
            if guard.is_under_heel(rod, ball, seen_x):
                angle = WOUND if turn.place > 1.0 else max(0.0, turn.target)
            if guard.is_incoming(rod, ball):
                y = guard.between_posts(rod, ball, trapping.y_at_trap(rod, ball), 0.0)
                return Command(rod.role, rod.position_for(y, place), angle, 1.0, 1.0)
        else:
            arrival = trapping.time_to_catch(rod, ball)
            angle = trapping.CATCH if self._catches(drive, ball, arrival) else WOUND
            if ball.vx > _PASS:
                return Command(rod.role, rod.position_for(ball.y_after(arrival), place), angle, 1.0, 1.0)
        now = guard.between_posts(rod, ball, likely_shot(rod, ball, 0.0) + self.shift, 0.0)
        soon = guard.between_posts(rod, ball, likely_shot(rod, ball, 0.1) + self.shift, 0.0)
        return sliding.follow(drive, now, (soon - now) / 0.1, angle)

    def _catches(self, drive: Drive, ball: BallTrajectory, arrival: float) -> bool:
        has_room = drive.turn.target > trapping.OVER_THE_TOP or ball.x < drive.rod.x - _ROOM_TO_TURN
        if self.behind == STAND_TO_CATCH and has_room and ball.vx < _UNCATCHABLE:
            return True
        return self.behind != LET_THROUGH and trapping.can_catch(drive, ball, arrival)
