"""What is painted for organiser and audience alike: running tables, standings and bracket, at any size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from fuzbai_app.competition.bracket import BYE, Bracket, Tie
from fuzbai_app.competition.listings import ROUNDS, team_name
from fuzbai_app.competition.model import Competition
from fuzbai_app.competition.standings import standings
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.present.drawing.text import CENTRE, LEFT, RIGHT, write

_MOST_ROWS = 20


class Shown(NamedTuple):
    names: tuple[str, str]
    frame: Frame
    board: Scoreboard
    table: Table = FUZBAI


class Board(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.competition = Competition()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_competition(self, competition: Competition) -> None:
        self.competition = competition
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(self.rect()).adjusted(6, 6, -6, -6))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError


class TablesBoard(Board):
    def __init__(self) -> None:
        super().__init__("Running tables")
        self.tables: Sequence[Shown] = ()

    def show_tables(self, tables: Sequence[Shown]) -> None:
        if tables or self.tables:
            self.tables = tables
            self.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        count = len(self.tables)
        if not count:
            write(painter, box, "No game is running", 16, colours.MUTED)
            return
        across = max(range(1, count + 1), key=lambda n: min(box.width() / n / 1.4, box.height() / math.ceil(count / n)))
        down = math.ceil(count / across)
        height = min(box.width() / across / 1.4, box.height() / down)
        origin = box.center() - QPointF(across * height * 1.4, down * height) / 2
        for n, shown in enumerate(self.tables):
            cell = QRectF(n % across * height * 1.4, n // across * height, height * 1.4, height).translated(origin)
            self._paint_one(painter, cell.adjusted(4, 2, -4, -2), shown)

    def _paint_one(self, painter: QPainter, cell: QRectF, shown: Shown) -> None:
        x, y, width, height = cell.x(), cell.y(), cell.width(), cell.height()
        line, board = max(26.0, height * 0.17), shown.board
        clock = "paused" if board.mode is PlayMode.PAUSED else board.clock_text
        write(painter, QRectF(x, y, width, line * 0.6), "{} : {}".format(*board.score), line * 0.55, colours.TEXT)
        write(painter, QRectF(x, y + line * 0.6, width, line * 0.4), clock, line * 0.33, colours.MUTED)
        for name, colour, left, side in zip(
            shown.names, colours.TEAM, (x, x + width * 0.6), (LEFT, RIGHT), strict=True
        ):
            write(painter, QRectF(left, y, width * 0.4, line), name, max(11, line * 0.38), colour, side)
        paint_table(painter, QRectF(x, y + line, width, height - line), shown.frame, shown.table)


class StandingsBoard(Board):
    def __init__(self) -> None:
        super().__init__("Standings")

    def paint(self, painter: QPainter, box: QRectF) -> None:
        rows, order = standings(self.competition), Bracket(self.competition).final_order()
        rows = sorted(rows, key=lambda row: order.index(row.team.id)) if order else rows
        lines = [("", "Final order" if order else "Qualification", "Games", "Goals", "Points")]
        lines += [
            (str(n), r.team.name, str(r.games), f"{r.goals_for} : {r.goals_against}", str(r.points))
            for n, r in enumerate(rows[:_MOST_ROWS], 1)
        ]
        height = min(box.height() / len(lines), box.width() / 10)
        for n, cells in enumerate(lines):
            line = QRectF(box.x(), box.y() + n * height, box.width(), height)
            if n % 2:
                painter.fillRect(line, QColor(colours.PANEL))
            for text, (start, end), align in zip(
                cells,
                ((0, 0.08), (0.09, 0.53), (0.53, 0.66), (0.66, 0.86), (0.86, 1)),
                (CENTRE, LEFT, CENTRE, CENTRE, CENTRE),
                strict=True,
            ):
                cell = QRectF(line.x() + start * line.width(), line.y(), (end - start) * line.width(), height)
                size = min(height * 0.55, box.width() / 26) * (1 if n else 0.72)
                write(painter, cell, text, size, colours.TEXT if n else colours.MUTED, align)


class BracketBoard(Board):
    def __init__(self) -> None:
        super().__init__("Bracket")

    def paint(self, painter: QPainter, box: QRectF) -> None:
        bracket = Bracket(self.competition)
        if not bracket.rounds:
            return
        width = box.width() / len(bracket.rounds)
        line = min(box.height() / (2.3 * max(3.2, len(bracket.rounds[0])) + 1), width / 6.5)
        top, height = box.y() + line, box.height() - line
        for column, ties in enumerate(bracket.rounds):
            x = box.x() + column * width
            title = ROUNDS[ties[0].round] + ", as things stand" * (column == 0 and not self.competition.qualified)
            write(painter, QRectF(x, box.y(), width * 0.9, line), title, line * 0.5, colours.MUTED, LEFT)
            for n, tie in enumerate(ties):
                y = top + (n + 0.5) * height / len(ties)
                self._paint_tie(painter, QRectF(x, y - line, width * 0.88, 2 * line), tie, bracket)
                if len(ties) > 1:
                    joint = top + (n // 2 * 2 + 1) * height / len(ties)
                    painter.setPen(QColor(colours.BORDER))
                    painter.drawPolyline(
                        [
                            QPointF(x + width * share, at)
                            for share, at in ((0.88, y), (0.94, y), (0.94, joint), (1, joint))
                        ]
                    )
        if (third := bracket.third_place) and BYE not in third.teams:
            write(
                painter,
                QRectF(x, box.bottom() - 2.8 * line, width, 0.8 * line),
                ROUNDS[third.round],
                line * 0.5,
                colours.MUTED,
                LEFT,
            )
            self._paint_tie(painter, QRectF(x, box.bottom() - 2 * line, width * 0.88, 2 * line), third, bracket)

    def _paint_tie(self, painter: QPainter, box: QRectF, tie: Tie, bracket: Bracket) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.RAISED))
        painter.drawRoundedRect(box, 4, 4)
        line = box.height() / 2
        for n, team in enumerate(tie.teams):
            row, known = (
                QRectF(box.x() + line / 4, box.y() + n * line, box.width() - line / 2, line),
                team not in (None, BYE),
            )
            won = known and team == tie.winner and BYE not in tie.teams
            colour = colours.ACCENT if won else colours.TEXT if known and team != tie.loser else colours.MUTED
            seed = f"{bracket.seeds.index(team) + 1}  " if team in bracket.seeds else ""
            write(
                painter,
                row.adjusted(0, 0, -1.7 * line, 0),
                seed + team_name(self.competition, team),
                line * 0.55,
                colour,
                LEFT,
            )
            write(painter, row, "✓ " * won + f"{tie.total[n]:g}" * bool(tie.games), line * 0.55, colour, RIGHT)
