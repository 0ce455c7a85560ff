"""Three users of the window, each with one device. They read what shows, and change it only through that device."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.ui.test_play import Key, pixel_at, wait

LEFT, RIGHT, UP, DOWN = WAYS = (-1, 0), (1, 0), (0, -1), (0, 1)


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def button(self, words):
        window = QApplication.activeModalWidget() or self.window
        showing = [each for each in window.findChildren(QPushButton) if each.isVisible() and each.isEnabled()]
        return next((each for each in showing if words in (each.text(), each.accessibleName())), None)

    def choose(self, words):
        wait(self.qtbot, lambda: self.button(words) and not self.button(words).property("dim"))
        QApplication.processEvents()  # so that it has its place
        self.press(self.button(words))

    def middle(self, widget):
        return widget.mapTo(widget.window(), widget.rect().center())

    def spell(self, name):
        for letter in name.upper():
            self.choose(letter)
        self.choose("Done")

    def line_up(self, gap):
        """Slides for a time that suits a gap along the table's y."""
        self.slide(DOWN if gap * self.window.play.view.viewpoint.push(0, 1)[1] > 0 else UP, min(0.1, 0.02 + abs(gap)))


class FocusUser(User):
    def press(self, target):
        """Steps toward the button, and at a dead end tries the other ways."""
        tried = set()
        while (focus := QApplication.focusWidget()) is not target:
            to = self.middle(target) - self.middle(focus)
            ways = [way for way in WAYS if (focus, way) not in tried]
            assert ways, f"The arrows don't lead to {target.text() or target.accessibleName()}"
            way = max(ways, key=lambda way: way[0] * to.x() + way[1] * to.y())
            tried.add((focus, way))
            self.step(way)
        self.enter()


class KeyboardUser(FocusUser):
    def tap(self, key):
        QTest.keyClick(QApplication.focusWindow(), key)

    def step(self, way):
        self.tap(dict(zip(WAYS, (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down), strict=True))[way])

    def enter(self):
        self.tap(Key.Key_Return)

    def back(self):
        self.tap(Key.Key_Escape)

    def spell(self, name):
        for letter in name:
            self.tap(letter)
        self.enter()

    def slide(self, way, seconds):
        key = Key.Key_S if way == DOWN else Key.Key_W
        QTest.keyPress(self.window.windowHandle(), key)
        time.sleep(seconds)
        QTest.keyRelease(self.window.windowHandle(), key)

    def kick(self):
        self.tap(Key.Key_Space)


class GamepadUser(FocusUser):
    def __init__(self, qtbot, window, pad):
        super().__init__(qtbot, window)
        self.pad = pad
        self._poll()

    def _poll(self):
        """As the window's timers do, which on a busy machine would miss a short press."""
        if self.window.play.isVisible():
            self.window.play.controls._poll_pads()
        self.window.navigator.poll_pads()

    def tap(self, button):
        for down in (1, 0):
            self.pad.button(button, down)
            self._poll()

    def step(self, way):
        self.tap(dict(zip(WAYS, (b"dpleft", b"dpright", b"dpup", b"dpdown"), strict=True))[way])

    def enter(self):
        self.tap(b"a")

    kick = enter

    def back(self):
        self.tap(b"b")

    def slide(self, way, seconds):
        for push, lasts in ((0.6 * way[1], seconds), (0, 0)):
            self.pad.axis(1, push)
            self._poll()
            time.sleep(lasts)


class MouseUser(User):
    def press(self, target):
        QTest.mouseClick(target.window().windowHandle(), Qt.MouseButton.LeftButton, pos=self.middle(target))

    def _ball(self):
        play = self.window.play
        x, y, z = play.session.frame.ball_position
        return play.view.mapTo(self.window, pixel_at(play.view, x, y, z) if x > 0 else play.view.rect().center())

    def line_up(self, gap):
        QTest.mouseMove(self.window.windowHandle(), self._ball())

    def kick(self):
        QTest.mouseClick(self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=self._ball())
