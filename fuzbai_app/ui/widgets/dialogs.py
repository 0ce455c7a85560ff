"""The shape that all of our own dialogs have, and asking for files."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import Part, button, column, form, label, row


class Dialog(QDialog):
    """Enter presses the verb, and Esc cancels. It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str, verb: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, self.accept, primary=True)
        self.setLayout(column(*parts, row(None, button("Cancel", self.reject), self.ok), margin=12, spacing=8))
        self.ok.setDefault(True)


class Form(Dialog):
    """Stays open, with the cause, if what it is to do is refused."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, act: Callable[[], object], *rows: tuple[str, QWidget]
    ) -> None:
        self.fault, self._act = label(style="warning", wrap=True), act
        for text, control in rows:
            control.setAccessibleName(text)
        super().__init__(parent, title, verb, form(*((label(text), control) for text, control in rows)), self.fault)
        self.setMinimumWidth(420)
        rows[0][1].setFocus()

    def accept(self) -> None:
        with reporting(self.fault.setText):
            self._act()
            super().accept()


def files_to_open(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> list[Path]:
    """Without a folder, Qt starts where the user last was."""
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(folder or ""), f"{kinds};;All files (*)")
    return [Path(name) for name in names]


def file_to_open(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder or ""), f"{kinds};;All files (*)")
    return Path(name) if name else None


def file_to_save(parent: QWidget, title: str, suggested: Path, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes to their names. The suffix is added before the dialog asks about overwriting."""
    dialog = QFileDialog(parent, title, str(suggested.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters([f"{name} (*{suffix})" for suffix, name in kinds.items()])
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(re.findall(r"\*\.(\w+)", chosen)[0]))
    dialog.selectFile(suggested.name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
