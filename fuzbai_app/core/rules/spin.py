"""The limit on turning a rod before and after striking the ball."""

import math
from dataclasses import dataclass

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import ROD_LABELS, ROD_TEAMS
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP, toucher

LIMIT = math.radians(360 + 20)
_JITTER = math.radians(5)  # less than this is noise, or the ball pushing back
_REVERSAL = math.radians(20)
_STILL = 0.3  # s without turning, which ends a swing


@dataclass(slots=True)
class _Turning:
    """One rod's net turning in one direction, since it began or since it last struck the ball."""

    mark: float = math.nan  # the angle up to which turning is counted
    turned: float = 0.0
    back: float = 0.0
    moved_at: float = -math.inf
    struck: bool = False

    def follow(self, time: float, angle: float) -> None:
        change = wrap_angle(angle - self.mark)
        if abs(change) < _JITTER or math.isnan(angle):
            return
        if time - self.moved_at > _STILL or math.isnan(change):
            self.turned, self.back, self.struck = 0.0, 0.0, False
        self.mark, self.moved_at = angle, time
        if math.isnan(change):
            return
        if self.turned == 0.0 or (self.back + change) * self.turned > 0:
            self.turned, self.back = self.turned + self.back + change, 0.0
        elif abs(self.back + change) > _REVERSAL:
            self.turned, self.back, self.struck = self.back + change, 0.0, False
        else:
            self.back += change


class SpinRule:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._swings = [_Turning() for _ in range(ROD_COUNT)]
        self._before: Frame | None = None
        self._angles = [math.nan] * ROD_COUNT

    def following_through(self, time: float) -> bool:
        """Whether a rod that struck the ball is still on its way round."""
        return any(s.struck and abs(s.turned) > math.pi and time - s.moved_at < 0.1 for s in self._swings)

    def watch(self, frame: Frame) -> Event | None:
        time, before, self._before = frame.time, self._before, frame
        if before is not None and time - before.time > MAX_FRAME_GAP:
            self._swings = [_Turning() for _ in range(ROD_COUNT)]  # whole turns may be missing
        angles, self._angles = self._angles, frame.rod_angle.tolist()
        striker = toucher(self._table, before, frame) if before is not None else None
        for index, (old, new) in enumerate(zip(angles, self._angles, strict=True)):
            if old == new and index != striker:
                continue
            swing = self._swings[index]
            swing.follow(time, new)
            if index == striker and time - swing.moved_at < 0.1:
                # The strike fell somewhere in this frame, so its turning counts for neither side.
                if abs(swing.turned) - abs(wrap_angle(new - old)) > LIMIT:
                    return _foul(time, index, "before")
                swing.turned, swing.struck = math.copysign(1e-9, swing.turned), True
            elif swing.struck and abs(swing.turned) > LIMIT:
                return _foul(time, index, "after")
        return None


def _foul(time: float, index: int, when: str) -> Event:
    reason = f"{ROD_LABELS[index].capitalize()} spun more than a full turn {when} striking the ball"
    return Event(time, Call.FOUL, reason, ROD_TEAMS[index], index)
