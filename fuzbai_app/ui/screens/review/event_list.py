"""The list of a game's events, with its filters."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QListView, QWidget

from fuzbai_app.controllers.review.moments import FILTERS, TimelineMoment, filtered, jump
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.teams import Team
from fuzbai_app.ui.widgets.basic import choose, chooser, column, row


class EventList(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._all: Sequence[TimelineMoment] = ()
        self._clock = PlayingClock()
        self.shown: list[TimelineMoment] = []
        teams = ("Both teams", -1), *((team.label.title(), int(team)) for team in Team)
        self.kind = chooser(((text, index) for index, (text, _) in enumerate(FILTERS)), self.filter, "Kind of event")
        self.team = chooser(teams, self.filter, "Team")
        self._lines = QStringListModel(self)
        self.list = QListView(wordWrap=True, layoutMode=QListView.LayoutMode.Batched)
        self.list.setModel(self._lines)
        self.list.setAlternatingRowColors(True)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setToolTip("Page Down and Page Up go to the next and the previous event")
        for chosen in (self.list.clicked, self.list.activated):
            chosen.connect(lambda index: playhead.lead_up_to(self.shown[index.row()].time))
        self.setLayout(column(row(self.kind, self.team), self.list, margin=4))

    def load(self, moments: Sequence[TimelineMoment], clock: PlayingClock) -> None:
        self._all, self._clock = moments, clock
        self.filter()

    def filter(self) -> None:
        self.kind.setCurrentIndex(max(0, self.kind.currentIndex()))
        _, kinds = FILTERS[self.kind.currentData()]
        team = self.team.currentData()
        self._list(filtered(self._all, kinds, None if team < 0 else Team(team)))

    def show_only(self, title: str, team: Team, moments: list[TimelineMoment]) -> None:
        """Lists these until a filter is chosen, and goes to the first."""
        self.kind.setPlaceholderText(title)
        self.kind.setCurrentIndex(-1)
        choose(self.team, int(team))
        self._list(moments)
        if moments:
            self._playhead.lead_up_to(moments[0].time)
            self.list.setCurrentIndex(self._lines.index(0))

    def _list(self, moments: list[TimelineMoment]) -> None:
        self.shown = moments
        self._lines.setStringList([f"{self._clock.text(moment.time)}  {moment.text}" for moment in self.shown])

    def jump(self, direction: int) -> None:
        """To just before the next, or the previous, event that the filters let through."""
        index = jump(self._playhead, self.shown, direction)
        if index is not None:
            self.list.setCurrentIndex(self._lines.index(index))
