"""A ball that has stopped."""

from fuzbai_app.core.rules.rulings import NOBODY, PLAY_ON, Decision, Ruling
from fuzbai_app.core.table.frames import TIME_TOLERANCE

# A ball has stopped once it was slower than this for this long.
SPEED = 0.05  # m/s
SECONDS = 3.0


class RestRule:
    def __init__(self, in_reach_too: bool) -> None:
        """With `in_reach_too`, play also stops for a ball that a rod could play."""
        self.in_reach_too = in_reach_too
        self.reset()

    def reset(self) -> None:
        self.still = 0.0  # s

    def watch(self, seconds: float, speed: float, in_reach: int) -> Ruling:
        if speed >= SPEED:
            self.still = 0.0
        elif speed < SPEED:  # an unseen ball is neither
            self.still += seconds
            ball_has_stopped = self.still >= SECONDS - TIME_TOLERANCE
            if ball_has_stopped and in_reach == NOBODY:
                return Ruling(Decision.DEAD_BALL, NOBODY, NOBODY, False)
            if ball_has_stopped and self.in_reach_too:
                return Ruling(Decision.AT_REST, NOBODY, in_reach, False)
        return PLAY_ON
