"""The ladder: a step for each level, under the card of the one that is chosen."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.controllers.play.opponents import OpponentCard
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.portraits import paint_portrait
from fuzbai_app.present.drawing.text import write
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.screens.home.page import MenuPage
from fuzbai_app.ui.widgets.basic import Act, button, column, framed, row
from fuzbai_app.ui.widgets.menu_parts import OpponentBox

_LOWEST, _RISE = 140, 9  # pixels: the first step's height, and how much higher each next one is
_FACE, _MARGIN, _LINE = 78, 9, 19  # pixels


class LadderStep(QPushButton):
    focused = Signal()

    def __init__(self, card: OpponentCard) -> None:
        super().__init__()
        self.setCheckable(True)  # not exclusive, since Qt then lets only the checked one have the focus
        self.card = card
        self.setObjectName("step")
        self.setAccessibleName(card.rung.name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a first click only shows the card
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(_FACE, _LOWEST + _RISE * (self.card.number - 1))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        card, size = self.card, min(_FACE, self.width() - _MARGIN)
        state, colour = ("✓ Beaten", colours.SUCCESS) if card.record.won else (f"Level {card.number}", colours.MUTED)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_portrait(painter, QRectF((self.width() - size) / 2, _MARGIN, size, size), card.rung.key)
            line = QRectF(2, _MARGIN + size + 5, self.width() - 4, _LINE)
            write(painter, line, card.rung.name, 14, colours.TEXT)
            write(painter, line.translated(0, _LINE), state, 12, colour)


class LadderPage(MenuPage):
    def __init__(self, flow: HomeFlow, back: Act) -> None:
        super().__init__()
        self._flow = flow
        self.steps = [LadderStep(card) for card in flow.opponents()]
        self._chosen = self.steps[0]
        self.play = button("", lambda: flow.challenge(self._chosen.card.rung), primary=True)
        self.play.setProperty("big", True)
        self.opponent = OpponentBox(220, self.play)
        stairs = row(spacing=6)
        for step in self.steps:
            step.focused.connect(partial(self._choose, step))
            step.clicked.connect(lambda _=False, step=step: self._press(step))
            stairs.addWidget(step, 1, Qt.AlignmentFlag.AlignBottom)
        card = framed(column(self.opponent, margin=20), "card")
        card.setFixedSize(860, 270)
        self.lay_out("The ladder", "", column(None, row(None, card, None), None, stairs), back)

    def enter(self) -> None:
        flow, cards = self._flow, self._flow.opponents()
        for step, card in zip(self.steps, cards, strict=True):
            step.card = card
        beaten = f"{shortened(flow.name)} has beaten {sum(bool(card.record.won) for card in cards)} of {len(cards)}"
        self.subtitle.setText(f"Choose any opponent. {beaten}. {flow.rating_text(flow.name)}.")
        following = next(step for step in self.steps if step.card.rung is flow.next_rung)
        self._choose(following)
        following.setFocus()

    def _choose(self, step: LadderStep) -> None:
        self._chosen = step
        for each in self.steps:
            each.setChecked(each is step)
        self.opponent.present(step.card)
        self.play.setText(f"Play against {step.card.rung.name}")

    def _press(self, step: LadderStep) -> None:
        was_chosen = step is self._chosen
        self._choose(step)
        step.setFocus()
        if was_chosen:
            self.play.click()
