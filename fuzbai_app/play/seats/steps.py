"""A routine of rod steps, from which calibration reads the drives' limits and the loop's delay."""

from collections.abc import Sequence

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.seats.player import Player

STEPS = "rod steps"
_TICKS = 70  # a step
_SLIDES = (0.05, 0.95, 0.95, 0.5, 0.05, 0.05)  # short of the end stops; a repeat gives a slow rod time to arrive
_TURNS = (2.9, -2.9)  # rad: far enough to cruise at half speed, and within half a turn so that no angle wraps
_SHARES = (1.0, 0.5, 1.0, 0.3, 0.7)


class RodSteps(Player):
    """Takes about 20 s, and ends with the rods upright in the middle."""

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._tick, self.finished = 0, False

    @property
    def done(self) -> float:
        return min(1.0, self._tick / (_TICKS * (len(_SLIDES) * len(_SHARES) + 2)))

    def act(self, seen: Observation) -> Sequence[Command]:
        step, within = divmod(self._tick, _TICKS)
        self._tick += 1
        lap, self.finished = step // len(_SLIDES), step > len(_SLIDES) * len(_SHARES) + 1
        if within:
            return ()
        if lap >= len(_SHARES):
            return [Command(drive, 0.5, 0.0) for drive in (1, 2, 3, 4)]
        position, angle, share = _SLIDES[step % len(_SLIDES)], _TURNS[step % len(_TURNS)], _SHARES[lap]
        return [Command(drive, position, angle, share, share) for drive in (1, 2, 3, 4)]
