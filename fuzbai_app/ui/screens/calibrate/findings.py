"""The Calibrate screen's statistics in words and tables: the errors, the logs, and a fit."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QTextBrowser, QWidget

from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.checking.field_warnings import dataset_notes
from fuzbai_app.calibration.checking.scores import BY_PLACE, METHOD, Scores
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.importing.account import without_flags
from fuzbai_app.present.drawing import colours
from fuzbai_app.runtime.pages import template
from fuzbai_app.ui.widgets.basic import label


class ErrorTable(QWidget):
    """Each kind's forecast error with the sliders' values."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 4)
        grid.setSpacing(2)
        self.cells = {kind: [label(), label(), label(style="muted"), label(style="muted")] for kind in BY_PLACE}
        titles = [label(title, "muted") for title in ("Error, mm", "Sliders", "Default", "Naive")]
        for line, cells in enumerate([titles, *self.cells.values()]):
            for place, cell in enumerate(cells):
                grid.addWidget(cell, line, place, Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft)
        self.setToolTip(f"<qt>{escape(METHOD)} In brackets, the number of segments.</qt>")
        self.setAccessibleName("Forecast errors")

    def show_scores(self, scores: Scores | None) -> None:
        """None while they are being worked out, in which time only the sliders' own column is in doubt."""
        for kind, (name, error, defaults, naive) in self.cells.items():
            if scores is None:
                name.setText(name.text() or f"{kind.capitalize()}s")
                error.setText("…")
                continue
            score = scores.of(kind)
            name.setText(f"{kind.capitalize()}s ({score.segments})")
            for cell, value in ((error, score.error), (defaults, score.defaults), (naive, score.naive)):
                cell.setText("–" if value is None else f"{value * 1000:.1f}")


class _Page(QTextBrowser):
    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(name)

    def _show(self, warnings: Sequence[str], **parts: object) -> None:
        page = template("calibration.html")
        self.setHtml(page.render(warnings=[without_flags(text) for text in warnings], colours=colours, **parts))


class DataPage(_Page):
    def __init__(self) -> None:
        super().__init__("Logs")

    def show_logs(self, dataset: Dataset, warnings: Sequence[str]) -> None:
        self._show(warnings, sections=[([dataset.inputs()], [dataset.description, *dataset_notes(dataset)])])


class FitPage(_Page):
    def __init__(self) -> None:
        super().__init__("Fit", "Press Fit to get values and their intervals.")

    def show_fit(self, fit: Fit) -> None:
        rows, flags = fit.brief()
        values = [(key, was, f"{now} {unit}", span, status) for key, was, now, span, unit, status in rows]
        sections = [
            (fit.scores.tables(fitted=True), [fit.how_tested]),
            ([(("Parameter", "Was", "Now", "95% interval", ""), values)], flags),
            (fit.by_log(), fit.notes),
        ]
        self._show(fit.warnings, sections=sections)
