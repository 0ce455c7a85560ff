"""A kick at a ball that is not held."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.aiming import heading_to_goal
from fuzbai_app.core.skills.kicking import FOLLOW_THROUGH
from fuzbai_app.core.skills.striker import Kick, Striker, comes_in_reach
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.skills.trapping import TOO_FAST
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.seats.person.assist import AssistSettings

_SOFT, _HARD = 0.1, 1.0  # shares of the turning speed
_ANGLED = 0.4  # rad, of a kick made while sliding
_SETTING_UP = 0.25  # s in which a foot gets behind the ball
_BACKSWING, _WOUND_ENOUGH = 0.9, 0.7  # rad, of a kick that isn't lined up
_BACKSWING_TICKS, _SHOT_TICKS, _PASS_TICKS = 4, 13, 24  # from its start


def _is_well_timed(drive: Drive, ball: BallTrajectory, settings: AssistSettings) -> bool:
    rod = drive.rod
    in_time = comes_in_reach(rod, ball, settings.early) and abs(ball.vx) < TOO_FAST
    y = ball.y_after(0.05 if abs(ball.x - rod.x) < rod.reach else ball.time_to(rod.x, settings.early))
    return in_time and abs(rod.beside(drive.slide.place, y)) < settings.kick_snap


class FirstTimeKick:
    """Well timed and near the ball, it lines itself up. Otherwise it swings at once, wherever the ball may be."""

    def __init__(
        self, drive: Drive, ball: BallTrajectory | None, settings: AssistSettings, soft: bool, hasty: bool
    ) -> None:
        self.soft, self.over = soft, False
        self._aims, self._share = settings.aims and not soft, _SOFT if soft else _HARD
        self._striker, self._struck = Striker(), False
        lined_up = ball is not None and not hasty and _is_well_timed(drive, ball, settings)
        self._waiting = round((settings.early + _SETTING_UP) / TICK) if lined_up else 0
        self._swung = 0

    def command(self, drive: Drive, ball: BallTrajectory | None, position: float, slide: float) -> Command:
        striker = self._striker
        self._waiting -= 1
        if ball is not None and (striker.swinging() or self._waiting >= 0):
            heading = _ANGLED * slide if slide else heading_to_goal(ball) if self._aims else 0.0
            command = striker.play(drive, ball, Kick(heading, self._share, 0.004 + 0.008 * abs(ball.vx), 1.0), True)
            self.over = self._struck and not striker.swinging()
            self._struck = striker.swinging()
            return command
        self._swung += 1
        if self._swung <= _BACKSWING_TICKS and drive.turn.place < _WOUND_ENOUGH:
            return Command(drive.rod.role, position, _BACKSWING)
        self._swung = max(self._swung, _BACKSWING_TICKS + 1)
        self.over = self._swung >= (_PASS_TICKS if self.soft else _SHOT_TICKS)
        return Command(drive.rod.role, position, FOLLOW_THROUGH, 1.0, self._share)
