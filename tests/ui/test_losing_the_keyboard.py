"""Whoever takes the keyboard also gets the releases, so every held key is let go at that moment."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.ui.widgets.keys import physical_key, takes_the_keyboard

Key = Qt.Key


def test_a_held_key_is_released_however_the_keyboard_is_lost(qtbot, open_window):
    window, other = open_window(), QWidget()
    qtbot.addWidget(other)
    router, menu = window.play.controls.router, window.menuBar().findChildren(QMenu)[-1]

    def another_window():
        other.show()
        other.activateWindow()

    ways = {
        "a menu": (lambda: menu.popup(window.mapToGlobal(QPoint(50, 50))), menu.close),
        "Alt": (lambda: QTest.keyPress(window.windowHandle(), Key.Key_Alt), lambda: None),
        "a dialog": (window.edit_controls, lambda: window.findChild(QDialog).reject()),
        "another window": (another_window, other.close),
    }
    for way, (take, give_back) in ways.items():
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.play.view.setFocus()
        QTest.keyPress(window.windowHandle(), Key.Key_S)
        qtbot.wait(60)
        assert any(grip != Grip() for grip in router._grips.values()), way
        take()
        qtbot.waitUntil(lambda: all(grip == Grip() for grip in router._grips.values()))
        give_back()


@pytest.mark.parametrize(("platform", "taken"), [("darwin", True), ("linux", False), ("win32", False)])
def test_only_on_a_mac_does_the_control_key_release_the_others(monkeypatch, platform, taken):
    event = QKeyEvent(QKeyEvent.Type.KeyPress, Key.Key_Control, Qt.KeyboardModifier.ControlModifier)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        assert takes_the_keyboard(event) is taken


@pytest.mark.parametrize(
    ("platform", "scan_code", "virtual_key"), [("darwin", 0, 13), ("win32", 17, 90), ("linux", 25, 122)]
)
def test_the_z_of_a_french_keyboard_is_the_key_above_s(monkeypatch, platform, scan_code, virtual_key):
    event = QKeyEvent(QKeyEvent.Type.KeyPress, Key.Key_Z, Qt.KeyboardModifier.NoModifier, scan_code, virtual_key, 0)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        assert physical_key(event) == "W"
