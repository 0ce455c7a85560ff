"""The limit on turning a rod before and after striking the ball."""

import math

from fuzbai_app.core.rules.rulings import PLAY_ON, Decision, Ruling
from fuzbai_app.core.table.angles import turn_between
from fuzbai_app.core.table.frames import Row
from fuzbai_app.core.table.rows import FRAME_FIRST_ANGLE, FRAME_SIZE, ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP, touching_rod

LIMIT = math.radians(360 + 20)
_JITTER = math.radians(5)  # less than this is noise, or the ball pushing back
_REVERSAL = math.radians(20)
_STILL = 0.3  # s without turning, which ends a swing
_SWINGING = 0.1  # s; a rod that turned this recently is in a swing
_JUST_BEGUN = 1e-9  # rad; a count that starts anew keeps its direction


class _Turning:
    """One rod's net turning in one direction, since it began or since it last struck the ball."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.counted_to = math.nan  # the angle up to which turning is counted
        self.turned = self.turned_back = 0.0
        self.moved_at = -math.inf
        self.struck = False

    def follow(self, time: float, angle: float) -> None:
        if abs(angle - self.counted_to) < _JITTER or math.isnan(angle):
            return
        change = turn_between(self.counted_to, angle)
        if abs(change) < _JITTER:
            return
        if time - self.moved_at > _STILL or math.isnan(change):
            self.turned, self.turned_back, self.struck = 0.0, 0.0, False
        self.counted_to, self.moved_at = angle, time
        if math.isnan(change):
            return
        net = self.turned_back + change
        if self.turned == 0.0 or net * self.turned > 0:
            self.turned, self.turned_back = self.turned + net, 0.0
        elif abs(net) > _REVERSAL:
            self.turned, self.turned_back, self.struck = net, 0.0, False
        else:
            self.turned_back = net


class SpinRule:
    def __init__(self) -> None:
        self._rods = [_Turning() for _ in range(ROD_COUNT)]
        self._before = [math.nan] * FRAME_SIZE
        self._time = -math.inf

    def reset(self) -> None:
        self._time = -math.inf
        for column in range(FRAME_SIZE):
            self._before[column] = math.nan

    def following_through(self, time: float) -> bool:
        """Whether a rod that struck the ball is still on its way round."""
        for index in range(ROD_COUNT):
            rod = self._rods[index]
            if rod.struck and abs(rod.turned) > math.pi and time - rod.moved_at < _SWINGING:
                return True
        return False

    def watch(self, table: Table, time: float, frame: Row) -> Ruling:
        seconds, self._time = time - self._time, time
        if seconds > MAX_FRAME_GAP:  # whole turns may be missing
            for index in range(ROD_COUNT):
                self._rods[index].reset()
        ruling = self._watch_rods(table, time, frame, touching_rod(table, self._before, frame, seconds))
        for column in range(FRAME_SIZE):
            self._before[column] = frame[column]
        return ruling

    def _watch_rods(self, table: Table, time: float, frame: Row, striker: int) -> Ruling:
        for index in range(ROD_COUNT):
            old, new = self._before[FRAME_FIRST_ANGLE + index], frame[FRAME_FIRST_ANGLE + index]
            if old == new and index != striker:
                continue
            rod = self._rods[index]
            rod.follow(time, new)
            if index == striker and time - rod.moved_at < _SWINGING:
                # The strike fell somewhere in this frame, so its turning counts for neither side.
                if abs(rod.turned) - abs(turn_between(old, new)) > LIMIT:
                    return Ruling(Decision.SPUN_BEFORE, table.rods[index].team, index, False)
                rod.turned, rod.struck = math.copysign(_JUST_BEGUN, rod.turned), True
            elif rod.struck and abs(rod.turned) > LIMIT:
                return Ruling(Decision.SPUN_AFTER, table.rods[index].team, index, False)
        return PLAY_ON
