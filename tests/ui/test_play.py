import os
import signal
import time

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton, QWidget

from fuzbai_app import Params
from fuzbai_app.controllers.play.practice import Practice
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.present.scene import Scene
from fuzbai_app.ui.devices.dialog import ControlsDialog
from tests.support import frame

Key = Qt.Key
# The ball lies at blue's attack, 10 cm below the nearest figure on the screen, and the goal is open.
# It is far enough ahead for a foot to slide past without knocking it away.
CHANCE = frame(ball=(0.345, 0.357), positions={2: 0.0}, angles={0: 1.5, 1: 1.5, 2: -1.3})


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


def wait_mode(qtbot, window, mode):
    wait(qtbot, lambda: window.play.session.board.mode is mode)


def tap(window, key):
    QTest.keyClick(window.windowHandle(), key)


def scores(qtbot, window, play):
    window.play.flow.play(Practice(CHANCE, Params(), FUZBAI, ("idle", "human")))
    window.play.flow.restart()
    wait_mode(qtbot, window, PlayMode.PLAYING)
    wait(qtbot, lambda: window.play.view.scene.held == (2,))
    play()
    wait_mode(qtbot, window, PlayMode.FINISHED)
    return (window.play.strip.score, window.play.card.title.text()) == ((0, 1), "Goal for Player")


def lined_up(window):
    return abs(FUZBAI.rods[2].beside(window.play.session.frame.rod_position[2], 0.357)) < 0.028


def pixel_at(view, x, y, z=0.0):
    across, down = view.viewpoint.to_screen(x, y, z)
    return QPoint(round(across * view.width()), round(down * view.height()))


def test_a_goal_by_keyboard_and_a_rematch(qtbot, open_window):
    window = open_window()

    def play():
        window.play.toggle_sliders()
        window.play.sliders.findChild(QPushButton).setFocus()  # Space would press it
        for _ in range(60):
            if not lined_up(window):
                QTest.keyPress(window.windowHandle(), Key.Key_Down)
                time.sleep(0.04)
                QTest.keyRelease(window.windowHandle(), Key.Key_Down)
                qtbot.wait(60)
        tap(window, Key.Key_Space)

    assert scores(qtbot, window, play)
    tap(window, Key.Key_Return)
    wait(qtbot, lambda: window.play.session.board.mode is not PlayMode.FINISHED)
    assert window.play.session.board.score == (0, 0)


@pytest.mark.parametrize("view", ["top", "player"])
def test_a_goal_by_mouse(qtbot, open_window, view):
    window = open_window()
    table = window.play.view
    table.set_view(view)

    def play():
        point = table.mapTo(window, pixel_at(table, 0.345, 0.35, FUZBAI.ball_radius))
        QTest.mouseMove(window.windowHandle(), point + QPoint(0, 3))
        QTest.mouseMove(window.windowHandle(), point)
        wait(qtbot, lambda: lined_up(window))
        qtbot.wait(100)
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=point)

    assert scores(qtbot, window, play)


def test_a_goal_by_gamepad_with_a_dead_zone(qtbot, open_window, plug_pad):
    window = open_window()
    pad = plug_pad(window)

    def play():
        pad.button(b"a", 0)
        pad.axis(1, 0.15)
        qtbot.wait(200)
        assert window.play.session.frame.rod_position[2] == 0
        pad.axis(1, 0.4)
        try:
            wait(qtbot, lambda: lined_up(window))
        finally:
            pad.axis(1, 0)
        qtbot.wait(100)
        pad.button(b"a", 1)

    assert scores(qtbot, window, play)


def test_a_persons_game_pauses_for_esc_lost_focus_and_a_lost_gamepad(qtbot, open_window, plug_pad):
    window, other = open_window(start=True), QWidget()
    qtbot.addWidget(other)
    pad = plug_pad(window)
    for cause, reason in (
        (lambda: tap(window, Key.Key_Escape), ""),
        (pad.unplug, "The gamepad was unplugged"),
        (lambda: other.show() or other.activateWindow(), "The window lost focus"),
    ):
        tap(window, Key.Key_Return)
        wait(qtbot, lambda: window.play.session.running)
        cause()
        wait_mode(qtbot, window, PlayMode.PAUSED)
        assert (window.play.card.title.text(), window.play.card.detail.text()) == ("Paused", reason)


