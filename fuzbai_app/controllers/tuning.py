"""The window's parameters, with undo and redo. No Qt here."""

import time
from collections import deque
from collections.abc import Callable

from fuzbai_app.table.params import Params

DEFAULTS = "Defaults"
_DEPTH = 500
_SAME_CHANGE = 0.7  # s within which one slider's moves are undone together

_State = tuple[Params, str]


class Tuning:
    def __init__(self, params: Params) -> None:
        self.params, self.name = params, DEFAULTS if params == Params() else "From the command line"
        self.on_change: list[Callable[[], None]] = []
        self.undos: deque[_State] = deque(maxlen=_DEPTH)
        self.redos: deque[_State] = deque()
        self._last = "", 0.0

    @property
    def unsaved(self) -> bool:
        return self.name.endswith((", changed", ", not saved"))

    def set(self, key: str, value: float, dragging: bool = False) -> None:
        if value != self.params.get(key):
            (last, moment), now = self._last, time.monotonic()
            again = key == last and (dragging or now - moment < _SAME_CHANGE)
            self.replace(self.params.changed({key: value}), self.name.removesuffix(", changed") + ", changed", again)
            self._last = key, now

    def end_change(self) -> None:
        self._last = "", 0.0

    def replace(self, params: Params, name: str, merge: bool = False) -> None:
        if not merge:
            self.undos.append((self.params, self.name))
        self.redos.clear()
        self._become((params, name))

    def undo(self) -> None:
        self._shift(self.undos, self.redos)

    def redo(self) -> None:
        self._shift(self.redos, self.undos)

    def _shift(self, source: deque[_State], other: deque[_State]) -> None:
        if source:
            other.append((self.params, self.name))
            self._become(source.pop())

    def _become(self, state: _State) -> None:
        self.params, self.name = state
        self.end_change()
        for listener in self.on_change:
            listener()
