"""Words over the table during play: a task with its clock, a cue, hints, and whose each goal is."""

import math

from PySide6.QtCore import QPropertyAnimation, Qt
from PySide6.QtWidgets import QGraphicsOpacityEffect, QLabel, QProgressBar, QWidget

from fuzbai_app.controllers.play.activity import Guidance
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import framed, label, row, show_text
from fuzbai_app.ui.widgets.menu_parts import Cap, KeyCaps

_DARK = "rgba(20, 24, 29, 215)"
_BAR_STEPS = 60
_EDGE = 3  # pixels
_ABOVE_BANNER = 78  # pixels
_HINT_WIDTH = 620  # pixels
_FADE_MS = 600
_BESIDE_POST = 0.075  # m


def _style(size: int, background: str, padding: str) -> str:
    return f"font-size: {size}px; font-weight: 700; background: {background}; border-radius: 7px; padding: {padding};"


class FadingHint(KeyCaps):
    def __init__(self) -> None:
        super().__init__("hint")
        self._effect = QGraphicsOpacityEffect(self)
        self.setGraphicsEffect(self._effect)
        self._fade = QPropertyAnimation(self._effect, b"opacity", self)
        self._fade.setDuration(_FADE_MS)
        self._fade.setEndValue(0.0)
        self._fade.finished.connect(self.hide)

    def present(self, cap: Cap | None) -> None:
        if cap:
            self._fade.stop()
            self._effect.setOpacity(1.0)
            self.show_caps(cap)
            self.show()
        elif not self.isHidden():
            self._fade.start()


class Captions:
    """Each is a small widget that changes only with its words, so that the table's picture stays quick."""

    def __init__(self, view: TableView) -> None:
        self._view = view
        self.task, self.clock, self._bar = label(), label(), QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self._bar.setFixedSize(120, 10)
        self._top = framed(row(self.task, self._bar, self.clock, margin=6, spacing=12), "card")
        self._top.setStyleSheet(
            f"QLabel {{ font-size: 16px; font-weight: 700; padding: 0 4px; }}"
            f"QProgressBar {{ border: none; background: {colours.BORDER}; }}"
            f"QProgressBar::chunk {{ background: {colours.ACCENT}; }}"
        )
        self.cue, self.hint, self.shout = (label(centred=True) for _ in range(3))
        self.cue.setStyleSheet(_style(28, _DARK, "6px 20px"))
        self.hint.setStyleSheet(_style(15, _DARK, "7px 14px") + f"color: {colours.ACCENT};")
        self.goals = [label(centred=True) for _ in Team]
        for team, tag in zip(Team, self.goals, strict=True):
            tag.setStyleSheet(_style(10, _DARK, "2px 1px") + f"border: 2px solid {colours.TEAM[team]};")
        self.speed, self.keys = label(centred=True), [FadingHint() for _ in Team]
        self.speed.setStyleSheet(_style(34, _DARK, "4px 18px") + f"color: {colours.ACCENT};")
        for widget in (*self.goals, *self.keys, self._top, self.cue, self.hint, self.shout, self.speed):
            widget.setParent(view)
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            widget.hide()
        self._guided: object = None
        self._shouted: object = None
        self._tagged: object = None
        self._hinted: list[object] = [None for _ in Team]

    def guide(self, guidance: Guidance) -> None:
        left, view = guidance.seconds_left, self._view
        if left is not None and guidance.seconds:
            self._bar.setValue(round(_BAR_STEPS * min(1.0, max(0.0, left / guidance.seconds))))
        clock = "" if left is None else f"{math.ceil(max(0.0, left))} s"
        shown = guidance.task, clock, guidance.cue, guidance.hint, view.size()
        if shown == self._guided:
            return
        self._guided = shown
        show_text(self.task, guidance.task)
        show_text(self.clock, clock)
        self._bar.setVisible(bool(clock and guidance.seconds))
        self._top.setVisible(bool(guidance.task or clock))
        self._place(self._top, view.width() / 2, 0)
        self._say(self.cue, guidance.cue, view.width() / 2, view.height() * 0.24)
        widest = min(_HINT_WIDTH, view.width())
        self.hint.ensurePolished()
        self.hint.setWordWrap(self.hint.fontMetrics().horizontalAdvance(guidance.hint) > widest)
        self.hint.setMinimumWidth(widest if self.hint.wordWrap() else 0)
        self._say(self.hint, guidance.hint, view.width() / 2, view.height() - _ABOVE_BANNER)

    def call_out(self, text: str, team: Team | None = None) -> None:
        """Very large, and in a team's colour if it is theirs."""
        shown = text, team, self._view.size()
        if shown != self._shouted:
            self._shouted = shown
            background = _DARK if team is None else colours.TEAM[team]
            self.shout.setStyleSheet(_style(56, background, "2px 30px") + "color: white;")
            self._say(self.shout, text, self._view.width() / 2, self._view.height() / 2)

    def show_speed(self, text: str) -> None:
        """Of the shot in a replay."""
        if text != self.speed.text():
            self._say(self.speed, text, self._view.width() / 2, self._view.height() - _ABOVE_BANNER)

    def hint_key(self, team: Team, cap: Cap | None, across: float) -> None:
        """`across` is a share of the view's width."""
        shown = cap, across, self._view.size()
        if shown != self._hinted[team]:
            self._hinted[team] = shown
            self.keys[team].present(cap)
            self._place(self.keys[team], across * self._view.width(), self._view.height() - _ABOVE_BANNER - 16)

    def tag_goals(self, tags: tuple[str, str]) -> None:
        """On the end walls, at red's goal and at blue's."""
        view, table = self._view, self._view.viewpoint.table
        shown = tags, view.viewpoint.matrices()[0].tobytes(), view.size()
        if shown == self._tagged:
            return
        self._tagged = shown
        for team, tag, text in zip(Team, self.goals, tags, strict=True):
            x = table.goal_line(team.opponent) - team.forward * 0.03
            y = table.middle - table.goal_width / 2 - _BESIDE_POST / 2
            across, down = view.viewpoint.to_screen(x, y, table.wall_height)
            self._say(tag, text, across * view.width(), down * view.height())

    def _say(self, words: QLabel, text: str, x: float, y: float) -> None:
        show_text(words, text)
        self._place(words, x, y)

    def _place(self, widget: QWidget, x: float, y: float) -> None:
        """Centred there, as far as the view has room."""
        widget.adjustSize()
        left = min(round(x - widget.width() / 2), self._view.width() - widget.width() - _EDGE)
        top = min(round(y - widget.height() / 2), self._view.height() - widget.height() - _EDGE)
        widget.move(max(_EDGE, left), max(_EDGE, top))
