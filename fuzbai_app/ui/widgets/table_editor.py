"""Making a table of one's own from tape-measure numbers."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QSizePolicy, QSpinBox, QWidget

from fuzbai_app.controllers.tables import own_table_file
from fuzbai_app.core.config.table_file import named_tables, save_table
from fuzbai_app.core.table.checks import LIMITS, MAX_FIGURES, MAX_NAME, PLAYABLE_BALL, ROD_LIMITS
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import RodLayout
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.runtime.errors import FuzbaiError, reporting
from fuzbai_app.ui.widgets.basic import Stretched, column, form, label, row
from fuzbai_app.ui.widgets.dialogs import Dialog
from fuzbai_app.ui.widgets.notices import confirm

Measure = tuple[Role | None, str]  # a rod's key in the table file, or the table's own
_RIM = 0.035  # as `paint_table` draws it
_HEAD = 7  # pixels
# By the key in the table file: the field's title, and how to measure it.
_FIELD = {
    "length": ("Length", "Measure on the floor, from one end wall to the other."),
    "width": ("Width", "Measure from one side wall to the other, on the inside."),
    "goal_width": ("Goal width", "Measure between the posts."),
    "ball_diameter": ("Ball diameter", "Hold the ball between two books, and measure the gap."),
}
_ROD = {
    "x": ("From goal", "Measure from the end wall of this team's own goal to the middle of the rod."),
    "figures": ("Figures", "Count the figures on the rod."),
    "spacing": ("Spacing", "Measure from the middle of one figure to the middle of the next."),
    "travel": ("Travel", "Push the rod to one end stop, pull it to the other, and measure how far it moved."),
}
# A refusal names the file's keys, and here the fields stand for them.
_KEY_WORDS = {
    "Set ramps = false": "Untick the ramps",
    "goal_width": "goal width",
    "ball_diameter": "ball diameter",
    ".x": "'s distance from goal",
    ".spacing": "'s spacing",
}


def _distance(table: Table, role: Role | None, key: str) -> QLineF | None:
    """In metres. Red's rods are drawn against their first end stop."""
    middle, centre = table.middle, table.length / 2
    if role is None:
        post, radius = table.goal_width / 2, table.ball_radius
        return {
            "length": QLineF(0, middle, table.length, middle),
            "width": QLineF(centre, 0, centre, table.width),
            "goal_width": QLineF(0, middle - post, 0, middle + post),
            "ball_diameter": QLineF(centre - radius, middle, centre + radius, middle),
        }.get(key)
    rod = table.own_rods[role - 1]
    beside, last = rod.x + 0.03, rod.figure_y(0.0, rod.figures - 1)
    return {
        "x": QLineF(0, middle, rod.x, middle),
        "figures": QLineF(beside, rod.first, beside, last),
        "spacing": QLineF(beside, rod.first, beside, rod.first + rod.spacing),
        "travel": QLineF(beside, last, beside, last + rod.travel),
    }[key]


