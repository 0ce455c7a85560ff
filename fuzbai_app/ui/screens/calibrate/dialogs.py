"""The dialogs that add a segment which the search missed, and choose the parameters to fit."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.dataset import case_by_hand
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.calibration.segments.track import MeasuredTrack, read_track
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.plots.base import Chart
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError, reporting
from fuzbai_app.ui.widgets.basic import chooser, label, row
from fuzbai_app.ui.widgets.dialogs import Dialog
from fuzbai_app.ui.widgets.tuning.dial import NumberField

_KINDS = {Kind.ROLL: "Free roll", Kind.BOUNCE: "Wall bounce", Kind.CONTACT: "Kick, block or trap"}
_AROUND = 3.0  # s shown to either side


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, paths: Sequence[Path], source: int, start: float) -> None:
        self._paths, self._track = paths, dict[int, MeasuredTrack]()
        self.case: Case | None = None
        self.log = chooser(((path.name, n) for n, path in enumerate(paths)), self._draw)
        self.log.setCurrentIndex(source)
        self.log.setMaximumWidth(260)
        self.kind = chooser((text, kind.value) for kind, text in _KINDS.items())
        self.start, self.end = NumberField(0, 1e6, 2, "s"), NumberField(0, 1e6, 2, "s")
        self._map, self._trace, self._fault = Chart(), Chart(), label(style="warning", wrap=True)
        self._map.setMinimumHeight(250)
        self._region = pg.LinearRegionItem()
        fields = row(self.log, self.kind, label("From"), self.start, label("to"), self.end, None)
        super().__init__(parent, "Add a segment", "Add", fields, self._map, self._trace, self._fault)
        self._trace.write(below="The ball's x (white) and y (yellow) in mm. Drag the band, or type its times.")
        self._region.sigRegionChangeFinished.connect(lambda: self._select(*self._region.getRegion()))
        for field in (self.start, self.end):
            field.setSingleStep(0.05)
            field.valueChanged.connect(lambda _: self._draw())
        self._select(start, start + 0.5)
        self.resize(800, 600)

    def _select(self, start: float, end: float) -> None:
        self.start.setValue(start)
        self.end.setValue(end)

    def _read(self) -> MeasuredTrack:
        if (source := self.log.currentData()) not in self._track:
            self._track = {source: read_track(load_log(self._paths[source]))}
        return self._track[source]

    def _draw(self) -> None:
        start, end = self.start.value(), self.end.value()
        try:
            track = self._read()
        except FuzbaiError as error:
            self._fault.setText(str(error))
            return
        around = track.ball.between(start - _AROUND, start + 2 * _AROUND)
        part = track.ball.between(start, min(end, start + 10))
        for chart in (self._map, self._trace):
            chart.item.clear()
        self._map.draw_field(track.log.table)
        self._map.item.addItem(pg.ScatterPlotItem(pos=part.place * 1000, size=4, pen=None, brush=colours.TEXT))
        for values, colour in zip(np.transpose(around.place) * 1000, (colours.TEXT, colours.ACCENT), strict=True):
            self._trace.curve(around.time, values, colour)
        with QSignalBlocker(self._region):
            self._region.setRegion((start, end))
        self._trace.item.addItem(self._region)

    def accept(self) -> None:
        with reporting(self._fault.setText):
            kind = Kind(self.kind.currentData())
            self.case = case_by_hand(self._read(), self.log.currentData(), kind, self.start.value(), self.end.value())
            super().accept()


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
        advice = "A parameter keeps its slider's value if it isn't ticked, or if the logs can't determine it."
        super().__init__(parent, "Parameters to fit", "Fit", tree, label(advice, "muted", wrap=True))
        self.resize(380, 520)

    @property
    def free(self) -> list[str]:
        return [key for key, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]
