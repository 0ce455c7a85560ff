"""The report on a fit."""

from collections.abc import Mapping, Sequence

from fuzbai_app import __version__
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.checking.behaviour import Behaviour
from fuzbai_app.calibration.checking.scores import METHOD
from fuzbai_app.calibration.fitting.result import HEADER, Fit
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.plots.calibration import LEGEND, BehaviourPlot, NoisePlot, PathPlot, SpeedPlot
from fuzbai_app.present.reports.document import Document
from fuzbai_app.runtime.wording import clock_text, shortened

Example = tuple[Case, CaseComparison, CaseComparison]  # a segment, before the fit and after it


def calibration_report(
    fit: Fit, behaviours: tuple[Behaviour, Behaviour], examples: Sequence[Example], noise: Mapping[str, Floats]
) -> Document:
    """`behaviours` are the recorded one and the twin's, and `noise` is the twin's cameras'."""
    document = Document("FuzbAI calibration report")
    document.title("Calibration")
    for warning in fit.warnings:
        document.text(warning, "Warning:")
    document.table(*fit.scores.table(fitted=True))
    document.aside(f"{METHOD} {fit.verdict}")
    _inputs(document, fit)
    _values(document, fit)
    _behaviour(document, *behaviours)
    document.heading("A typical segment of each kind, before and after")
    document.aside(f"{LEGEND} Each has about the median error of its kind.")
    for example in examples:
        _segment(document, fit, *example)
    document.heading("Camera noise, after")
    histograms = []
    for key, recorded in fit.dataset.residuals.items():
        histograms.append(NoisePlot(key))
        histograms[-1].show_residuals(recorded, noise[key])
    document.pictures(histograms, 200)
    return document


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


def _behaviour(document: Document, recorded: Behaviour, simulated: Behaviour) -> None:
    document.new_page()
    document.heading("Bounces and rolls, after")
    document.aside(f"{LEGEND} The twin's ball comes rolling, at the median angle and at the median speed.")
    plots = [BehaviourPlot(part, for_print=True) for part in Behaviour._fields]
    for plot in plots:
        plot.show_behaviour(recorded, simulated)
    document.pictures(plots, 230)


def _segment(document: Document, fit: Fit, case: Case, before: CaseComparison, after: CaseComparison) -> None:
    plots = list[PathPlot | SpeedPlot]()
    where = f"{fit.dataset.sources[case.source].name}, {clock_text(case.segment.start)}"
    for pair, when in ((before, "before"), (after, "after")):
        plots += [PathPlot(True), SpeedPlot(True)]
        for plot in plots[-2:]:
            plot.show_pair(pair)
        plots[-2].write(below=f"{case.segment.kind.capitalize()} {when}: {pair.error * 1000:.1f} mm")
        plots[-1].write(below=shortened(where, 30))
    document.pictures(plots, 200)
