"""Several games side by side, and each player's totals."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.summary import player_totals, team_rows
from fuzbai_app.ui.document import table_html
from fuzbai_app.ui.plots.maps import MAPS
from fuzbai_app.ui.widgets import button, chooser, column, framed, label, row

_MOST_SIDE_BY_SIDE = 12


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setText(table_html(header, rows, "100%"))
    return made


class ComparePage(QWidget):
    def __init__(self, before: QWidget, after: QWidget, replay: Callable[[Analysis], None]) -> None:
        super().__init__()
        self._replay = replay
        self.analyses: Sequence[Analysis] = ()
        self.kind = chooser(((kind.title, n) for n, kind in enumerate(MAPS)), self._build)
        self.kind.setAccessibleName("Plot")
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setLayout(column(row(before, None, self.kind, after), self._area, margin=8))

    def load(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self._build()

    def _build(self) -> None:
        header, *rows = player_totals(self.analyses)
        self.totals = _table(header, rows)
        games = row(*(self._game(analysis) for analysis in self.analyses[:_MOST_SIDE_BY_SIDE]), spacing=10)
        more = f"; the first {_MOST_SIDE_BY_SIDE} are shown below" * (len(self.analyses) > _MOST_SIDE_BY_SIDE)
        heading = label(f"Totals over {len(self.analyses)} games, whichever colour each player had{more}", "heading")
        self._area.setWidget(framed(column(heading, self.totals, games, None, spacing=10)))

    def _game(self, analysis: Analysis) -> QWidget:
        plot, header = MAPS[self.kind.currentData()](), analysis.log.header
        plot.show_range(analysis, WHOLE)
        plot.setMinimumWidth(310)
        plot.setFixedHeight(270)
        figures = _table(("", f"{header.red[:16]} (red)", f"{header.blue[:16]} (blue)"), team_rows(analysis.figures()))
        top = row(label(header.date, "muted"), None, button("Open", partial(self._replay, analysis)))
        return framed(column(top, plot, figures, margin=8), "panel")
