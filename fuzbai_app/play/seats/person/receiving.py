"""Waiting for a ball with the feet tilted, so that it wedges between them and the floor."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.seats.person import footwork

_TRAP, _CATCH = 0.77, -0.79  # rad, for a ball from in front and from behind
_FIRM, _HARD = 0.62, 2.0  # rad, for a ball that may come faster than these m/s
_WEDGE = 0.033  # m beyond the rod at which they meet it
_FASTEST = 3.0  # m/s; nobody lines up with a faster ball
_SOON = 0.35  # s


def is_arriving(rod: Rod, ball: BallTrajectory) -> bool:
    return abs(ball.x - rod.x) < rod.reach or ball.time_to(rod.x, _SOON / 2) < _SOON / 2


def trap_angle(rod: Rod, ball: BallTrajectory) -> float:
    """A hard shot would force its way under the deepest wedge, so near the goal that is for slow balls only."""
    return _TRAP if rod.role > Role.DEFENCE or -_HARD < ball.vx < -0.05 else _FIRM


def receive(drive: Drive, ball: BallTrajectory | None, position: float, snap: float) -> Command:
    """`position` is where the person has the rod. Within `snap` of the ball's path it lines itself up."""
    rod = drive.rod
    if ball is None:
        return Command(rod.role, position, _TRAP)
    ahead = ball.x - rod.x
    within = abs(ahead) < rod.reach
    from_behind = ball.vx > 0 if within else ahead < 0
    arrival = ball.time_to(rod.x + (_WEDGE if from_behind else -_WEDGE), _SOON)
    y = ball.y_after(0.03 if within and arrival == _SOON else arrival)
    if (within or arrival < _SOON) and abs(ball.vx) < _FASTEST and abs(rod.beside(drive.slide.place, y)) < snap:
        position = rod.position_for(y, drive.slide.place)
    angle = _CATCH if from_behind and rod.role != Role.GOALKEEPER else trap_angle(rod, ball)
    side = footwork.IN_FRONT if angle < 0 else footwork.BEHIND
    if abs(ahead + ball.vx * 0.05) < rod.reach and not footwork.is_on_side(drive, ball, side):
        angle = drive.turn.target  # turning now would strike it
    return Command(rod.role, position, angle)
