"""A strip that shows long work going on, with its Cancel button."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from fuzbai_app.recording.outputs import write_output
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.jobs import Done, JobRunner, Work
from fuzbai_app.ui.widgets.basic import button, label, row, timer
from fuzbai_app.ui.widgets.notices import Notice

LAST_MOMENTS = 10.0  # s for a file that is being written when the window closes
_GRACE = 3.0  # s
SHORT_GRACE = 0.2  # s, for work that writes only in its last moment


class JobStrip(QFrame):
    """One job at a time. What goes wrong is said in `notice`."""

    busy_changed = Signal(bool)

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._notice, self._title, self._bar = notice, label(), QProgressBar()
        self.setLayout(row(self._title, self._bar, button("Cancel", self.cancel), margin=6, spacing=12))
        self._runner = JobRunner()
        self._done: Callable[[Any], object] = lambda _: None
        self._refused: Callable[[str], None] = notice.say
        self._saving, self._grace, self._job_title = False, _GRACE, ""
        self._timer = timer(self, 40, lambda: self._poll())
        self.hide()

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def run(
        self,
        title: str,
        work: Work,
        done: Callable[[Any], object],
        refused: Callable[[str], None] | None = None,
        grace: float = _GRACE,
    ) -> None:
        """`grace` is how long Cancel waits for the work to remove what it has half written."""
        if self.busy:
            self._notice.say("Wait for the work in progress, or cancel it.")
            return
        self._notice.hide()
        self._title.setText(title)
        self._job_title = title
        self._bar.setRange(0, 0)
        self._done, self._refused = done, refused or self._notice.say
        self._grace = grace
        self._runner.start(work)
        self._timer.start()
        self.show()
        self.busy_changed.emit(True)

    def save(self, title: str, work: Work, path: Path, inputs: Sequence[Path]) -> None:
        """Work that writes the file at `path`, which must be none of those that it is made from."""
        self._saving |= not self.busy
        self.run(title, partial(write_output, path, inputs, work), lambda _: self._notice.saved(path))

    def shut_down(self) -> None:
        deadline = awake_time() + LAST_MOMENTS
        while self._saving and awake_time() < deadline:
            self._poll(wait=0.1)
        self.cancel()

    def cancel(self) -> None:
        was_busy, self._saving = self.busy, False
        self._timer.stop()
        self.hide()
        self._runner.close(self._grace)
        if was_busy:
            self.busy_changed.emit(False)

    def _poll(self, wait: float = 0.0) -> None:
        ending = self._runner.poll(wait)
        self._title.setText(self._runner.detour or self._job_title)
        if self._runner.progress is not None:
            self._bar.setRange(0, 100)
            self._bar.setValue(round(100 * self._runner.progress))
        if ending is None:
            return
        self.cancel()
        if isinstance(ending, Done):
            self._done(ending.result)
        else:
            self._refused(ending.text)
