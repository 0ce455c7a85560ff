"""The window's parameters, with undo and redo, and the named sets: the presets and the user's own. No Qt here."""

import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from fuzbai_app.core.config.params import Params
from fuzbai_app.runtime.folders import RESOURCES, data_folder

MAX_NAME = 40
DEFAULTS = "Defaults"
_BY_HAND = "Changed by hand after the fit, so the values below may differ from those above."
_DEPTH = 500
_SAME_CHANGE = 0.7  # s within which one slider's moves are undone together


def set_path(name: str) -> Path:
    """Whatever a file system might read into the name is escaped."""
    stem = re.sub(r"[^\w -]", lambda found: quote(found[0], safe="").replace(".", "%2E"), name)
    return data_folder() / "parameters" / f"{stem}.toml"


def named_sets() -> dict[str, Path]:
    folders = RESOURCES / "presets", data_folder() / "parameters"
    return {unquote(path.stem): path for folder in folders for path in sorted(folder.glob("*.toml"))}


class _TuningState(NamedTuple):
    params: Params
    origin: str  # in words, such as a set's name
    saved: bool = True  # whether the origin can be loaded again
    changed: bool = False  # by hand, since then
    provenance: Sequence[str] = ()  # of a fit


class Tuning:
    def __init__(self, params: Params) -> None:
        self._state = _TuningState(params, DEFAULTS if params == Params() else "From the command line")
        self.on_change: list[Callable[[], None]] = []
        self.undos: deque[_TuningState] = deque(maxlen=_DEPTH)
        self.redos: deque[_TuningState] = deque()
        self._last = "", 0.0

    @property
    def params(self) -> Params:
        return self._state.params

    @property
    def name(self) -> str:
        if self._state.changed:
            return f"{self._state.origin}, changed"
        return self._state.origin if self._state.saved else f"{self._state.origin}, not saved"

    @property
    def unsaved(self) -> bool:
        return self._state.changed or not self._state.saved

    def set(self, key: str, value: float, dragging: bool = False) -> None:
        if value != self.params.get(key):
            (last, moment), now = self._last, time.monotonic()
            again = key == last and (dragging or now - moment < _SAME_CHANGE)
            self._go_to(self._state._replace(params=self.params.changed({key: value}), changed=True), again)
            self._last = key, now

    def end_change(self) -> None:
        self._last = "", 0.0

    def replace(self, params: Params, name: str, saved: bool = True, provenance: Sequence[str] = ()) -> None:
        self._go_to(_TuningState(params, name, saved, provenance=provenance), merge=False)

    def save(self, path: Path, name: str) -> None:
        provenance = self._state.provenance
        if provenance and self._state.changed and _BY_HAND not in provenance:
            provenance = [*provenance, "", _BY_HAND]
        self.params.save(path, provenance)
        self._go_to(_TuningState(self.params, name, provenance=provenance), merge=True)

    def _go_to(self, state: _TuningState, merge: bool) -> None:
        if not merge:
            self.undos.append(self._state)
        self.redos.clear()
        self._become(state)

    def undo(self) -> None:
        self._shift(self.undos, self.redos)

    def redo(self) -> None:
        self._shift(self.redos, self.undos)

    def _shift(self, source: deque[_TuningState], other: deque[_TuningState]) -> None:
        if source:
            other.append(self._state)
            self._become(source.pop())

    def _become(self, state: _TuningState) -> None:
        self._state = state
        self.end_change()
        for listener in self.on_change:
            listener()
