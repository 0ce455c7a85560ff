"""Input that was meant for play, or for another window, decides nothing."""

import time

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.events import Call
from fuzbai_app.play.hosting.hosted_game import LONGEST_STALL
from tests.ui.test_play import Key, tap, wait, wait_mode


def click(window, widget):
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=widget.mapTo(window, widget.rect().center()))


def press_start(window, pad):
    for down in (1, 0):
        pad.button(b"start", down)
        window.play.controls._poll_pads()


def finish_a_game(qtbot, window):
    """Returns the game's setup, which a rematch replaces."""
    window.play.flow.restart()
    wait(qtbot, window.play.card.isVisible)
    assert window.play.session.board.mode is PlayMode.FINISHED
    return window.play.session.setup


@pytest.fixture
def window(open_window):
    window = open_window(rules=Rules(seconds=0.2))
    window.play.view.set_quality("low")  # on a busy machine, a finer picture can take as long as the guard lasts
    return window


def test_clicks_that_go_on_after_the_end_press_nothing_until_they_stop(qtbot, window):
    game, play = finish_a_game(qtbot, window), window.play
    for _ in range(12):  # for longer than any fixed wait
        click(window, play.card.buttons[0])
        assert play.session.setup is game
        qtbot.wait(120)
    corner = play.view.mapTo(window, QPoint(40, 40))
    view = play.view.viewpoint.view
    QTest.mousePress(window.windowHandle(), Qt.MouseButton.LeftButton, pos=corner)
    QTest.mouseMove(window.windowHandle(), corner + QPoint(0, 60))
    QTest.mouseRelease(window.windowHandle(), Qt.MouseButton.LeftButton, pos=corner + QPoint(0, 60))
    assert play.view.viewpoint.view == view
    wait(qtbot, lambda: not play.card.guarded)
    click(window, play.card.buttons[0])
    assert play.session.running


def test_a_kick_key_presses_no_button_after_a_stray_tab(qtbot, window):
    play = window.play
    play.flow.restart()
    game = play.session.setup
    tap(window, Key.Key_Tab)
    wait(qtbot, play.card.isVisible)
    play.card.buttons[0].setFocus()
    tap(window, Key.Key_Space)
    assert play.session.setup is game
    tap(window, Key.Key_Return)  # which has no use in play
    assert play.session.running


def test_a_pause_that_comes_too_late_starts_no_rematch(qtbot, window, plug_pad):
    pad = plug_pad(window)
    game = finish_a_game(qtbot, window)
    press_start(window, pad)
    click(window, window.play.pause)
    assert window.play.session.setup is game
    wait(qtbot, lambda: not window.play.card.guarded)
    press_start(window, pad)
    assert window.play.session.running


def test_the_gamepad_does_nothing_while_another_window_has_focus(qtbot, open_window, plug_pad):
    window, other = open_window(), QWidget()
    qtbot.addWidget(other)
    pad, session = plug_pad(window), window.play.session
    other.show()
    other.activateWindow()
    wait(qtbot, other.isActiveWindow)
    game, rods, now = session.setup, list(session.frame.rod_position), session.frame.time
    pad.axis(1, 1)
    press_start(window, pad)
    assert session.setup is game
    wait(qtbot, lambda: session.frame.time > now + 0.5)
    assert session.frame.rod_position == pytest.approx(rods, abs=0.01)

    pad.button(b"start", 1)  # still held when the focus comes back
    window.play.controls._poll_pads()
    window.activateWindow()
    wait(qtbot, lambda: session.frame.rod_position != pytest.approx(rods, abs=0.1))
    assert session.setup is game


def test_the_gamepad_resumes_no_game_from_another_window_but_may_stop_real_motors(qtbot, open_window, plug_pad):
    window, other = open_window(start=True), QWidget()
    qtbot.addWidget(other)
    pad = plug_pad(window)
    other.show()
    other.activateWindow()
    wait_mode(qtbot, window, PlayMode.PAUSED)
    qtbot.wait(1200)
    press_start(window, pad)
    qtbot.wait(300)
    assert window.play.session.board.mode is PlayMode.PAUSED

    live, stops = window.live(), []
    live.stop = lambda *_: stops.append(True)
    live.controls._poll_pads()
    pad.button(b"start", 1)
    wait(qtbot, lambda: stops)
    assert other.isActiveWindow()


def test_a_stalled_table_pauses_a_persons_game_until_they_go_on(qtbot, open_window, stalls):
    window = open_window(start=True)
    stalls.resumes = False
    table = psutil.Process(window.play.session.process.pid)
    table.suspend()
    qtbot.wait(round(1000 * LONGEST_STALL) + 200)
    table.resume()
    wait(qtbot, window.play.card.isVisible)
    tap(window, Key.Key_Escape)  # meant to pause
    qtbot.wait(300)
    assert window.play.session.board.mode is PlayMode.PAUSED
    assert "too busy" in window.play.card.detail.text()
    tap(window, Key.Key_Return)
    wait(qtbot, lambda: window.play.session.running)
    window.shut_down()
    assert [called.event.call for called in stalls.seen].count(Call.PAUSE) == 1
    stalls.seen.clear()


def test_a_wait_that_other_programs_stalled_is_retried_and_a_failure_stands(qtbot, open_window, stalls, monkeypatch):
    monkeypatch.setattr("tests.ui.conftest.seconds_without_a_core", lambda _: 1000 * time.monotonic())
    session = open_window(start=True).play.session
    table, before = psutil.Process(session.process.pid), session.frame.time
    table.suspend()
    qtbot.wait(round(1000 * LONGEST_STALL) + 200)
    table.resume()
    wait(qtbot, lambda: session.frame.time > before + 1)
    assert stalls.seen
    with pytest.raises(qtbot.TimeoutError):
        qtbot.waitUntil(lambda: False, timeout=100)
