"""The named sets side by side, wherever they differ."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from fuzbai_app.controllers.parameter_sets import named_sets
from fuzbai_app.controllers.tuning import DEFAULTS, Tuning
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import button, column, label, row
from fuzbai_app.ui.widgets.grid import Grid


class CompareDialog(QDialog):
    def __init__(self, parent: QWidget, tuning: Tuning, complain: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare sets")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sets = [("On the sliders", tuning.params), (DEFAULTS, Params())]
        for name, path in named_sets().items():
            with reporting(complain):
                sets.append((name, Params.load(path)))
        self.grid = Grid("Parameter sets")
        rows = []
        for key, spec in specs().items():
            if len(set(values := [params.get(key) for _, params in sets])) > 1:
                rows.append([key, spec.unit, *(str(v).lower() if spec.is_switch else f"{v:.4g}" for v in values)])
        self.grid.fill(["Parameter", "Unit", *(name for name, _ in sets)], rows)
        foot = row(label("Only the parameters that differ are listed.", "muted"), None, button("Close", self.accept))
        self.setLayout(column(self.grid, foot, margin=12))
        self.resize(820, 480)