def test_two_people_split_the_keyboard_and_directions_follow_the_view(qtbot, open_window):
    window = open_window("human", "human")
    window.play.flow.play(Practice(frame(ball=(0.605, 0.3)), Params(), FUZBAI, ("human", "human")), start=True)
    wait_mode(qtbot, window, PlayMode.PLAYING)
    positions = lambda: list(window.play.session.frame.rod_position[3:5].round(3))  # noqa: E731
    for key in (Key.Key_W, Key.Key_Down):
        QTest.keyPress(window.windowHandle(), key)
    wait(qtbot, lambda: positions() == [0, 1])
    for key in (Key.Key_W, Key.Key_Down):
        QTest.keyRelease(window.windowHandle(), key)
    window.play.view.viewpoint.orbit(3.14, 0)
    QTest.keyPress(window.windowHandle(), Key.Key_W)
    wait(qtbot, lambda: positions() == [1, 1])


def test_keys_names_and_mute_are_remembered_and_a_name_stays_text(qtbot, open_window):
    window = open_window()
    assert window.play.card.help.isVisible()
    window.play.show_settings()
    name = window.play.panel.lineup.names[1]
    name.setFocus()
    name.selectAll()
    for letter in "<b>was":
        QTest.keyClick(window.windowHandle(), letter)
    tap(window, Key.Key_Return)
    assert window.play.card.title.text() == "idle against <b>was"
    assert window.play.card.title.textFormat() == Qt.TextFormat.PlainText
    tap(window, Key.Key_Escape)
    tap(window, Key.Key_Return)
    window.menus.mute.trigger()
    window.edit_controls()
    dialog = window.findChild(ControlsDialog)
    dialog.keys["left.kick"].click()
    QTest.keyClick(dialog.keys["left.kick"], Key.Key_W)
    dialog.accept()
    window.shut_down()

    again = open_window(None, None)
    assert (again.play.session.setup.titles, again.settings.muted) == (("idle", "<b>was"), True)
    assert [again.context.bindings.label(b) for b in ("left.kick", "left.up")] == ["W", "Space"]
    assert not again.play.card.help.isVisible()


@pytest.mark.parametrize("view", ["top", "player", "orbit"])
def test_the_picture_shows_field_ball_and_figures_where_they_are(open_window, view):
    table = open_window().play.view
    table.set_view(view)
    table.show_scene(Scene(frame(ball=(0.755, 0.2), angles={1: 1.57, 6: 1.57})))
    image = table.grabFramebuffer()

    def colour(*point):
        return image.pixelColor(pixel_at(table, *point) * table.devicePixelRatio()).getRgb()[:3]

    assert min(colour(0.755, 0.2, FUZBAI.ball_radius)) > 170
    red, green, blue = colour(0.77, 0.41, 0)
    assert green > 1.4 * max(red, blue)
    red, _, blue = colour(0.23 - 0.055, FUZBAI.rods[1].figure_y(0.5, 0), FUZBAI.rod_height)
    assert red > 2 * blue
    red, _, blue = colour(0.98 - 0.055, FUZBAI.rods[6].figure_y(0.5, 0), FUZBAI.rod_height)
    assert blue > 2 * red


def test_a_dead_table_is_reported_and_replaced(qtbot, open_window):
    window = open_window(start=True)
    os.kill(window.play.session.process.pid, signal.SIGTERM)
    wait(qtbot, window.play.notice.isVisible)
    tap(window, Key.Key_Return)
    wait_mode(qtbot, window, PlayMode.PLAYING)


def answer(window, words):
    box = next(box for box in window.findChildren(QMessageBox) if box.isVisible())
    next(button for button in box.buttons() if words in button.text()).click()


def test_quitting_in_a_game_asks_first(qtbot, open_window):
    window = open_window(start=True)
    window.close()
    answer(window, "Keep")
    wait_mode(qtbot, window, PlayMode.PAUSED)
    assert window.isVisible()
    window.close()
    answer(window, "quit")
    assert not window.isVisible()
