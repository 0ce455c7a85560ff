"""A strip that shows long work going on, with its Cancel button."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from fuzbai_app.hosting.messages import Problem
from fuzbai_app.runtime.jobs import Done, JobReport, Work, run_job, write_alone
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.ui.widgets.basic import button, label, row
from fuzbai_app.ui.widgets.notices import Notice

LAST_MOMENTS = 10.0  # s for a file that is being written when the window closes


class JobStrip(QFrame):
    """One job at a time. What goes wrong is said in `notice`."""

    busy_changed = Signal(bool)

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._notice, self._title, self._bar = notice, label(), QProgressBar()
        self.setLayout(row(self._title, self._bar, button("Cancel", self.cancel), margin=6, spacing=12))
        self._link: ParentEnd[Work, JobReport] | None = None
        self._done: Callable[[Any], object] = lambda _: None
        self._saving = False
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(lambda: self._poll())
        self.hide()

    @property
    def busy(self) -> bool:
        return self._link is not None

    def run(self, title: str, work: Work, done: Callable[[Any], object]) -> None:
        if self.busy:
            self._notice.say("Wait for the work in progress, or cancel it.")
            return
        self._notice.hide()
        self._title.setText(title)
        self._bar.setRange(0, 0)
        self._link, self._done = ParentEnd(run_job), done
        self._link.send_patiently(work)
        self._timer.start()
        self.show()
        self.busy_changed.emit(True)

    def save(self, title: str, work: Work, path: Path) -> None:
        """Work that writes this file."""
        self._saving |= not self.busy
        self.run(title, partial(write_alone, path, work), lambda _: self._notice.saved(path))

    def shut_down(self) -> None:
        deadline = time.monotonic() + LAST_MOMENTS
        while self._saving and time.monotonic() < deadline:
            self._poll(wait=0.1)
        self.cancel()

    def cancel(self) -> None:
        link, self._link, self._saving = self._link, None, False
        self._timer.stop()
        self.hide()
        if link:
            link.close(grace=3.0)
            self.busy_changed.emit(False)

    def _poll(self, wait: float = 0.0) -> None:
        link = self._link
        for report in link.receive(wait) if link else ():
            if isinstance(report, float):
                self._bar.setRange(0, 100)
                self._bar.setValue(round(100 * report))
                continue
            self.cancel()
            if isinstance(report, Done):
                self._done(report.result)
            elif isinstance(report, Problem):
                self._notice.say(report.text)
            return
        if link and not link.alive:
            self.cancel()
            self._notice.say("The work stopped unexpectedly. The machine may be out of memory.")
