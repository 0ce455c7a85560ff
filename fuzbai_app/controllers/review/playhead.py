"""The one owner of the time cursor and the selected range."""

from collections.abc import Callable

from fuzbai_app.analysis.match import WHOLE, Range
from fuzbai_app.recording.log import MatchLog

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
LEAD_IN = 2.0  # s before an event at which a jump lands; a goal is called 0.4 s after the ball goes in
_LEAD_OUT = 1.0  # s that play after a moment
_SHORTEST = 0.05  # s, of a selected range
_CLIP_BEFORE, _CLIP_AFTER = 4.0, 2.0  # s about the cursor


class Playhead:
    def __init__(self) -> None:
        self.on_time: list[Callable[[], None]] = []
        self.on_state: list[Callable[[], None]] = []
        self.on_range: list[Callable[[], None]] = []
        self.speed, self.time, self.start, self.end = 1.0, 0.0, 0.0, 0.0
        self.direction = 0  # 1 plays, -1 plays backward
        self.looping = False
        self.selection: Range | None = None
        self._log: MatchLog | None = None
        self._scene: tuple[float, float] | None = None  # of a moment that plays: its end, and where to rest then

    def load(self, log: MatchLog) -> None:
        self._log, self.start, self.end = log, log.start, log.end
        self.direction, self.looping, self.selection = 0, False, None
        self.seek(self.start)
        _tell(self.on_state + self.on_range)

    @property
    def span(self) -> Range:
        return self.selection or WHOLE

    @property
    def clip_span(self) -> Range:
        return self.selection or (self.time - _CLIP_BEFORE, self.time + _CLIP_AFTER)

    def seek(self, time: float) -> None:
        self._scene = None
        self._move(time)

    def _move(self, time: float) -> None:
        self.time = min(self.end, max(self.start, time))
        _tell(self.on_time)

    def lead_up_to(self, time: float) -> None:
        if self.selection and not self.selection[0] <= time <= self.selection[1]:
            self.loop(False)
        self.seek(time - LEAD_IN)

    def play(self, direction: int) -> None:
        """Asking again for the same direction pauses."""
        self.direction, self._scene = 0 if direction == self.direction else direction, None
        if self.direction and self.time == (self.end if direction > 0 else self.start):
            self.seek(self.start if direction > 0 else self.end)
        _tell(self.on_state)

    def toggle(self) -> None:
        self.play(0 if self.direction else 1)

    def play_around(self, time: float) -> None:
        self.play_moment(time - LEAD_IN, time + _LEAD_OUT, time)

    def play_moment(self, start: float, end: float, rest: float) -> None:
        """Plays once from `start` to `end`, and then stands at `rest`."""
        self.direction, self.looping = 1, False
        self.seek(start)
        self._scene = min(end, self.end), rest
        _tell(self.on_state)

    def step(self, frames: int) -> None:
        self.play(0)
        if self._log and len(track := self._log.frames):
            self.seek(float(track.time[min(len(track) - 1, max(0, track.index_at(self.time) + frames))]))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        _tell(self.on_state)

    def change_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(len(SPEEDS) - 1, max(0, SPEEDS.index(self.speed) + steps))])

    def select(self, span: Range | None) -> None:
        low, high = sorted(span or (0.0, 0.0))
        low, high = max(low, self.start), min(high, self.end)
        self.selection = (low, high) if high - low >= _SHORTEST else None
        _tell(self.on_range)

    def mark_a(self) -> None:
        self.select((self.time, self.selection[1] if self.selection and self.selection[1] > self.time else self.end))

    def mark_b(self) -> None:
        self.select((self.selection[0] if self.selection and self.selection[0] < self.time else self.start, self.time))

    def loop(self, looping: bool) -> None:
        self.looping = looping
        _tell(self.on_state)

    def toggle_loop(self) -> None:
        self.loop(not self.looping)

    def advance(self, seconds: float) -> None:
        time = self.time + seconds * self.speed * self.direction
        low, high = self.selection or (self.start, self.end)
        if self._scene and time >= self._scene[0]:
            time = self._scene[1]
            self.play(0)
        elif self.looping and not low <= time <= high:
            time = low if self.direction > 0 else high
        elif not self.start < time < self.end:
            self.play(0)
        self._move(time)


def _tell(listeners: list[Callable[[], None]]) -> None:
    for listener in listeners:
        listener()
