"""Importing, and the Calibrate screen's response."""

import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import open_main_window, run_events, scratch_home, show, timed

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.trace import import_to
from fuzbai_app.recording.csv_export import export_csv
from fuzbai_app.recording.library import sample_log
from fuzbai_app.recording.log import Frames
from fuzbai_app.recording.reader import load_log


def main(home):
    from PySide6.QtWidgets import QApplication

    log = load_log(sample_log(home))
    columns = (np.resize(column, (360_000, column.shape[1])) for column in list(vars(log.frames).values())[1:])
    export_csv(replace(log, frames=Frames(np.arange(360_000) / 100, *columns)), home / "a.csv", 0, 3600, lambda _: None)
    seconds = timed(lambda: import_to(home / "a.csv", CsvOptions(), home / "a.h5", lambda _: None))
    show("Importing an hour of the lab's CSV", seconds, "s", "under 10")

    window = open_main_window(Launch())
    screen = window.calibrate()
    screen.open([log.path])
    run_events(60, lambda: screen.session.errors and not screen.session.waiting)
    slider, swaps = screen.panel.dials["floor.drag"].slider, []
    screen.view.frameSwapped.connect(lambda: swaps.append(time.perf_counter()))
    for kind in ("roll", "bounce"):
        screen.segments.setCurrentItem(
            next(row for case, row in screen.segments.rows.items() if case.segment.kind == kind)
        )
        waits = []
        for notch in range(100, 200, 4):
            run_events(0.1)
            began, swaps[:] = time.perf_counter(), []
            slider.setValue(notch)
            while not swaps:
                QApplication.processEvents()
            waits.append(swaps[0] - began)
        show(f"From a slider to the drawn {kind}, median", statistics.median(waits) * 1000, "ms", "under 50")
    turns = [time.perf_counter()]
    screen.fit(screen.free)
    run_events(120, lambda: turns.append(time.perf_counter()) or screen.fitted)
    show("The longest that the window waited during a fit", np.diff(turns).max() * 1000, "ms")
    window.shut_down()


if __name__ == "__main__":
    with scratch_home() as folder:
        main(Path(folder))
