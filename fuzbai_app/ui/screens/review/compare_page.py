"""Several games side by side, and each player's totals."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.summary import table_in_words, totals_title
from fuzbai_app.controllers.review.story import compared_html, totals_html
from fuzbai_app.drawing.plots.maps import MAPS
from fuzbai_app.ui.widgets.basic import button, chooser, column, framed, label, row

_MOST_SIDE_BY_SIDE = 12
_TALLEST_TOTALS = 150  # pixels; more players than fit scroll by themselves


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
    def __init__(self, before: QWidget, after: QWidget, replay: Callable[[Analysis], None]) -> None:
        super().__init__()
        self._replay = replay
        self.analyses: Sequence[Analysis] = ()
        self.kind = chooser(((kind.title, n) for n, kind in enumerate(MAPS)), self._build)
        self.kind.setAccessibleName("Plot")
        self.heading = label(style="heading", wrap=True)
        self._totals_area, self._area = _scroll_area(), _scroll_area()
        top = row(before, self.heading, self.kind, after, spacing=10)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._totals_area, self._area, margin=8))

    def load(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self._build()

    def _build(self) -> None:
        self.totals = _rich_text(totals_html(self.analyses))
        self._totals_area.setWidget(self.totals)
        self._totals_area.setFixedHeight(min(self.totals.sizeHint().height() + 4, _TALLEST_TOTALS))
        self._totals_area.setVisible(bool(self.totals.text()))
        games = row(*(self._game(analysis) for analysis in self.analyses[:_MOST_SIDE_BY_SIDE]), spacing=10)
        title = totals_title([analysis.figures() for analysis in self.analyses])
        if len(self.analyses) > _MOST_SIDE_BY_SIDE:
            title += f". The first {_MOST_SIDE_BY_SIDE} logs are shown below"
        self.heading.setText(title)
        self._area.setWidget(framed(column(games, None)))

    def _game(self, analysis: Analysis) -> QWidget:
        plot, header = MAPS[self.kind.currentData()](), analysis.log.header
        plot.show_range(analysis, WHOLE)
        plot.setMinimumWidth(310)
        plot.setFixedHeight(245)
        table = label(table_in_words(analysis.log.table), "muted", wrap=True)
        table.setAlignment(Qt.AlignmentFlag.AlignTop)
        table.setFixedHeight(2 * table.fontMetrics().lineSpacing())  # so that the games' plots stay level
        table.setMinimumWidth(1)
        state = label("Abandoned" if analysis.log.abandoned else "", "warning")
        top = row(label(header.date, "muted"), state, None, button("Open", partial(self._replay, analysis)))
        return framed(column(top, table, plot, _rich_text(compared_html(analysis)), margin=8), "panel")
