"""Choosing a profile, and naming a new one with the keyboard, the mouse or a gamepad."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton

from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.controllers.settings import MAX_NAME
from fuzbai_app.runtime.names import name_key, plain
from fuzbai_app.ui.screens.home.page import MenuPage
from fuzbai_app.ui.widgets.basic import Act, column, framed, row, scrolling
from fuzbai_app.ui.widgets.menu_parts import MenuEntryButton, big_button

Named = Callable[[str], object]
_LETTERS = "ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZČŠŽ-", "1234567890"
_KEY_SIZE = 58, 50  # pixels
_PROFILE_SIZE = 300, 90  # pixels
_COLUMNS = 3


class ProfilePage(MenuPage):
    def __init__(self, flow: HomeFlow, chosen: Named, add: Act, back: Act, taken: str = "") -> None:
        """`taken` is the other player's name."""
        super().__init__()
        names = [name for name in flow.names() if name_key(name) != name_key(taken)]
        self._buttons = [MenuEntryButton(name, flow.rating_text(name), partial(chosen, name)) for name in names]
        self._buttons.append(MenuEntryButton("New player", "Start with a name of your own", add))
        grid = QGridLayout()
        grid.setSpacing(12)
        for number, each in enumerate(self._buttons):
            grid.addWidget(each, *divmod(number, _COLUMNS))
            each.setFixedSize(*_PROFILE_SIZE)
        area = scrolling(framed(column(None, row(None, grid, None), None), "clear"))
        area.setObjectName("clear")
        area.viewport().setAutoFillBackground(False)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lay_out("Who is playing?", "Each player has their own rating and record.", column(area), back)

    def enter(self) -> None:
        self._buttons[0].setFocus()


class NamePage(MenuPage):
    def __init__(self, named: Named, back: Act, gamepad: bool, skip: Act | None = None) -> None:
        super().__init__()
        self._named, self._gamepad = named, gamepad
        self.field = QLineEdit(maxLength=MAX_NAME, placeholderText="Type your name")
        self.field.setObjectName("name")
        self.field.setAccessibleName("Your name")
        self.field.returnPressed.connect(self._accept)
        self.letters: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(6)
        for line, letters in enumerate(_LETTERS):
            for place, letter in enumerate(letters):
                self.letters[letter] = key = big_button(letter, partial(self._add, letter))
                key.setFixedSize(*_KEY_SIZE)
                grid.addWidget(key, line, place)
        self.done = big_button("Done", self._accept)
        edits = big_button("Space", partial(self._add, " ")), big_button("Delete", self.field.backspace)
        foot = row(*edits, *([big_button("Skip", skip)] if skip else []), self.done)
        body = row(None, framed(column(self.field, grid, foot, margin=20, spacing=12), "card"), None)
        subtitle = "Type it, or pick the letters. Your rating and your record are kept under it."
        self.lay_out("What is your name?", subtitle, column(None, body, None), back)
        self.field.textChanged.connect(lambda: self.done.setEnabled(bool(self._name)))
        self.done.setEnabled(False)

    @property
    def _name(self) -> str:
        return plain(self.field.text()).strip()

    def enter(self) -> None:
        (self.letters["A"] if self._gamepad else self.field).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes to the field, wherever the focus is."""
        if event.text() and event.text().isprintable() and not self.field.hasFocus():
            self.field.setFocus()
            self.field.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _add(self, letter: str) -> None:
        begins_word = self.field.text()[-1:] in ("", " ", "-")
        self.field.end(False)
        self.field.insert(letter if begins_word else letter.lower())

    def _accept(self) -> None:
        if self._name:
            self._named(self._name)
