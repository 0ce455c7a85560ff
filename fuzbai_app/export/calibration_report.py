"""The report on a fit."""

from pathlib import Path

from fuzbai_app import __version__
from fuzbai_app.analysis.summary import table_in_words
from fuzbai_app.calibration.estimate import settle
from fuzbai_app.calibration.noise import simulated_residuals
from fuzbai_app.calibration.result import HEADER, Fit
from fuzbai_app.calibration.segments import Kind
from fuzbai_app.calibration.twin import Twin
from fuzbai_app.drawing.plots.calibration import LEGEND, NoisePlot, PathPlot, SpeedPlot
from fuzbai_app.export.document import Document
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.wording import clock_text


def write_report(fit: Fit, path: Path, progress: Progress) -> None:
    document, dataset = Document("FuzbAI calibration report"), fit.dataset
    document.title("Calibration")
    document.text(fit.verdict)
    document.heading("Inputs")
    document.table(
        ("Log", "Source", "Length", "Table"),
        ((s.name, s.origin, clock_text(s.seconds), table_in_words(s.table)) for s in dataset.sources),
    )
    document.text(f"{dataset.description} Fitted by FuzbAI {__version__}.")
    document.heading("Values")
    rows, flags = fit.brief()
    document.table(HEADER, rows)
    for flag in flags:
        document.text(flag)
    document.heading("The longest segment of each kind, before and after")
    document.text(f"{LEGEND} The starting state is estimated anew for each set of parameters.")
    with Twin() as twin:
        for done, kind in enumerate(Kind):
            progress(done / len(Kind))
            if case := max(
                (c for c in dataset.cases if c.segment.kind is kind), key=lambda c: len(c.time), default=None
            ):
                plots = []
                for params, when in ((fit.start, "before"), (fit.params, "after")):
                    pair = case.compare(twin, params, settle(case, twin, params, case.guess, 3)[0])
                    plots += [PathPlot(True), SpeedPlot(True)]
                    for plot in plots[-2:]:
                        plot.show_pair(pair)  # type: ignore[attr-defined]
                    plots[-2].write(below=f"{kind.capitalize()} {when}: {pair.error * 1000:.1f} mm")
                    plots[-1].write(below=when.capitalize())
                document.pictures(plots, 200)
    document.heading("Camera noise, after")
    simulated, histograms = simulated_residuals(fit.params), []
    for key, recorded in dataset.residuals.items():
        histograms.append(NoisePlot(key))
        histograms[-1].show_residuals(recorded, simulated[key])
    document.pictures(histograms, 200)
    document.save(path)
