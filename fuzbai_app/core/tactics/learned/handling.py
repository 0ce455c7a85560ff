"""What the learned agent may choose for the rod that has the ball, and the skill that each choice calls."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.control import HARD_NUDGE, SOFT_NUDGE, BallControl, line_up
from fuzbai_app.core.skills.kicking import PASS_POWER, meeting
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.skills.trapping import INCOMING
from fuzbai_app.core.table.commands import Command

# m from the foot's middle to the ball, toward the field's middle.
_ASIDE = (0.005, 0.0085, 0.0098, 0.0108, 0.0119, 0.013, 0.0143, 0.0158, 0.0175, 0.0195, 0.022)
OFFSETS = (*(-offset for offset in reversed(_ASIDE)), 0.0, *_ASIDE)
# The choices: three for each offset, and then the moves that have no offset. A push is a hard nudge.
LINE_UP, SHOOT, PASS, USES = 0, 1, 2, 3
FIRST_MOVE = len(OFFSETS) * USES
DIG_OUT, STOP, NUDGE_IN, NUDGE_OUT, PUSH_IN, PUSH_OUT, CHOICES = range(FIRST_MOVE, FIRST_MOVE + 7)


class Handler:
    def __init__(self) -> None:
        self.control = BallControl()
        self.let_go()

    def let_go(self) -> None:
        self.offset, self._digging = 0.0, False
        self.control.let_go()

    def begin(self, drive: Drive, ball: BallTrajectory, choice: int, inward: float) -> None:
        """`inward` is the sign of y toward the field's middle."""
        self._digging = choice == DIG_OUT
        if choice < FIRST_MOVE:
            self.offset = OFFSETS[choice // USES] * inward
            if choice % USES != LINE_UP:
                power = 1.0 if choice % USES == SHOOT else PASS_POWER
                self.control.begin_kick(drive, meeting(drive, ball, power), self.offset, power)
        elif choice == STOP:
            self.control.begin_stop(ball)
        elif choice != DIG_OUT:
            way = inward if choice in (NUDGE_IN, PUSH_IN) else -inward
            self.control.begin_nudge(way, SOFT_NUDGE if choice < PUSH_IN else HARD_NUDGE)

    def command(self, drive: Drive, ball: BallTrajectory) -> Command:
        if self.control.busy():
            return self.control.go_on(drive, ball)
        if self._digging or (drive.turn.place < ball.table.bearing(ball.x - drive.rod.x) and ball.vx > INCOMING):
            return self.control.dig_out(drive, ball, self._digging)
        return line_up(drive, ball, self.offset)
