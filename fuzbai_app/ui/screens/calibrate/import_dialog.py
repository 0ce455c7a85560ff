"""Importing a CSV track, with a preview on the field."""

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from fuzbai_app.importing.account import without_flags
from fuzbai_app.importing.csv.columns import DURATIONS, LENGTHS, ROLES, SKIP
from fuzbai_app.importing.csv.options import MIN_CONFIDENCE, CsvOptions, read_origin, read_size
from fuzbai_app.importing.csv.reading import suggested_roles
from fuzbai_app.importing.csv.sheet import Sheet
from fuzbai_app.importing.csv.trace import import_trace
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.plots.base import Chart
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.widgets.basic import (
    Stretched,
    choose,
    chooser,
    column,
    form,
    framed,
    label,
    row,
    scrolling,
    show_text,
    timer,
)
from fuzbai_app.ui.widgets.dialogs import Dialog
from fuzbai_app.ui.widgets.table_chooser import TableChooser
from fuzbai_app.ui.widgets.tuning.dial import NumberField

_PREVIEW_ROWS = 10_000
_ANGLES = (("Radians", "rad"), ("Degrees", "deg"), ("Turns", "turns"), ("64 a turn", "64"))


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, sheet: Sheet, more: int = 0) -> None:
        self._path, self.options = sheet.path, CsvOptions()
        auto = ("Automatic", None)
        self.units = chooser([auto, *((unit, unit) for unit in LENGTHS)])
        self.time_unit = chooser([auto, *((unit, unit) for unit in DURATIONS)])
        self.angles = chooser([auto, *_ANGLES])
        self.dates = chooser([auto, ("Day first", "dmy"), ("Month first", "mdy")])
        self.fps = NumberField(0, 10_000, 2)
        self.fps.setSpecialValueText("From the time column")
        self.table, self.field = TableChooser(), QLineEdit(placeholderText="As in 1170x631")
        self.table.setMinimumContentsLength(20)
        self.field.setToolTip("For a table whose rods you don't know. Its track gets no possession, shots or goals.")
        self.field.textChanged.connect(lambda text: self.table.setEnabled(not text.strip()))
        self.extent = QLineEdit(placeholderText="As in 742x395")
        self.origin, self.confidence = QLineEdit(placeholderText="0, 0"), NumberField(0, 1, 2)
        self.confidence.setValue(MIN_CONFIDENCE)
        self.turns = [QCheckBox(text) for text in ("Swap x and y", "Flip x", "Flip y")]
        fields = form(
            ("Table", self.table),
            ("Or field in mm", self.field),
            ("Positions in", self.units),
            ("Or field in pixels", self.extent),
            ("Field's corner at", self.origin),
            ("Frames a second", self.fps),
            ("Times in", self.time_unit),
            ("Dates", self.dates),
            ("Rod angles in", self.angles),
            ("Minimum confidence", self.confidence),
        )
        fields.setVerticalSpacing(3)
        fields.addRow(row(*self.turns))
        self.chart, self.account = Chart(), label(wrap=True)
        self.warnings = label(style="warning", wrap=True)
        said = scrolling(framed(column(self.warnings, self.account, None, spacing=2)))
        said.setFixedHeight(120)
        middle = row(fields, Stretched(self.chart), spacing=12)
        verb = f"Import all {more + 1} this way" if more else "Import"
        super().__init__(parent, f"Import {sheet.path.name}", verb, self._sample(sheet), middle, said)
        self._timer = timer(self, 200, self.preview, once=True)
        for signal in (
            *(box.currentIndexChanged for box in self.findChildren(QComboBox)),
            *(box.toggled for box in self.turns),
            self.table.changed,
            self.extent.textChanged,
            self.origin.textChanged,
            self.field.textChanged,
            self.confidence.valueChanged,
            self.fps.valueChanged,
        ):
            signal.connect(lambda *_: self._timer.start())
        self.resize(900, 640)
        self.preview()

    def _sample(self, sheet: Sheet) -> QTableWidget:
        """The first rows, under a choice of what each column holds."""
        header, table = sheet.header, QTableWidget(4, sheet.width)
        titles = [header[n] if n < len(header) else f"Column {n + 1}" for n in range(sheet.width)]
        table.setHorizontalHeaderLabels(titles)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(24)
        table.setFixedHeight(142)
        self.roles = [chooser((("Skip" if role == SKIP else role), role) for role in ROLES) for _ in range(sheet.width)]
        suggested = suggested_roles(sheet) or ["x", "y"]
        for n, box in enumerate(self.roles):
            choose(box, suggested[n] if n < len(suggested) else SKIP)
            table.setCellWidget(0, n, box)
            for line, cells in enumerate(sheet.sample[:3], 1):
                table.setItem(line, n, QTableWidgetItem(cells[n] if n < len(cells) else ""))
        return table

    def preview(self) -> bool:
        self._timer.stop()
        self.chart.item.clear()
        swap, flip_x, flip_y = (box.isChecked() for box in self.turns)
        try:
            self.options = CsvOptions(
                tuple(box.currentData() for box in self.roles),
                self.fps.value() or None,
                read_size(self.extent.text(), "field in pixels"),
                read_size(self.field.text(), "field"),
                self.units.currentData(),
                self.time_unit.currentData(),
                self.angles.currentData(),
                self.dates.currentData(),
                swap,
                flip_x,
                flip_y,
                read_origin(self.origin.text()),
                self.confidence.value(),
                self.table.table if self.table.isEnabled() else None,
            )
            imported = import_trace(self._path, self.options, most=_PREVIEW_ROWS)
        except FuzbaiError as error:
            self.chart.draw_field(self.table.table)
            self._say([], [str(error).removeprefix(f"{self._path}: ")], sound=False)
            return False
        self.chart.draw_field(imported.log.table)
        x, y = imported.log.frames.ball_position[:, :2].T * 1000
        self.chart.curve(x, y, colours.TEXT)
        cautions = imported.account.cautions
        self._say(cautions, [line for line in imported.account.lines if line not in cautions], sound=True)
        return True

    def _say(self, cautions: list[str], lines: list[str], sound: bool) -> None:
        show_text(self.warnings, without_flags("\n".join(cautions)))
        self.account.setText(without_flags("\n".join(lines)))
        self.account.setStyleSheet("" if sound else f"color: {colours.ACCENT}")
        self.ok.setEnabled(sound)

    def accept(self) -> None:
        if self.preview():
            super().accept()
