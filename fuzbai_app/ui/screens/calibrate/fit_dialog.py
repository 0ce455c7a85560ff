"""Choosing the free parameters."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.ui.widgets.basic import label
from fuzbai_app.ui.widgets.dialogs import Dialog


class FitDialog(Dialog):
    def __init__(self, parent: QWidget, free: Collection[str]) -> None:
        tree, groups = QTreeWidget(), dict[str, QTreeWidgetItem]()
        tree.setHeaderHidden(True)
        tree.setAccessibleName("Free parameters")
        self.items = {}
        for key in FITTABLE:
            group, name = key.split(".", 1)
            if group not in groups:
                groups[group] = QTreeWidgetItem(tree, [group.capitalize()])
                groups[group].setFlags(groups[group].flags() | Qt.ItemFlag.ItemIsAutoTristate)
                groups[group].setExpanded(group != "drives")
            self.items[key] = QTreeWidgetItem(groups[group], [name.replace("_", " ").replace(".", ": ")])
            self.items[key].setCheckState(0, Qt.CheckState.Checked if key in free else Qt.CheckState.Unchecked)
        advice = label(
            "A parameter keeps its slider's value if it isn't ticked, or if the logs can't determine it.",
            "muted",
            wrap=True,
        )
        super().__init__(parent, "Parameters to fit", "Fit", tree, advice)
        self.resize(380, 520)

    @property
    def free(self) -> list[str]:
        return [key for key, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]
