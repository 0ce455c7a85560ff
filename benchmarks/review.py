"""Logs and the Review screen. Needs a screen.

python benchmarks/review.py        everything
python benchmarks/review.py quick  without the hour's log, the 1,000 logs and the contacts
"""

import os
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from measure import open_main_window, run_events, scratch_home, show, timed

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.processes import SPAWN

sys.path.append(str(Path(__file__).parent.parent))


def make_log(folder, repeats):
    """Two minutes of play, or that over and over for an hour."""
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


def open_logs(review, paths):
    """Until the table's first frame and the page in view are drawn."""
    review.open(paths)
    if review.jobs.busy:
        run_events(120, lambda: not review.jobs.busy)
    review.window().repaint()
    run_events(0)


def draw_all_plots(review):
    for tabs in (review.match.traces, review.match.maps):
        for plot in reversed(tabs.plots):
            tabs.setCurrentWidget(plot)
            plot.repaint()


def show_both(what, work, target=""):
    began = time.thread_time()
    seconds = timed(work)
    used = time.thread_time() - began
    show(what, seconds, "s", target)
    show("  of the window thread's CPU time", used, "s")


def short_log(review, path):
    from PySide6.QtWidgets import QApplication

    show_both("Opening it, until the table and the page are drawn", lambda: open_logs(review, [path]), "under 0.5")
    review.match.details.click()
    opinion, began = review.match.opinion, time.perf_counter()
    plots = len(review.match.traces.plots) + len(review.match.maps.plots)
    show_both(f"Drawing all {plots} plots in turn", lambda: draw_all_plots(review))
    run_events(120, lambda: opinion.chances)
    show("Its chances follow the opening after", time.perf_counter() - began, "s", "under 3")
    run_events(120, lambda: opinion.judgement)
    show("Its lanes and turning points after", time.perf_counter() - began, "s")
    seeks = [timed(lambda t=t: (review.match.playhead.seek(t), QApplication.processEvents())) for t in range(3, 120, 3)]
    show("A seek, drawn: median", statistics.median(seeks) * 1000, "ms", "under 30")
    review.open([])
    run_events(0.2)
    show_both("Opening it again", lambda: open_logs(review, [path]), "under 0.5")


def comparison(review, path, count=10):
    copies = [path.with_name(f"copy-{number}.h5") for number in range(count)]
    for copy in copies:
        os.link(path, copy)
    began, turns = time.perf_counter(), [time.thread_time()]
    review.open(copies)
    run_events(120, lambda: turns.append(time.thread_time()) or not review.jobs.busy)
    show(f"Comparing {count} such games", time.perf_counter() - began, "s")
    run_events(120, lambda: turns.append(time.thread_time()) or review.compare.chances)
    run_events(2, lambda: turns.append(time.thread_time()))
    show("The longest that it held the window, in CPU time", np.diff(turns).max() * 1000, "ms")


def long_log(review, path):
    minutes = load_log(path).end / 60
    show_both(f"Opening {minutes:.0f} minutes", lambda: open_logs(review, [path]), "under 5")
    show_both("Drawing all its plots in turn", lambda: draw_all_plots(review))
    show("The window's memory then", psutil.Process().memory_info().rss / 1e6, "MB", "under 600")


def library(review, path):
    review.library.model.folder.mkdir(exist_ok=True)
    for n in range(1000):
        os.link(path, review.library.model.folder / f"{n}.h5")
    turns = [time.perf_counter()]
    review.open([])
    run_events(60, lambda: turns.append(time.perf_counter()) or len(review.library.model.entries) == 1000)
    show("Listing 1,000 logs", turns[-1] - turns[0], "s")
    show("The longest that the window waited meanwhile", np.diff(turns).max() * 1000, "ms")


def contacts():
    from tests.contacts import agreement

    found, correct, count = agreement(("pro", "club"), range(10, 15), 120)
    show(f"Of {count} contacts in Bullet, found from the cameras", found * 100, "%", "at least 90")
    show("Of the touches found, contacts in Bullet", correct * 100, "%", "at least 90")


def main(home, quick):
    with ProcessPoolExecutor(1, SPAWN) as apart:  # so that the window's process has loaded nothing yet
        short = apart.submit(make_log, home, 1).result()
        long = None if quick else apart.submit(make_log, home, 27).result()
    show("A log of 2 minutes of play", short.stat().st_size / 1e6, "MB", "under 4")
    window = open_main_window(Launch())
    run_events(30, lambda: window.play.session.frame.time > 0)
    show_both("The first visit to Review, which loads the screen", window.review)
    review = window.review()
    run_events(2)
    short_log(review, short)
    if long:
        long_log(review, long)
    comparison(review, short)
    if not quick:
        library(review, short)
    window.shut_down()
    if not quick:
        contacts()


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["quick"]):
        sys.exit(__doc__)
    with scratch_home() as folder:
        main(folder, quick=bool(sys.argv[1:]))
