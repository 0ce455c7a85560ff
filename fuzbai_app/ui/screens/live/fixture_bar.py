"""The bar of a competition's game that is followed on the live table."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from fuzbai_app.controllers.live import LiveSession
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import button, label, row


class FixtureBar(QFrame):
    def __init__(self, session: LiveSession, go_back: Callable[[], None], complain: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._session, self._go_back, self._complain = session, go_back, complain
        self._words, self.main = label(), button("", self._go_on, primary=True)
        self._words.setMinimumWidth(1)
        layout = row(self._words, self.main, button("Leave", self._leave), margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def refresh(self) -> None:
        if fixture := self._session.fixture:
            self._words.setText(fixture.words)
            self.main.setText("End and enter the score" if fixture.under_way else "Begin the game")
            self.main.setEnabled(fixture.can_go_on)
            self.show()

    def _go_on(self) -> None:
        fixture = self._session.fixture
        assert fixture is not None
        if not fixture.under_way:
            fixture.begin()
            self.refresh()
            return
        with reporting(self._complain):
            fixture.enter_score()
            self._leave()

    def _leave(self) -> None:
        self._session.follow(None)
        self.hide()
        self._go_back()