class TableSketch(QWidget):
    """A table from above, with an arrow along the distance that is being asked for."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.faded = table, False
        self.measure: Measure = (None, "")
        self.setMinimumSize(520, 330)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        table, (role, key) = self.table, self.measure
        positions = np.full(ROD_COUNT, 0.5)
        if role is not None:
            positions[table.own_rods[role - 1].index] = 0.0
        ball = np.array([table.length / 2, table.middle, table.ball_radius])
        frame = Frame(0.0, ball, np.zeros(3), positions, np.zeros(ROD_COUNT))
        with QPainter(self) as painter:
            painter.setOpacity(0.35 if self.faded else 1.0)
            paint_table(painter, QRectF(self.rect()), frame, table)
            if (distance := _distance(table, role, key)) is not None and distance.length() > 0:
                self._paint_arrow(painter, self._pixel(distance.p1()), self._pixel(distance.p2()))

    def _pixel(self, point: QPointF) -> QPointF:
        table = self.table
        scale = min(self.width() / (table.length + 2 * _RIM), self.height() / (table.width + 2 * _RIM))
        return QRectF(self.rect()).center() + (point - QPointF(table.length / 2, table.middle)) * scale

    def _paint_arrow(self, painter: QPainter, start: QPointF, end: QPointF) -> None:
        lines = [QLineF(start, end)]
        for tip, tail in ((start, end), (end, start)):
            for turn in (-30, 30):
                lines.append(QLineF.fromPolar(_HEAD, QLineF(tip, tail).angle() + turn).translated(tip))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in ((colours.BACKGROUND, 5), (colours.ACCENT, 2.5)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(lines)


def _in_plain_words(refusal: str) -> str:
    words = re.sub("|".join(map(re.escape, _KEY_WORDS)), lambda key: _KEY_WORDS[key[0]], refusal)
    return words[0].upper() + words[1:]


class TableEditor(Dialog):
    saved = Signal(str)  # its name for `--table`

    def __init__(self, parent: QWidget, start: Table, own_name: str | None = None) -> None:
        """With `own_name`, `start` is that table of the user's, and saving replaces it without asking."""
        self._start, self._own_name = start if start.has_rods else FUZBAI, own_name
        self.name = QLineEdit(start.name if own_name else "My table", maxLength=MAX_NAME)
        self.ramps = QCheckBox("Ramps in the corners and along the sides")
        self.ramps.setChecked(self._start.ramps)
        self.boxes: dict[Measure, QSpinBox] = {}
        self.sketch = TableSketch(self._start)
        self.advice, self.fault = label(wrap=True), label(style="warning", wrap=True)
        self.command = label(style="muted")
        for words in (self.advice, self.fault):
            words.setAlignment(Qt.AlignmentFlag.AlignTop)
            words.setFixedHeight(40)
        rods = label("One team's rods. The other's are the same, turned round.", "heading")
        numbers = column(self._field_form(), rods, self._rod_grid(), None, self.command, spacing=10)
        body = row(numbers, Stretched(column(self.sketch, self.advice, self.fault)), spacing=18)
        super().__init__(parent, "Your own table", "Save", body)
        for box in self.boxes.values():
            box.installEventFilter(self)
            box.valueChanged.connect(self._redraw)
        self.name.textChanged.connect(self._redraw)
        self.ramps.toggled.connect(self._redraw)
        self.advice.setText("Click a number to see what to measure.")
        self.name.setFocus()
        self.name.selectAll()
        self._redraw()

    def _field_form(self) -> QFormLayout:
        limits, rows = LIMITS | {"ball_diameter": PLAYABLE_BALL}, []
        for key, (title, _) in _FIELD.items():
            rows.append((title, self._add_box((None, key), getattr(self._start, key), limits[key], title)))
        return form(("Name", self.name), *rows, ("", self.ramps))

    def _rod_grid(self) -> QGridLayout:
        grid = QGridLayout()
        for place, (title, _) in enumerate(_ROD.values(), 1):
            grid.addWidget(label(title, "muted"), 0, place)
        limits = ROD_LIMITS | {"figures": (1, MAX_FIGURES)}
        for role, rod in zip(Role, self._start.layout, strict=True):
            grid.addWidget(label(role.label.title()), role, 0)
            for place, (key, (title, _)) in enumerate(_ROD.items(), 1):
                box = self._add_box((role, key), getattr(rod, key), limits[key], f"{role.label}: {title}")
                grid.addWidget(box, role, place)
        return grid

    def _add_box(self, measure: Measure, value: float, limits: tuple[float, float], title: str) -> QSpinBox:
        scale, suffix = (1, "") if measure[1] == "figures" else (1000, " mm")
        box = self.boxes[measure] = QSpinBox(suffix=suffix)
        box.setAccessibleName(title)
        box.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        box.setRange(round(limits[0] * scale), round(limits[1] * scale))
        box.setValue(round(value * scale))
        return box

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            role, key = self.sketch.measure = next(measure for measure, box in self.boxes.items() if box is watched)
            self.advice.setText((_FIELD if role is None else _ROD)[key][1])
            self.sketch.update()
        return False

    def _values(self, role: Role | None) -> dict[str, Any]:
        typed = {key: box.value() for (owner, key), box in self.boxes.items() if owner is role}
        return {key: value if key == "figures" else value / 1000 for key, value in typed.items()}

    def _table(self) -> Table:
        """What isn't asked for stays as on the table that this one began as."""
        layout = tuple(RodLayout(**self._values(role)) for role in Role)
        name, note = self.name.text().strip(), self._start.note if self._own_name else ""
        return replace(
            self._start, name=name, note=note, ramps=self.ramps.isChecked(), layout=layout, **self._values(None)
        )

    def _redraw(self) -> None:
        for role in Role:
            self.boxes[role, "spacing"].setEnabled(self.boxes[role, "figures"].value() > 1)
        fault = ""
        try:
            self.command.setText(f"In commands: --table {self._file().stem}")
            self.sketch.table = self._table()
        except FuzbaiError as error:
            fault = _in_plain_words(str(error))
        self.fault.setText(fault)
        self.ok.setEnabled(not fault)
        self.sketch.faded = bool(fault)
        self.sketch.update()

    def _file(self) -> Path:
        if self._own_name and self.name.text().strip() == self._start.name:
            return named_tables().get(self._own_name) or own_table_file(self._own_name)
        return own_table_file(self.name.text())

    def accept(self) -> None:
        with reporting(self.fault.setText):
            table, path = self._table(), self._file()
            name = path.stem.lower()
            taken = name != self._own_name and name in named_tables()
            if not taken or confirm(self, f"You already have a table called {name}. Replace it?", "Replace"):
                save_table(table, path)
                self.saved.emit(name)
                super().accept()
