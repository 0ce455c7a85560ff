"""The strip above the table: names, score, clock, fouls and the possession countdown."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fuzbai_app.core.rules.possession import LIMIT
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.text import LEFT, RIGHT, write
from fuzbai_app.runtime.wording import counted

_HEIGHT = 58
_COUNT_FROM = 8.0  # s left; a ball that only passes by starts no countdown


class ScoreStrip(QWidget):
    """Drawn at one height and scaled, so that it also serves a projector."""

    def __init__(self, height: int = _HEIGHT) -> None:
        super().__init__()
        self.setFixedHeight(height)
        self.names, self.left_team = ("", ""), Team.RED
        self.score: tuple[int, int] | None = (0, 0)
        self.fouls = (0, 0)
        self.clock = self.state = ""
        self.countdown: tuple[int, float] | None = None  # the rod, and its seconds left
        self._shown: object = None

    def show_board(self, board: Scoreboard, names: tuple[str, str], left_team: Team = Team.RED) -> None:
        self.names, self.left_team, self.score, self.fouls = names, left_team, board.score, board.fouls
        self.clock, self.state = board.clock_text, board.under_clock
        counting = board.holder is not None and board.possession_left <= _COUNT_FROM
        self.countdown = (board.holder or 0, round(board.possession_left, 1)) if counting else None
        shown = names, left_team, self.score, self.fouls, self.clock, self.state, self.countdown
        if shown != self._shown:
            self._shown = shown
            self.setAccessibleName(f"{names[0]} {board.score[0]}, {names[1]} {board.score[1]}, {self.clock}")
            self.update()

    def show_moment(self, names: tuple[str, str], score: tuple[int, int] | None, clock: str, state: str) -> None:
        self.names, self.score, self.clock, self.state = names, score, clock, state
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            scale = self.height() / _HEIGHT
            painter.translate(self.width() / 2, 0)
            painter.scale(scale, scale)
            write(painter, QRectF(-50, 7, 100, 30), self.clock, 24 if len(self.clock) < 6 else 19, colours.TEXT)
            write(painter, QRectF(-50, 36, 100, 16), self.state, 12, colours.MUTED)
            for team in Team:
                self._paint_team(painter, team, self.width() / scale / 2 - 128)

    def _paint_team(self, painter: QPainter, team: Team, room: float) -> None:
        left = team is self.left_team
        inward = RIGHT if left else LEFT

        def place(x: float, y: float, width: float, height: float) -> QRectF:
            return QRectF(-x - width if left else x, y, width, height)

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.TEAM[team]))
        painter.drawRoundedRect(place(54, 8, 56, 44), 8, 8)
        write(painter, place(54, 8, 56, 44), str(self.score[team]) if self.score else "–", 30, "#ffffff")
        write(painter, place(122, 8, room, 26), self.names[team], 19, colours.TEXT, inward)
        note, colour, fouls = team.label.title(), colours.MUTED, self.fouls[team]
        if fouls:
            note += f" · {counted(fouls, 'foul')}"
        if self.countdown and ROD_TEAMS[self.countdown[0]] is team:
            rod, seconds = self.countdown
            colour = colours.ACCENT if seconds <= 3 else colours.TEXT
            note += f" · {ROD_ROLES[rod].label} has {math.ceil(seconds)} s to play the ball"
            painter.fillRect(place(122, 53, min(room, 260) * seconds / LIMIT, 3), QColor(colour))
        write(painter, place(122, 33, room, 18), note, 12, colour, inward)
