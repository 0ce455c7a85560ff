"""The report on a fit."""

from collections.abc import Mapping, Sequence

import numpy as np

from fuzbai_app import __version__
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.checking.behaviour import Behaviour
from fuzbai_app.calibration.checking.scores import METHOD
from fuzbai_app.calibration.fitting.result import HEADER, Fit
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.plots.calibration import (
    LEGEND,
    BehaviourPlot,
    KickPlot,
    NoisePlot,
    PathPlot,
    SpeedPlot,
)
from fuzbai_app.present.reports.document import Document
from fuzbai_app.runtime.wording import clock_text, shortened

_LISTED = 8  # kicks
Example = tuple[Case, CaseComparison, CaseComparison]  # a segment, before the fit and after it


def calibration_report(
    fit: Fit, behaviours: tuple[Behaviour, Behaviour], examples: Sequence[Example], noise: Mapping[str, Floats]
) -> Document:
    """`behaviours` are the recorded one and the twin's, and `noise` is the twin's cameras'."""
    document = Document("FuzbAI calibration report")
    document.title("Calibration")
    document.text("", fit.verdicts.summary)
    document.text("")
    document.table(*fit.verdicts.table)
    for step in fit.verdicts.next_steps:
        document.text(step)
    for warning in fit.warnings:
        document.text(warning, "Warning:")
    document.heading("Errors")
    for table in fit.scores.tables(fitted=True):
        document.table(*table)
        document.text("")
    document.aside(f"{METHOD} {fit.how_tested}")
    _kicks(document, fit)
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


def _kicks(document: Document, fit: Fit) -> None:
    """A page can't open a log, so it says where to find the kicks that are furthest off."""
    score = fit.scores.of(Kind.KICK)
    if not (kicks := score.feet):
        return
    document.heading("Kicks, recorded against predicted")
    document.aside("On the line, the twin is right. Yellow is the fit, held out, and grey is before it.")
    worst = np.argsort(-kicks.shares_missed)[:_LISTED].tolist()
    plots = [KickPlot(part, for_print=True) for part in KickPlot.PARTS]
    for plot in plots:
        plot.show_kicks(kicks, score.feet_before)
        plot.number(worst)
    document.pictures(plots, 320)
    rows = []
    for number, index in enumerate(worst, 1):
        source, time = kicks.moments[index]
        speeds = (f"{speed[index]:.1f} m/s" for speed in kicks.speeds)
        headings = (f"{np.degrees(heading[index]):z.0f}°" for heading in kicks.headings)
        rows.append((number, fit.dataset.sources[source].name, f"{time:.2f} s", *speeds, *headings))
    document.table(("Furthest off", "Log", "At", "Speed", "Predicted", "Heading", "Predicted"), rows)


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
