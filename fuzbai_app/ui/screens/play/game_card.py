"""The card before a game, in its pause and after it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from fuzbai_app.controllers.play.activity import Activity
from fuzbai_app.controllers.play.cards import Choice, Debrief, Prompt
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.screens.play.overlay import Card
from fuzbai_app.ui.widgets.basic import label, row, show_text
from fuzbai_app.ui.widgets.menu_parts import KeyCaps, OpponentBox, big_button

_STATISTICS = 3
_CENTRE = Qt.AlignmentFlag.AlignCenter
_MOST_OFFERS = 7
_LEAST_WIDTH, _OPPONENT_WIDTH, _WORDS_WIDTH = 480, 660, 400  # pixels


class DebriefBox(QWidget):
    """The middle of the end card: the rating's change, three statistics, the best goal and what to practise."""

    watch_asked = Signal(object)  # the goal's event
    practice_asked = Signal(str)  # the drill
    highlights_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown = Debrief([], None, None)
        self.ratings = label(centred=True)
        self.ratings.setStyleSheet(f"font-size: 20px; font-weight: 700; color: {colours.ACCENT};")
        self.why = label(style="lead", wrap=True, centred=True)
        self.why.setFixedWidth(_OPPONENT_WIDTH)
        table = QGridLayout()
        table.setHorizontalSpacing(26)
        table.setVerticalSpacing(0)
        self.sides = label(), label(style="muted")
        self.statistics = [(label(style="muted"), label(style="title"), label()) for _ in range(_STATISTICS)]
        for line, side in enumerate(self.sides, 1):
            table.addWidget(side, line, 0)
        for place, cells in enumerate(self.statistics, 1):
            for line, cell in enumerate(cells):
                table.addWidget(cell, line, place, _CENTRE)
        self.best, self.advice = label(wrap=True), label(wrap=True)
        self.watch, self.practise = big_button("Watch", self._watch), big_button("", self._practise)
        self.save = big_button("Save highlights", self.highlights_asked.emit)
        for words in (self.best, self.advice):
            words.setFixedWidth(_WORDS_WIDTH)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 6)
        grid.addWidget(self.ratings, 0, 0, 1, 2)
        grid.addWidget(self.why, 1, 0, 1, 2, _CENTRE)
        grid.addLayout(table, 2, 0, 1, 2, _CENTRE)
        grid.addWidget(self.best, 3, 0)
        grid.addLayout(row(self.watch, self.save), 3, 1)
        grid.addWidget(self.advice, 4, 0)
        grid.addWidget(self.practise, 4, 1)

    def present(self, debrief: Debrief) -> None:
        self._shown = debrief
        show_text(self.ratings, "\n".join(debrief.ratings))
        show_text(self.why, debrief.why)
        for side, name in zip(self.sides, debrief.sides, strict=True):
            side.setText(name)
        for cells, texts in zip(self.statistics, debrief.statistics, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)
        if debrief.best_goal:
            self.best.setText(f"Best goal: {debrief.best_goal[0]}.")
        if debrief.practise:
            self.advice.setText(debrief.practise.tip)
            self.practise.setText(f"Practise {debrief.practise.drill}")
        for widget in (self.best, self.watch, self.save):
            widget.setVisible(debrief.best_goal is not None)
        for widget in (self.advice, self.practise):
            widget.setVisible(debrief.practise is not None)

    def _watch(self) -> None:
        if self._shown.best_goal:
            self.watch_asked.emit(self._shown.best_goal[1])

    def _practise(self) -> None:
        if self._shown.practise:
            self.practice_asked.emit(self._shown.practise.drill)


class GameCard(Card):
    """While `guarded`, its buttons are dim and clicks go through to the table."""

    def __init__(self, legend: QWidget, chosen: Callable[[Choice | Activity], object]) -> None:
        super().__init__()
        self.setMinimumWidth(_LEAST_WIDTH)
        self.prompt, self._chosen, self.guarded = Prompt("", "", []), chosen, False
        self.victory, self.opponent = label("Victory!", "victory", centred=True), OpponentBox(170)
        self.opponent.setFixedWidth(_OPPONENT_WIDTH)
        self.debrief, self.help, self.keys = DebriefBox(), legend, KeyCaps()
        self.buttons = [big_button("", partial(self._accept, n)) for n in range(_MOST_OFFERS)]
        main, *others = self.buttons
        main.setProperty("main", True)
        self._parts.insertWidget(0, self.victory)
        self._parts.insertWidget(0, self.opponent, 0, _CENTRE)
        self._parts.addWidget(self.debrief)
        self._parts.addWidget(legend, 0, _CENTRE)
        self._parts.addWidget(main)
        self._parts.addLayout(row(*others))
        self._parts.addWidget(self.keys, 0, _CENTRE)

    def _accept(self, number: int) -> None:
        self._chosen(self.prompt.offers[number][1])

    def show_guard(self, guarded: bool) -> None:
        self.guarded = guarded
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self.guarded)
        for each in self.findChildren(QPushButton):
            each.setProperty("dim", self.guarded)
            each.style().polish(each)

    def present(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self.victory.setVisible(prompt.celebrates)
        self.help.setVisible(prompt.shows_controls)
        self.debrief.setVisible(prompt.debrief is not None)
        if prompt.debrief:
            self.debrief.present(prompt.debrief)
        self.opponent.setVisible(prompt.opponent is not None)
        self.title.setVisible(prompt.opponent is None)
        if prompt.opponent:
            self.opponent.present(prompt.opponent)
        for n, each in enumerate(self.buttons):
            each.setVisible(n < len(prompt.offers))
            each.setText(prompt.offers[n][0] if n < len(prompt.offers) else "")
        self.say(prompt.title, prompt.detail)
