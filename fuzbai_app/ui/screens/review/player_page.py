"""One player over all their games."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QTabWidget, QWidget

from fuzbai_app.analysis.advice.results import Progress, Series
from fuzbai_app.analysis.advice.wording import headline
from fuzbai_app.controllers.review.advice import all_rods_html
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.plots.progress import LEGEND, SeriesPlot
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.screens.review.linked_text import AdviceLinks, AdviceText, CountsText, LinkedText
from fuzbai_app.ui.widgets.basic import Stretched, chooser, column, framed, label, row, split, tabbed


class PlayerPage(QWidget):
    def __init__(self, before: QWidget, after: QWidget, links: AdviceLinks) -> None:
        super().__init__()
        self.progress: Progress | None = None
        self.name: QComboBox = chooser((), lambda: links.show_player(self.name.currentData()), "Player")
        self.name.setMinimumWidth(170)
        self.headline = label(wrap=True)
        self.advice, self.rods, self.counts = AdviceText(links), LinkedText({}), CountsText(links)
        self.words = tabbed({"Advice": self.advice, "Rods": self.rods, "Passes and possessions": self.counts})
        self._groups: list[Sequence[Series]] = []  # for each tab
        self.plots = QTabWidget()
        self.plots.currentChanged.connect(self._draw)
        top = row(before, self.name, Stretched(self.headline), after, spacing=10)
        left = framed(column(self.plots, label(LEGEND, "muted", wrap=True)))
        self.setLayout(column(top, split(Qt.Orientation.Horizontal, (left, 740), (self.words, 540)), margin=8))

    def load(self, names: Sequence[str], progress: Progress) -> None:
        self.progress = progress
        self.name.clear()
        for name in names:
            self.name.addItem(shortened(player_title(name)), name)
        self.name.setCurrentIndex(self.name.findData(progress.player, flags=Qt.MatchFlag.MatchFixedString))
        self.headline.setText(headline(progress))
        self.advice.show_advice([progress.advice], progress)
        self.rods.setHtml(all_rods_html(progress))
        self.counts.load(progress)
        self._groups = []
        while page := self.plots.widget(0):
            self.plots.removeTab(0)
            page.deleteLater()
        groups = {"Overall": [progress.rating, progress.expected_for, progress.expected_against]}
        groups |= {role.label.title(): [s for s in progress.rod_series if s.role is role] for role in Role}
        self._groups = list(groups.values())
        for title in groups:
            self.plots.addTab(QWidget(), title)

    def _draw(self, tab: int) -> None:
        """When it is first looked at."""
        page = self.plots.widget(tab)
        if self.progress is None or not self._groups or page is None or page.layout():
            return
        grid, plots = QGridLayout(page), [SeriesPlot(series, len(self.progress.games)) for series in self._groups[tab]]
        if len(plots) % 2:
            grid.addWidget(plots.pop(0), 0, 0, 1, 2)
        for number, plot in enumerate(plots):
            grid.addWidget(plot, 1 + number // 2, number % 2)
