"""Several games: each player's totals, what the games show together, and a card for each."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QWidget

from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.summary import table_in_words, totals_title
from fuzbai_app.controllers.review.story import compared_html, result_line, totals_html
from fuzbai_app.controllers.review.twin import Twin
from fuzbai_app.drawing.plots.maps import MAPS
from fuzbai_app.drawing.plots.traces import ChanceRace
from fuzbai_app.ui.screens.review.advice_text import AdviceLinks, AdviceText
from fuzbai_app.ui.widgets.basic import button, chooser, column, framed, label, row, split

_MOST_CARDS = 12
_ACROSS = 2  # cards; as many games as that show all their figures
_TALLEST_TOTALS = 110  # pixels; more players than fit scroll by themselves
_PLOTS = (ChanceRace, *MAPS)


def _rich_text(html: str) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setText(html)
    return made


def _scroll_area() -> QScrollArea:
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QScrollArea.Shape.NoFrame)
    return made


class ComparePage(QWidget):
    def __init__(
        self, before: QWidget, after: list[QWidget], twin: Twin, links: AdviceLinks, replay: Callable[[Analysis], None]
    ) -> None:
        """`before` and `after` stand to either side of the heading."""
        super().__init__()
        self._twin, self._replay = twin, replay
        self.analyses: Sequence[Analysis] = ()
        self.chances: Sequence[Chances | None] | None = None  # until the twin has answered
        self.kind = chooser(((kind.title, n) for n, kind in enumerate(_PLOTS)), self._build)
        self.kind.setAccessibleName("Plot")
        self.heading, self.status = label(style="heading", wrap=True), label(style="muted", wrap=True)
        self._totals_area, self._area = _scroll_area(), _scroll_area()
        self.advice = AdviceText(links)
        top = row(before, self.heading, self.kind, *after, spacing=10)
        top.setStretch(1, 1)
        below = split(Qt.Orientation.Horizontal, (self._area, 810), (self.advice, 470))
        self.setLayout(column(top, self._totals_area, self.status, below, margin=8))

    def load(self, analyses: Sequence[Analysis]) -> None:
        self.analyses, self.chances = analyses, None
        self._twin.chances([analysis.log.path for analysis in analyses if analysis.log.path], self._take_chances)
        self.advice.show_advice(advice_for(sorted(analyses, key=lambda analysis: analysis.log.header.started_at)))
        self._build()

    def clear(self) -> None:
        self.analyses = ()
        self._twin.forget("chances")

    def follow_twin(self) -> None:
        self.status.setText(self._twin.status)
        self.status.setVisible(self.chances is None)

    def _take_chances(self, chances: list[Chances | None]) -> None:
        self.chances = chances
        self._build()

    def _build(self) -> None:
        games = list(zip(self.analyses, self.chances or [None] * len(self.analyses), strict=True))
        self.totals = _rich_text(totals_html(games, waiting=self.chances is None))
        self._totals_area.setWidget(self.totals)
        self._totals_area.setFixedHeight(min(self.totals.sizeHint().height() + 4, _TALLEST_TOTALS))
        self._totals_area.setVisible(bool(self.totals.text()))
        cards = QGridLayout()
        for number, game in enumerate(games[:_MOST_CARDS]):
            cards.addWidget(self._card(*game), *divmod(number, _ACROSS))
            cards.setColumnStretch(number % _ACROSS, 1)
        title = totals_title([analysis.figures() for analysis in self.analyses])
        if len(games) > _MOST_CARDS:
            title += f". The first {_MOST_CARDS} logs are shown below"
        self.heading.setText(title)
        self._area.setWidget(framed(column(cards, None)))
        self.follow_twin()

    def _card(self, analysis: Analysis, chances: Chances | None) -> QWidget:
        plot = _PLOTS[self.kind.currentData()]()
        plot.narrow = True
        plot.show_range(analysis, WHOLE, chances)
        plot.setFixedHeight(135 if isinstance(plot, ChanceRace) else 245)
        title, table = label(result_line(analysis)), label(table_in_words(analysis.log.table), "muted")
        title.setStyleSheet("font-weight: 600")
        for line in (title, table):
            line.setMinimumWidth(1)
        state = label("Abandoned" if analysis.log.abandoned else "", "warning")
        words = column(title, row(label(analysis.log.header.date, "muted"), table, None, spacing=12), spacing=0)
        top = row(words, state, button("Open", partial(self._replay, analysis)))
        top.setStretch(0, 1)
        card = column(top, plot, margin=8)
        if len(self.analyses) <= _ACROSS:
            card.addWidget(_rich_text(compared_html(analysis, chances)))
        return framed(card, "panel")
