"""Logs out of the app, for the command line and the menu alike. Qt loads only for pictures."""

import json
from collections.abc import Sequence
from pathlib import Path

from fuzbai_app.analysis.match import Analysis, Range
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.errors import FuzbaiError
from fuzbai_app.files import replacing
from fuzbai_app.hosting.jobs import Progress
from fuzbai_app.recording.csv_export import export_csv
from fuzbai_app.recording.reader import load_log

REPORT_KINDS = {".html": "Web page", ".pdf": "PDF", ".png": "Picture", ".json": "JSON"}
REPORT_SUFFIXES = tuple(REPORT_KINDS)
EXPORT_SUFFIXES = (".csv", ".mp4")
SLOWEST, FASTEST = 0.1, 8.0


def analyse(paths: Sequence[Path], progress: Progress) -> list[Analysis]:
    analyses = []
    for path in paths:
        analyses.append(Analysis(load_log(path)))
        progress(len(analyses) / len(paths))
    return analyses


def write_report(analyses: Sequence[Analysis], path: Path, progress: Progress) -> None:
    if path.suffix.lower() == ".json":
        with replacing(path) as scratch:
            scratch.write_text(json.dumps([as_json(analysis) for analysis in analyses], indent=2), encoding="utf-8")
        return
    from fuzbai_app.ui.review.report import match_report

    match_report(analyses, progress).save(path)


def report_logs(paths: Sequence[Path], path: Path, progress: Progress) -> None:
    write_report(analyse(paths, lambda done: progress(done / 4)), path, lambda done: progress(0.25 + 0.75 * done))


def export_log(source: Path, path: Path, span: Range, speed: float, progress: Progress) -> None:
    log = load_log(source)
    start, end = max(span[0], log.start), min(span[1], log.end)
    if not start < end:
        raise FuzbaiError(f"There is nothing to export: the log runs from {log.start:g} to {log.end:g} s.")
    if not SLOWEST <= speed <= FASTEST:
        raise FuzbaiError(f"A video's speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}.")
    if path.suffix.lower() == ".csv":
        export_csv(log, path, start, end, progress)
    elif path.suffix.lower() == ".mp4":
        from fuzbai_app.ui.review.clip import write_clip

        write_clip(log, path, start, end, speed, progress)
    else:
        raise FuzbaiError(f"Cannot tell the format of {path}: its name must end in .csv or .mp4.")
