"""Following a competition's game on the live table. The table keeps its own clock, so the organiser marks the ends."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFrame

from fuzbai_app.live.messages import Order, Record, Status
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.shell.screen import Fixture
from fuzbai_app.ui.widgets.basic import button, label, row


class FixtureBar(QFrame):
    def __init__(
        self, send: Callable[[Order], None], go_back: Callable[[], None], complain: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._send, self._go_back, self._complain = send, go_back, complain
        self._fixture: Fixture | None = None
        self._status: Status | None = None
        self.under_way = False
        self._words, self.main = label(), button("", self._next, primary=True)
        self._words.setMinimumWidth(1)
        layout = row(self._words, self.main, button("Leave", self._leave), margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def names(self) -> tuple[str, str]:
        red, blue = (seat.label for seat in self._fixture.setup.seats) if self._fixture else ("red", "blue")
        return red, blue

    def follow(self, fixture: Fixture) -> None:
        self._fixture, self.under_way = fixture, False
        self.show_status(self._status)
        self.show()

    def show_status(self, status: Status | None) -> None:
        self._status, self.under_way = status, self.under_way and status is not None
        if self._fixture:
            goals = "{} : {} so far.".format(*status.goals) if status and self.under_way else "Connect, and then begin."
            self._words.setText(f"{self._fixture.title}. {goals}")
            self.main.setText("End and enter the score" if self.under_way else "Begin the game")
            self.main.setEnabled(bool(status and (status.recording if self.under_way else not status.health.stale)))
            if status:
                self._fixture.show(
                    status.frame, replace(status.board, score=status.goals if self.under_way else (0, 0))
                )

    def _next(self) -> None:
        assert self._fixture is not None and self._status is not None
        if not self.under_way:
            self._send(Record(self._fixture.setup.record, self.names))
            self.under_way = True
            return
        try:
            self._fixture.finish(self._status.goals, self._status.log)
        except FuzbaiError as error:
            self._complain(str(error))
        else:
            self._leave()

    def _leave(self) -> None:
        if self.under_way:
            self._send(Record(None))
        self._fixture, self.under_way = None, False
        self.hide()
        self._go_back()
