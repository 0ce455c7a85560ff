"""The spectators' page of the window: it is switched on and off here, and fed from the screens."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from fuzbai_app.controllers.spectator_sources import WindowSources
from fuzbai_app.network.rest.ports import LOOPBACK
from fuzbai_app.spectators.broadcast import Broadcast
from fuzbai_app.ui.widgets.basic import timer

DEFAULT_PORT = 23300


class Spectators(QObject):
    changed = Signal()  # it was switched, or a viewer came or went
    failed = Signal(str)

    def __init__(self, parent: QObject, sources: Callable[[], WindowSources]) -> None:
        super().__init__(parent)
        self._sources = sources
        self.page: Broadcast | None = None
        self.host, self.port = LOOPBACK, DEFAULT_PORT  # as last asked for
        self._timer = timer(self, 18, self._feed, precise=True)

    def start(self, host: str, port: int) -> None:
        self.host, self.port = host, port
        self.stop()
        self.page = Broadcast(host, port, self.failed.emit)
        self.port = self.page.port
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()
        page, self.page = self.page, None
        if page:
            page.close(grace=0.0)  # a window that waits would disarm a live table
            self.changed.emit()

    def _feed(self) -> None:
        assert self.page is not None
        sources, viewers = self._sources(), self.page.viewers
        self.page.show(sources.tables(), sources.competition_view())
        if not self.page.process.alive:
            self.stop()
        elif self.page.viewers != viewers:
            self.changed.emit()
