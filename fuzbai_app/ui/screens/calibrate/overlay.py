"""One segment, recorded and simulated, on the table and in plots."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.checking.behaviour import Behaviour, recorded_behaviour, twin_behaviour
from fuzbai_app.calibration.checking.scores import Score
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.calibration.segments.noise import NOISE_KEYS, simulated_residuals
from fuzbai_app.controllers.calibration import CalibrationSession
from fuzbai_app.core.physics.runs import ANGLE, POSITION
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import ROD_LABELS
from fuzbai_app.present.plots import calibration as plots
from fuzbai_app.present.scene import Ghost, Ribbon, Scene
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.ui.screens.calibrate.findings import DataPage, FitPage
from fuzbai_app.ui.viewport.widget import TableView, view_chooser
from fuzbai_app.ui.widgets.basic import button, column, framed, label, row, split, tabbed

_KICK_HELP = "On the line, the twin is right. Grey dots are with the defaults. Click a yellow dot to see its kick."


class Overlay(QWidget):
    def __init__(self, replay: Callable[[], None]) -> None:
        super().__init__()
        self.view, self._twin = TableView(), BulletTwin()
        self.case: Case | None = None
        self.caption = label(shrinks=True)
        self.pair_plots = [kind() for kind in plots.PAIR_PLOTS]
        self.noise_plots = [plots.NoisePlot(key) for key in NOISE_KEYS]
        self.behaviour_plots = [plots.BehaviourPlot(part) for part in Behaviour._fields]
        self._behaviour = framed(row(*self.behaviour_plots, spacing=0))
        self._noise = framed(row(*self.noise_plots, spacing=0))
        self.kick_plots = [plots.KickPlot(part) for part in plots.KickPlot.PARTS]
        self._kick_help = label(style="muted", wrap=True)
        self.kicks = framed(column(row(*self.kick_plots, spacing=0), row(self._kick_help, margin=4), spacing=0))
        self.replay = button("Open in Review", replay, "Replay this moment of the recording")
        self.data, self.fit = DataPage(), FitPage()
        charts = {"Segment": framed(row(*self.pair_plots, spacing=0)), "Bounces and rolls": self._behaviour}
        self.tabs = tabbed({**charts, "Kicks": self.kicks, "Noise": self._noise, "Logs": self.data, "Fit": self.fit})
        top = framed(
            column(row(self.caption, None, self.replay, view_chooser(self.view), margin=4), self.view, spacing=0)
        )
        self._split = split(Qt.Orientation.Vertical, (top, 380), (self.tabs, 260))
        self.setLayout(column(self._split))

    def release(self) -> None:
        self._twin.close()

    def show_case(self, session: CalibrationSession, case: Case | None) -> None:
        anew, self.case = case is not self.case, case
        if case is None:
            return
        self.pair = pair = case.compare(self._twin, session.params, session.states.get(case, case.guess))
        source, segment, frame = session.dataset.sources[case.source], case.segment, Frame.empty()
        what = segment.kind.capitalize() + (f", {ROD_LABELS[segment.rod]}" if segment.rod >= 0 else "")
        self.caption.setText(f"{what}: {pair.error * 1000:.1f} mm error. The twin is yellow.")
        self.caption.setToolTip(f"Log {case.source + 1}, at {clock_text(segment.start)}")
        for plot in self.pair_plots:
            plot.show_pair(pair, anew)
        if pair.recorded.shape[1] == 1:
            self.view.show_scene(Scene(frame, source.table, [segment.rod]))
            return
        frame.rod_position[:], frame.ball_position[:] = np.nan, pair.recorded[-1]
        if segment.rod >= 0:
            frame.rod_position[segment.rod], frame.rod_angle[segment.rod] = case.guess[[POSITION, ANGLE]]
        lift = np.array([0, 0, 0.012])  # clear of the ramps
        ribbons = [
            Ribbon(pair.recorded + lift, plots.RECORDED, 0.012),
            Ribbon(pair.simulated + lift, plots.TWIN, 0.005),
        ]
        self.view.show_scene(Scene(frame, source.table, (), ribbons, [Ghost(pair.simulated[-1], plots.TWIN)]))

    def show_page(self, session: CalibrationSession) -> None:
        """Only the page in view is worked out."""
        page = self.tabs.currentWidget()
        if page is self._noise:
            simulated, recorded = simulated_residuals(session.params, 300), session.dataset.residuals
            for plot in self.noise_plots:
                plot.show_residuals(recorded[plot.key][:20_000], simulated[plot.key])
        elif page is self._behaviour:
            seen = recorded_behaviour(session.included.cases)
            twin = twin_behaviour(self._twin, session.params, session.dataset.table, seen)
            for chart in self.behaviour_plots:
                chart.show_behaviour(seen, twin)
        elif page is self.data:
            self.data.show_logs(session.dataset, session.warnings)

    def show_kicks(self, score: Score) -> None:
        for plot in self.kick_plots:
            plot.show_kicks(score.feet, score.feet_defaults)
        self._kick_help.setText(_KICK_HELP if score.feet else "There are no kicks to show.")

    def show_fit(self, fit: Fit) -> None:
        self.fit.show_fit(fit)
        self.tabs.setCurrentWidget(self.fit)
        self._split.setSizes([2000, 4400])
