"""Logs and the Review screen. Needs a screen."""

import os
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from measure import open_main_window, run_events, scratch_home, show, timed

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.match.batch import play_game
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.referee.rules import Rules
from fuzbai_app.runtime.processes import parallel_map

sys.path.append(str(Path(__file__).parent.parent))


def make_log(job):
    """Two minutes of play, or that over and over for an hour."""
    folder, repeats = job
    path = Path(play_game(Setup((Seat("pro"), Seat("club")), Rules(goals=0), record=Path(folder))).log)
    log = load_log(path)
    shifts = np.arange(repeats) * (log.end + 0.01)

    def tiled(track):
        columns = {name: np.concatenate([column] * repeats) for name, column in vars(track).items()}
        return type(track)(**columns | {"time": (shifts[:, None] + track.time).ravel()})

    events = tuple(replace(event, time=event.time + shift) for shift in shifts for event in log.events)
    tracks = {name: tiled(getattr(log, name)) for name in ("frames", "cameras", "commands")}
    save_log(replace(log, events=events, **tracks), path)
    return path


def open_with_all_plots(review, path):
    review.open([path])
    run_events(30, lambda: not review.jobs.busy)
    for tabs in (review.match.traces, review.match.maps):
        for plot in reversed(tabs.plots):
            tabs.setCurrentWidget(plot)
            plot.repaint()


def main(home):
    from PySide6.QtWidgets import QApplication

    from tests.contacts import agreement

    short, long = parallel_map(make_log, [(home, 1), (home, 27)], 2)
    show("A log of 2 minutes of play", short.stat().st_size / 1e6, "MB", "under 4")
    window = open_main_window(Launch(review=()))
    review = window.review()
    run_events(2)
    plots, began = len(review.match.traces.plots) + len(review.match.maps.plots), time.thread_time()
    seconds = timed(lambda: open_with_all_plots(review, short))
    show(f"Opening it and drawing all {plots} plots", seconds, "s", "under 0.5")
    show("Of the window thread's CPU time", time.thread_time() - began, "s")
    opinion = review.match.opinion
    show("Its chances follow after", timed(lambda: run_events(120, lambda: opinion.judgement)), "s", "under 3")
    seeks = [timed(lambda t=t: (review.match.playhead.seek(t), QApplication.processEvents())) for t in range(3, 120, 3)]
    show("A seek, drawn: median", statistics.median(seeks) * 1000, "ms", "under 30")
    show(
        f"Opening {load_log(long).end / 60:.0f} minutes",
        timed(lambda: open_with_all_plots(review, long)),
        "s",
        "under 5",
    )
    show("The window's memory then", psutil.Process().memory_info().rss / 1e6, "MB", "under 600")

    review.library.model.folder.mkdir(exist_ok=True)
    for n in range(1000):
        os.link(short, review.library.model.folder / f"{n}.h5")
    turns = [time.perf_counter()]
    review.open([])
    run_events(60, lambda: turns.append(time.perf_counter()) or len(review.library.model.entries) == 1000)
    show("Listing 1,000 logs", turns[-1] - turns[0], "s")
    show("The longest that the window waited meanwhile", np.diff(turns).max() * 1000, "ms")
    window.close()

    found, correct, count = agreement(("pro", "club"), range(10, 15), 120)
    show(f"Of {count} contacts in Bullet, found from the cameras", found * 100, "%", "at least 90")
    show("Of the touches found, contacts in Bullet", correct * 100, "%", "at least 90")


if __name__ == "__main__":
    with scratch_home() as folder:
        main(folder)
