import json
import os
import subprocess
import sys

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QScrollBar,
)

from fuzbai_app import Params
from fuzbai_app.controllers.tuning import named_sets
from fuzbai_app.ui.shell.crash_dialog import CrashReporter
from tests.cli.test_inputs_are_kept import log_of_footage
from tests.support import FIXTURES, SAMPLE, copy_of, fuzbai, until


def test_an_unexpected_exception_is_logged_and_shown_once(qtbot, open_window, monkeypatch, home):
    window = open_window()
    monkeypatch.setattr(sys, "excepthook", CrashReporter(window).report)
    for _ in range(3):
        QTimer.singleShot(0, lambda: {}["<b>missing</b>"])
    qtbot.waitUntil(lambda: bool(window.findChildren(QMessageBox)))
    (box,) = window.findChildren(QMessageBox)
    assert "errors.log" in box.text() and (home / "errors.log").read_text().count("KeyError") == 1
    box.close()


def test_closing_during_a_fit_and_an_export_leaves_nothing_and_keeps_the_sliders(
    qtbot, open_window, tmp_path, monkeypatch
):
    window, log = open_window(), copy_of(SAMPLE, tmp_path)
    screen = window.calibrate()
    screen.open([log])
    qtbot.waitUntil(lambda: bool(screen.session.paths), timeout=60_000)
    window.context.tuning.set("wall.restitution", 0.7)
    (tmp_path / "clip.mp4").write_text("the one before")
    monkeypatch.setattr("fuzbai_app.ui.screens.review.screen.file_to_save", lambda *_: tmp_path / "clip.mp4")
    window.open_logs([log])
    window.review().match.playhead.select((0, 40))
    window.review().save_export(".mp4")
    qtbot.waitUntil(lambda: bool(list(tmp_path.glob(".*.part"))), timeout=90_000)
    screen.fit(screen.free)  # only now, so that it can't have ended
    family = [child for child in psutil.Process().children(recursive=True) if "spawn_main" in " ".join(child.cmdline())]
    monkeypatch.setattr("fuzbai_app.ui.widgets.jobs.LAST_MOMENTS", 0.2)
    window.close()
    until(lambda: all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in family))
    assert len(family) >= 3 and (tmp_path / "clip.mp4").read_text() == "the one before"
    assert not list(tmp_path.glob(".*.part"))
    assert Params.load(named_sets()["Last unsaved"]).wall.restitution == 0.7


def test_a_short_export_is_finished_when_the_window_closes(open_window, tmp_path, monkeypatch):
    window = open_window(review=(copy_of(FIXTURES / "log-v1.h5", tmp_path),))
    monkeypatch.setattr("fuzbai_app.ui.screens.review.screen.file_to_save", lambda *_: tmp_path / "game.csv")
    monkeypatch.setattr("fuzbai_app.ui.widgets.jobs.LAST_MOMENTS", 60)
    window.review().save_export(".csv")
    window.close()
    assert len((tmp_path / "game.csv").read_text().splitlines()) > 600


def test_an_export_never_replaces_the_footage_of_its_log(qtbot, open_window, tmp_path, monkeypatch):
    log, footage = log_of_footage(tmp_path)
    review = open_window(review=(log,)).review()
    monkeypatch.setattr("fuzbai_app.ui.screens.review.screen.file_to_save", lambda *_: footage)
    refusals = []
    monkeypatch.setattr(review.notice, "say", lambda text, *_: refusals.append(text))
    review.save_export(".mp4")
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=60_000)
    assert "never overwritten" in refusals[-1]
    assert footage.read_bytes() == b"footage"


def test_every_screen_fits_720_lines_and_every_control_is_reached_by_tab(qtbot, open_window):
    window = open_window()
    window.play.toggle_sliders()
    window.review().library.open_sample()
    window.competition().open_sample()
    for show in (window.playing, window.review, window.calibrate, window.live, window.competition):
        screen, reached = show(), set()
        QApplication.processEvents()
        for _ in range(120):
            qtbot.keyClick(QApplication.focusWidget() or screen, Qt.Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
        controls = {c for kind in kinds for c in screen.findChildren(kind) if c.isVisible() and c.isEnabled()}
        own = {
            c
            for c in controls
            if not (c.focusProxy() or isinstance(c, QScrollBar) or isinstance(c.parent(), QLineEdit))
        }
        assert own and not own - reached
        least = window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 680


def test_doctor_reports_this_machine_and_one_without_a_screen(home):
    found = json.loads(fuzbai("doctor", "--json").stdout)
    assert (found["Data folder"], found["OpenGL"][0] in "34") == (str(home), True) and found["Gamepads"]
    blind = fuzbai("doctor", env=os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""})
    assert blind.returncode == 0 and ("no screen" in blind.stdout or sys.platform != "linux")


def test_a_window_that_is_terminated_while_it_opens_a_game_ends_without_asking(qtbot):
    script = (
        "import signal; from fuzbai_app.controllers import launch; from fuzbai_app.ui.shell import app, window\n"
        "window.MainWindow.activateWindow = lambda _: signal.raise_signal(signal.SIGTERM)\n"
        "app.open_window(launch.Launch(start=True))"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0
