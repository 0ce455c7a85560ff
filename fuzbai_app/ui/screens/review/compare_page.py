"""Several games: each player's totals, what the games show together, and a card for each."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.summary import GameSummary, table_in_words, totals_title
from fuzbai_app.controllers.review.chance_worker import ChanceWorker
from fuzbai_app.controllers.review.opening import Opened
from fuzbai_app.present.plots.maps import MAPS
from fuzbai_app.present.plots.traces import ChanceRace
from fuzbai_app.present.review.story import compared_html, result_line, totals_html
from fuzbai_app.recording.log import GameAddress
from fuzbai_app.ui.screens.review.linked_text import AdviceLinks, AdviceText
from fuzbai_app.ui.widgets.basic import Stretched, button, chooser, column, framed, label, row, scrolling, split, timer

_ACROSS = 2  # cards; as many games as that show all their statistics
_TALLEST_TOTALS = 110  # pixels; more players than fit scroll by themselves
_PLOTS = (ChanceRace, *MAPS)


def _rich_text(html: str) -> QLabel:
    return QLabel(html, textFormat=Qt.TextFormat.RichText)


class ComparePage(QWidget):
    def __init__(
        self,
        before: QWidget,
        after: list[QWidget],
        twin: ChanceWorker,
        links: AdviceLinks,
        replay: Callable[[Analysis], None],
    ) -> None:
        """`before` and `after` stand to either side of the heading."""
        super().__init__()
        self._twin, self._replay = twin, replay
        self.results: dict[GameAddress, GameSummary] = {}
        self.analyses: Sequence[Analysis] = ()  # of the games that get a card
        self.chances: Sequence[Chances | None] | None = None  # until the expected goals have come
        self._cards, self._drawn = QGridLayout(), 0
        self._drawer = timer(self, 0, self._draw_next_card, once=True)
        self.kind = chooser(((kind.title, n) for n, kind in enumerate(_PLOTS)), self._draw_cards, "Plot")
        self.heading, self.status = label(style="heading", wrap=True), label(style="muted", wrap=True)
        self._totals_area, self._area = scrolling(QWidget()), scrolling(QWidget())
        self.advice = AdviceText(links)
        top = row(before, Stretched(self.heading), self.kind, *after, spacing=10)
        below = split(Qt.Orientation.Horizontal, (self._area, 810), (self.advice, 470))
        self.setLayout(column(top, self._totals_area, self.status, below, margin=8))

    def load(self, opened: Opened) -> None:
        self.results, self.analyses, self.chances = opened.results, opened.analyses, None
        self._twin.chances(list(self.results), self._take_chances)
        self.advice.show_advice(opened.advice)
        title = totals_title([result.stats for result in self.results.values()])
        if len(self.results) > len(self.analyses):
            title += f". The first {len(self.analyses)} games are shown below"
        self.heading.setText(title)
        self._cards = QGridLayout()
        for place in range(_ACROSS):
            self._cards.setColumnStretch(place, 1)
        self._area.setWidget(framed(column(self._cards, None)))
        self._build()

    def clear(self) -> None:
        self.results, self.analyses = {}, ()
        self._drawer.stop()
        self._twin.forget("chances")

    def follow_twin(self) -> None:
        self.status.setText(self._twin.status)
        self.status.setVisible(self.chances is None)

    def _take_chances(self, chances: list[Chances | None]) -> None:
        self.chances = chances
        self._build()

    def _build(self) -> None:
        games = list(zip(self.results.values(), self.chances or [None] * len(self.results), strict=True))
        self.totals = _rich_text(totals_html(games, waiting=self.chances is None))
        self._totals_area.setWidget(self.totals)
        self._totals_area.setFixedHeight(min(self.totals.sizeHint().height() + 4, _TALLEST_TOTALS))
        self._totals_area.setVisible(bool(self.totals.text()))
        self._draw_cards()
        self.follow_twin()

    def _draw_cards(self) -> None:
        """The first row at once, and then one card in each turn of the event loop, since a plot is slow to make."""
        self._drawn = 0
        for _ in range(_ACROSS):
            self._draw_next_card()

    def _draw_next_card(self) -> None:
        if self._drawn >= len(self.analyses):
            return
        place = divmod(self._drawn, _ACROSS)
        if (item := self._cards.itemAtPosition(*place)) and (old := item.widget()):
            self._cards.removeWidget(old)
            old.deleteLater()
        card = self._card(self.analyses[self._drawn], self.chances[self._drawn] if self.chances else None)
        self._cards.addWidget(card, *place)
        card.show()
        self._drawn += 1
        self._drawer.start()

    def _card(self, analysis: Analysis, chances: Chances | None) -> QWidget:
        plot = _PLOTS[self.kind.currentData()]()
        plot.narrow = True
        plot.show_range(analysis, WHOLE, chances)
        plot.setFixedHeight(135 if isinstance(plot, ChanceRace) else 245)
        title = label(result_line(analysis), shrinks=True)
        title.setStyleSheet("font-weight: 600")
        table = label(table_in_words(analysis.log.table), "muted", shrinks=True)
        state = label("Abandoned" if analysis.log.abandoned else "", "warning")
        words = column(title, row(label(analysis.log.header.date, "muted"), table, None, spacing=12), spacing=0)
        top = row(Stretched(words), state, button("Open", partial(self._replay, analysis)))
        card = column(top, plot, margin=8)
        if len(self.analyses) <= _ACROSS:
            card.addWidget(_rich_text(compared_html(analysis, chances)))
        return framed(card, "panel")
