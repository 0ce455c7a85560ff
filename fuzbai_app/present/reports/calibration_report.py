"""The report on a fit."""

from pathlib import Path

import numpy as np

from fuzbai_app import __version__
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.checking.behaviour import Behaviour, recorded_behaviour, twin_behaviour
from fuzbai_app.calibration.checking.scores import METHOD
from fuzbai_app.calibration.fitting.result import HEADER, Fit
from fuzbai_app.calibration.segments.noise import simulated_residuals
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.present.plots.calibration import LEGEND, BehaviourPlot, NoisePlot, PathPlot, SpeedPlot
from fuzbai_app.present.reports.document import Document
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.wording import clock_text, shortened

_COMPARED = 15  # segments of a kind, of which the middle one is pictured


def write_report(fit: Fit, path: Path, progress: Progress) -> None:
    document = Document("FuzbAI calibration report")
    document.title("Calibration")
    for warning in fit.warnings:
        document.text(warning, "Warning:")
    document.table(*fit.scores.table(fitted=True))
    document.aside(f"{METHOD} {fit.verdict}")
    _inputs(document, fit)
    _values(document, fit)
    with BulletTwin() as twin:
        _behaviour(document, twin, fit)
        document.heading("A typical segment of each kind, before and after")
        document.aside(f"{LEGEND} Each has about the median error of its kind.")
        for done, kind in enumerate(Kind):
            progress(done / len(Kind))
            if cases := [case for case in fit.dataset.cases if case.segment.kind is kind]:
                _segment(document, twin, fit, cases)
    document.heading("Camera noise, after")
    simulated, histograms = simulated_residuals(fit.params), []
    for key, recorded in fit.dataset.residuals.items():
        histograms.append(NoisePlot(key))
        histograms[-1].show_residuals(recorded, simulated[key])
    document.pictures(histograms, 200)
    document.save(path)


def _inputs(document: Document, fit: Fit) -> None:
    document.heading("Inputs")
    document.table(*fit.dataset.inputs())
    document.text(f"{fit.dataset.description} Fitted by FuzbAI {__version__} on {fit.date[:10]}.")
    for note in fit.notes:
        document.text(note)


def _values(document: Document, fit: Fit) -> None:
    document.heading("Values")
    rows, flags = fit.brief()
    document.table(HEADER, rows)
    for flag in flags:
        document.aside(flag)
    if tables := fit.by_log():
        document.heading("Each log's own estimate")
        document.aside("With the half-width of its 95% interval, and with the other values held as above.")
        for table in tables:
            document.table(*table)


def _behaviour(document: Document, twin: BulletTwin, fit: Fit) -> None:
    document.new_page()
    document.heading("Bounces and rolls, after")
    document.aside(f"{LEGEND} The twin's ball comes rolling, at the median angle and at the median speed.")
    recorded = recorded_behaviour(fit.dataset.cases)
    simulated = twin_behaviour(twin, fit.params, fit.dataset.table, recorded)
    plots = [BehaviourPlot(part, for_print=True) for part in Behaviour._fields]
    for plot in plots:
        plot.show_behaviour(recorded, simulated)
    document.pictures(plots, 230)


def _segment(document: Document, twin: BulletTwin, fit: Fit, cases: list[Case]) -> None:
    from fuzbai_app.calibration.fitting.estimate import settled_states  # the window shouldn't load Numba

    def compared(chosen: list[Case], params: Params) -> list[CaseComparison]:
        states = settled_states(chosen, params, fit.dataset.table)
        return [case.compare(twin, params, state) for case, state in zip(chosen, states, strict=True)]

    longer = sorted(cases, key=lambda case: -len(case.time))[: len(cases) // 2 + 1]
    some = longer[:: len(longer) // _COMPARED + 1]
    after = compared(some, fit.params)
    middle = int(np.argsort([pair.error for pair in after])[len(after) // 2])
    case, plots = some[middle], list[PathPlot | SpeedPlot]()
    where = f"{fit.dataset.sources[case.source].name}, {clock_text(case.segment.start)}"
    for pair, when in ((compared([case], fit.start)[0], "before"), (after[middle], "after")):
        plots += [PathPlot(True), SpeedPlot(True)]
        for plot in plots[-2:]:
            plot.show_pair(pair)
        plots[-2].write(below=f"{case.segment.kind.capitalize()} {when}: {pair.error * 1000:.1f} mm")
        plots[-1].write(below=shortened(where, 30))
    document.pictures(plots, 200)
