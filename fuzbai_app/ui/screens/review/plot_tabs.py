"""Plots in tabs that follow the playhead. Only the one that shows does any work."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.present.plots.base import MatchPlot

_CURSOR_EVERY = 0.07  # s, while playing


class PlotTabs(QTabWidget):
    def __init__(self, playhead: Playhead, kinds: Sequence[type[MatchPlot]]) -> None:
        super().__init__()
        self._playhead = playhead
        self.analysis: Analysis | None = None
        self.chances: Chances | None = None
        self.plots = [kind() for kind in kinds]
        self._current: set[MatchPlot] = set()
        self._moved = 0.0
        for plot in self.plots:
            self.addTab(plot, plot.title)
            plot.picked.connect(playhead.seek)
            plot.picked_event.connect(playhead.lead_up_to)
        self.currentChanged.connect(lambda _: self.refresh())
        playhead.on_range.append(self._outdate)
        playhead.on_time.append(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.refresh)

    def take_chances(self, chances: Chances | None, status: str) -> None:
        """`status` says why there are none yet. They are drawn at the next `refresh`."""
        self.chances = chances
        for plot in self.plots:
            if plot.shows_chances:
                plot.status = status
                self._current.discard(plot)

    def _outdate(self) -> None:
        self._current.clear()
        self.refresh()

    def refresh(self) -> None:
        plot = self.plots[self.currentIndex()]
        if self.analysis and self.isVisible():
            if plot not in self._current:
                self._current.add(plot)
                plot.show_range(self.analysis, self._playhead.span, self.chances)
            plot.set_time(self._playhead.time)

    def _follow(self) -> None:
        plot, now = self.plots[self.currentIndex()], time.perf_counter()
        if plot in self._current and (not self._playhead.direction or now - self._moved > _CURSOR_EVERY):
            self._moved = now
            plot.set_time(self._playhead.time)
