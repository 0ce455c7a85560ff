"""The list of a game's events, with its filters."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QListView, QWidget

from fuzbai_app.controllers.review.moments import KINDS, Moment
from fuzbai_app.controllers.review.playhead import LEAD_IN, Playhead
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.table.teams import Team
from fuzbai_app.ui.widgets.basic import chooser, column, row

_FILTERS = {
    "Goals and fouls": ("goal", "foul"),
    "Everything": KINDS,
    "Goals": ("goal",),
    "Shots": ("shot",),
    "Passes": ("pass",),
    "Turnovers": ("turnover",),
    "Fouls and other calls": ("foul", "call"),
}


class EventList(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._all: Sequence[Moment] = ()
        self.shown: list[Moment] = []
        self.kind = chooser(((text, text) for text in _FILTERS), self.filter)
        self.team = chooser((("Both teams", -1), *((team.label.title(), int(team)) for team in Team)), self.filter)
        self.kind.setAccessibleName("Kind of event")
        self.team.setAccessibleName("Team")
        self._lines = QStringListModel(self)
        self.list = QListView()
        self.list.setModel(self._lines)
        self.list.setWordWrap(True)
        self.list.setAlternatingRowColors(True)
        self.list.setLayoutMode(QListView.LayoutMode.Batched)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setToolTip("Page Down and Page Up go to the next and the previous event")
        for chosen in (self.list.clicked, self.list.activated):
            chosen.connect(lambda index: playhead.lead_up_to(self.shown[index.row()].time))
        self.setLayout(column(row(self.kind, self.team), self.list, margin=4))

    def load(self, moments: Sequence[Moment]) -> None:
        self._all = moments
        self.filter()

    def filter(self) -> None:
        kinds, team = _FILTERS[self.kind.currentData()], self.team.currentData()
        self.shown = [moment for moment in self._all if moment.kind in kinds and team in (-1, moment.team)]
        self._lines.setStringList([f"{clock_text(moment.time)}  {moment.text}" for moment in self.shown])

    def jump(self, direction: int) -> None:
        """To just before the next, or the previous, event that the filters let through."""
        head = self._playhead
        ahead = [
            n for n, m in enumerate(self.shown) if (max(head.start, m.time - LEAD_IN) - head.time) * direction > 1e-6
        ]
        if ahead:
            index = ahead[0 if direction > 0 else -1]
            self.list.setCurrentIndex(self._lines.index(index))
            head.lead_up_to(self.shown[index].time)
