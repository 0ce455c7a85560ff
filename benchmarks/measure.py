"""What the benchmarks share."""

import contextlib
import os
import tempfile
import time

import psutil


def show(what, value, unit="", target=""):
    print(f"{what:<62} {value:>9.3g} {unit:<14} {target}", flush=True)


@contextlib.contextmanager
def scratch_home():
    """Keep a benchmark out of the user's own settings and logs."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FUZBAI_HOME"] = folder
        yield folder


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def family_megabytes():
    """Resident memory of this process and its children. Shared pages count once for each."""
    me = psutil.Process()
    return sum(process.memory_info().rss for process in (me, *me.children(recursive=True))) / 1e6


def open_main_window(launch):
    from fuzbai_app.ui.shell.app import start_qt

    start_qt()
    from fuzbai_app.ui.shell.window import MainWindow

    window = MainWindow(launch)
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    return window


def run_events(seconds, done=lambda: False):
    from PySide6.QtCore import QEventLoop, QTimer

    loop, check = QEventLoop(), QTimer(interval=2)
    deadline = time.perf_counter() + seconds
    check.timeout.connect(lambda: (done() or time.perf_counter() > deadline) and loop.quit())
    check.start()
    loop.exec()
