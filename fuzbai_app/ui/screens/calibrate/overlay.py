"""One segment, recorded and simulated, on the table and in plots."""

from itertools import chain

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.noise import NOISE_KEYS, simulated_residuals
from fuzbai_app.calibration.result import HEADER, Fit
from fuzbai_app.calibration.twin import Twin
from fuzbai_app.controllers.calibration import CalibrationSession
from fuzbai_app.controllers.scene import Ghost, Ribbon, Scene
from fuzbai_app.drawing.plots import calibration as plots
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.table.frames import Frame
from fuzbai_app.table.rod import ROD_LABELS
from fuzbai_app.ui.viewport.chooser import view_chooser
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import column, framed, label, row, split
from fuzbai_app.ui.widgets.grid import Grid


class Overlay(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self._twin = TableView(), Twin()
        self.case: Case | None = None
        self.caption, self.verdict = label(), label("Press Fit to get values and their intervals.", wrap=True)
        self.caption.setMinimumWidth(1)
        self.pair_plots = [kind() for kind in plots.PAIR_PLOTS]
        self.noise_plots = [plots.NoisePlot(key) for key in NOISE_KEYS]
        self.values, self.tabs = Grid("Fitted values"), QTabWidget()
        self.values.setHeaderLabels(list(HEADER[:4]))
        self.tabs.addTab(framed(row(*self.pair_plots, spacing=0)), "Segment")
        self.tabs.addTab(framed(row(*self.noise_plots, spacing=0)), "Noise")
        self.tabs.addTab(framed(column(self.verdict, self.values, margin=4)), "Fit")
        top = framed(column(row(self.caption, None, view_chooser(self.view), margin=4), self.view, spacing=0))
        self.setLayout(column(split(Qt.Orientation.Vertical, (top, 380), (self.tabs, 260))))

    def release(self) -> None:
        self._twin.close()

    def show_case(self, session: CalibrationSession, case: Case | None) -> None:
        anew, self.case = case is not self.case, case
        if case is None:
            return
        self.pair = pair = case.compare(self._twin, session.params, session.states.get(case, case.guess))
        source, segment, frame = session.dataset.sources[case.source], case.segment, Frame.empty()
        what = segment.kind.capitalize() + (f", {ROD_LABELS[segment.rod]}" if segment.rod >= 0 else "")
        self.caption.setText(f"{what}: {pair.error * 1000:.1f} mm off. White is recorded, yellow the twin.")
        self.caption.setToolTip(f"Log {case.source + 1}, at {clock_text(segment.start)}")
        for plot in self.pair_plots:
            plot.show_pair(pair, anew)
        if pair.recorded.shape[1] == 1:
            self.view.show_scene(Scene(frame, source.table, [segment.rod]))
            return
        frame.rod_position[:], frame.ball_position[:] = np.nan, pair.recorded[-1]
        if segment.rod >= 0:
            frame.rod_position[segment.rod], frame.rod_angle[segment.rod] = case.guess[-2:]
        lift = np.array([0, 0, 0.012])  # clear of the ramps
        ribbons = [
            Ribbon(pair.recorded + lift, plots.RECORDED, 0.012),
            Ribbon(pair.simulated + lift, plots.TWIN, 0.005),
        ]
        self.view.show_scene(Scene(frame, source.table, (), ribbons, [Ghost(pair.simulated[-1], plots.TWIN)]))

    def show_noise(self, session: CalibrationSession) -> None:
        if self.tabs.currentIndex() == 1:
            simulated, recorded = simulated_residuals(session.params, 300), session.dataset.residuals
            for plot in self.noise_plots:
                plot.show_residuals(recorded[plot.key][:20_000], simulated[plot.key])

    def show_fit(self, fit: Fit) -> None:
        self.verdict.setText(fit.verdict)
        # What was determined comes first, and the rest under the reason why they were left.
        groups: dict[str, list[tuple[str, ...]]] = {"": []}
        for key, was, now, span, unit, flag in fit.rows():
            groups.setdefault(flag, [(flag,)]).append((f"    {key}" if flag else key, was, f"{now} {unit}", span))
        self.values.fill(HEADER[:4], chain.from_iterable(groups.values()))
        self.tabs.setCurrentIndex(2)
