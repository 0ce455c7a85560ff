"""Every parameter's slider, with undo and the named sets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QMenu, QPushButton, QScrollArea, QWidget

from fuzbai_app.controllers.tuning import DEFAULTS, MAX_NAME, Tuning, named_sets, set_path
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.runtime.errors import FuzbaiError, reporting
from fuzbai_app.ui.widgets.basic import (
    Part,
    button,
    column,
    fill_menu,
    framed,
    label,
    row,
    scrolling,
    shortcuts,
    tabbed,
)
from fuzbai_app.ui.widgets.dialogs import Form, file_to_open, file_to_save
from fuzbai_app.ui.widgets.grid import Grid
from fuzbai_app.ui.widgets.keys import CONTROL_KEY
from fuzbai_app.ui.widgets.notices import confirm
from fuzbai_app.ui.widgets.tuning.dial import Dial

_PAGES = {"Ball": ("floor", "wall", "figure"), "Table": ("table",), "Cameras": ("cameras",), "Drives": ("drives",)}


class TuningPanel(QFrame):
    def __init__(self, tuning: Tuning, complain: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(310)
        self._tuning, self._complain = tuning, complain
        self._name = label(shrinks=True)
        self._help = label("Point at a parameter to read about it.", "muted", wrap=True)
        self._help.setFixedHeight(48)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.undo = button("Undo", tuning.undo, f"{CONTROL_KEY}+Z")
        self.redo = button("Redo", tuning.redo, f"{CONTROL_KEY}+Shift+Z")
        sets, self._menu = QPushButton("Sets"), QMenu(self)
        sets.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._list_sets)
        self.dials = {key: Dial(spec, tuning) for key, spec in specs().items()}
        self.pages = tabbed({title: self._page(groups) for title, groups in _PAGES.items()})
        self.setLayout(column(self._name, row(sets, self.undo, self.redo), self.pages, self._help, margin=8))
        shortcuts(self, {"Ctrl+Z": tuning.undo, "Ctrl+Shift+Z": tuning.redo, "Ctrl+Y": tuning.redo})
        shortcuts(self, {"Ctrl+S": self._ask_name})
        tuning.on_change.append(self._follow)
        self._follow()

    def _page(self, groups: tuple[str, ...]) -> QScrollArea:
        parts: list[Part] = []
        heading = ""
        for key, dial in self.dials.items():
            if key.startswith(groups):
                if heading != (heading := key.split(".")[-2]):
                    parts.append(label(heading.capitalize(), "heading"))
                parts.append(dial)
                dial.explained.connect(self._help.setText)
        page = scrolling(framed(column(*parts, None, margin=2, spacing=4), "panel"))
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return page

    def _follow(self) -> None:
        self._name.setText(f"Parameters: {self._tuning.name}")
        self.undo.setEnabled(bool(self._tuning.undos))
        self.redo.setEnabled(bool(self._tuning.redos))
        for dial in self.dials.values():
            dial.follow()

    def _list_sets(self) -> None:
        self._menu.clear()
        fill_menu(
            self._menu,
            (DEFAULTS, partial(self._tuning.replace, Params(), DEFAULTS)),
            *((name.replace("&", "&&"), partial(self.load, path, name)) for name, path in named_sets().items()),
            None,
            (f"&Save as a set…\t{CONTROL_KEY}+S", self._ask_name),
            ("&Compare sets…", lambda: CompareDialog(self, self._tuning, self._complain).open()),
            ("&Open a file…", self._open_file),
            ("Save to a &file…", self._save_file),
        )

    def load(self, path: Path, name: str = "") -> None:
        with reporting(self._complain):
            self._tuning.replace(Params.load(path), name or path.name)

    def save(self, path: Path, name: str) -> None:
        with reporting(self._complain):
            self._tuning.save(path, name)

    def _ask_name(self) -> None:
        name = QLineEdit(maxLength=MAX_NAME)
        Form(self, "Save as a set", "Save", lambda: self._save_set(name.text().strip()), ("Name", name)).open()

    def _save_set(self, name: str) -> None:
        if not name:
            raise FuzbaiError("Give the set a name.")
        exists = name in named_sets() or set_path(name).exists()  # Windows and macOS ignore letter case
        if not exists or confirm(self, f"Replace the set {name}?", "Replace"):
            self.save(set_path(name), name)

    def _open_file(self) -> None:
        if path := file_to_open(self, "Open parameters", "Parameter files (*.toml)"):
            self.load(path)

    def _save_file(self) -> None:
        if path := file_to_save(self, "Save parameters", Path.home() / "table.toml", {".toml": "Parameter file"}):
            self.save(path, path.name)


class CompareDialog(QDialog):
    """The named sets side by side, wherever they differ."""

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
