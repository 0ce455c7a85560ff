"""The middle of the end card: the rating's change, three statistics, the best goal and what to practise."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from fuzbai_app.controllers.play.cards import Debrief
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.basic import button, column, label, show_text

_STATISTICS = 3
_CENTRE = Qt.AlignmentFlag.AlignCenter


class DebriefBox(QWidget):
    watch_asked = Signal(object)  # the goal's event
    practice_asked = Signal(str)  # the drill

    def __init__(self) -> None:
        super().__init__()
        self._shown = Debrief([], None, None)
        self.ratings = label(centred=True)
        self.ratings.setStyleSheet(f"font-size: 19px; font-weight: 700; color: {colours.ACCENT};")
        table = QGridLayout()
        table.setHorizontalSpacing(26)
        self.sides = label(), label(style="muted")
        self.statistics = [(label(style="muted"), label(style="title"), label()) for _ in range(_STATISTICS)]
        for line, side in enumerate(self.sides, 1):
            table.addWidget(side, line, 0)
        for place, cells in enumerate(self.statistics, 1):
            for line, cell in enumerate(cells):
                table.addWidget(cell, line, place, _CENTRE)
        self.best, self.advice = label(wrap=True), label(wrap=True)
        self.watch, self.practise = button("Watch", self._watch), button("", self._practise)
        lines = QGridLayout()
        lines.setHorizontalSpacing(14)
        for line, (words, asks) in enumerate(((self.best, self.watch), (self.advice, self.practise))):
            words.setFixedWidth(340)
            lines.addWidget(words, line, 0)
            lines.addWidget(asks, line, 1)
        self.setLayout(column(self.ratings, table, lines, spacing=16, margin=4))

    def present(self, debrief: Debrief) -> None:
        self._shown = debrief
        show_text(self.ratings, "\n".join(debrief.ratings))
        for side, name in zip(self.sides, debrief.sides, strict=True):
            side.setText(name)
        for cells, texts in zip(self.statistics, debrief.statistics, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)
        if debrief.best_goal:
            self.best.setText(f"Best goal: {debrief.best_goal[0]}.")
        if debrief.practise:
            self.advice.setText(f"{debrief.practise.why}.")
            self.practise.setText(f"Practise {debrief.practise.drill}")
        for widget in (self.best, self.watch):
            widget.setVisible(debrief.best_goal is not None)
        for widget in (self.advice, self.practise):
            widget.setVisible(debrief.practise is not None)

    def _watch(self) -> None:
        if self._shown.best_goal:
            self.watch_asked.emit(self._shown.best_goal[1])

    def _practise(self) -> None:
        if self._shown.practise:
            self.practice_asked.emit(self._shown.practise.drill)
