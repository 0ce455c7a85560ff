"""What is painted for organiser and audience alike: running tables, standings and bracket, at any size."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from fuzbai_app.competition.bracket import BYE, Bracket, Tie
from fuzbai_app.competition.listings import ADVANTAGE_LEGEND, ROUNDS, team_name, tie_score
from fuzbai_app.competition.model import Competition
from fuzbai_app.competition.standings import standings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.present.drawing.text import CENTRE, LEFT, RIGHT, write, write_name
from fuzbai_app.present.scene import ShownTable

_MOST_ROWS = 20
_CELL_SHAPE = 1.4  # width over height of one table with its score
_COLUMN_EDGES = 0.0, 0.08, 0.58, 0.7, 0.88, 1.0  # of the standings, as shares of their width
_TIE_WIDTH = 0.9  # as a share of its round's column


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
        self.tables: Sequence[ShownTable] = ()

    def show_tables(self, tables: Sequence[ShownTable]) -> None:
        if tables or self.tables:
            self.tables = tables
            self.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        count = len(self.tables)
        if not count:
            write(painter, box, "No game is running", 16, colours.MUTED)
            return
        columns = range(1, count + 1)
        heights = {n: min(box.width() / n / _CELL_SHAPE, box.height() / math.ceil(count / n)) for n in columns}
        across, height = max(heights.items(), key=lambda layout: layout[1])
        width = height * _CELL_SHAPE
        origin = box.center() - QPointF(across * width, math.ceil(count / across) * height) / 2
        for n, shown in enumerate(self.tables):
            cell = QRectF(n % across * width, n // across * height, width, height).translated(origin)
            self._paint_one(painter, cell.adjusted(height / 30, 4, -height / 30, -4), shown)

    def _paint_one(self, painter: QPainter, cell: QRectF, shown: ShownTable) -> None:
        x, y, width, height = cell.x(), cell.y(), cell.width(), cell.height()
        line, board = max(26.0, height * 0.17), shown.board
        clock = "paused" if board.mode is PlayMode.PAUSED else board.clock_text
        write(painter, QRectF(x, y, width, line * 0.6), "{} : {}".format(*board.score), line * 0.55, colours.TEXT)
        write(painter, QRectF(x, y + line * 0.6, width, line * 0.4), clock, line * 0.33, colours.MUTED)
        names = (*self.competition.team_names, *shown.names)
        for name, colour, left, side in zip(shown.names, colours.TEAM, (0.0, 0.6), (LEFT, RIGHT), strict=True):
            box = QRectF(x + left * width, y, width * 0.4, line)
            write_name(painter, box, name, names, max(12, line * 0.38), colour, side)
        field = QRectF(x, y + line, width, height - line)
        if shown.early_end:
            write_name(painter, field, shown.early_end, (), line * 0.5, colours.ACCENT, CENTRE)
        else:
            paint_table(painter, field, shown.frame, shown.table)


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
            size = min(height * 0.55, box.width() / 26) * (1 if n else 0.72)
            for index, (start, end) in enumerate(pairwise(_COLUMN_EDGES)):
                cell = QRectF(line.x() + start * line.width(), line.y(), (end - start) * line.width(), height)
                if n and index == 1:
                    write_name(painter, cell, cells[index], self.competition.team_names, size, colours.TEXT, LEFT)
                else:
                    colour = colours.TEXT if n else colours.MUTED
                    write(painter, cell, cells[index], size, colour, LEFT if index == 1 else CENTRE)


class BracketBoard(Board):
    def __init__(self) -> None:
        super().__init__("Bracket")

    def paint(self, painter: QPainter, box: QRectF) -> None:
        bracket = Bracket(self.competition)
        if not bracket.rounds:
            return
        if bracket.shows_advantage:
            size = min(20, max(12, box.width() / 45))
            legend = QRectF(box.x(), box.bottom() - 1.6 * size, box.width(), 1.6 * size)
            write(painter, legend, ADVANTAGE_LEGEND, size, colours.MUTED, LEFT)
            box.setBottom(legend.top())
        step = box.width() / len(bracket.rounds)
        line = min(box.height() / (2.3 * max(3.2, len(bracket.rounds[0])) + 1), step / 6.5)
        top, height, width = box.y() + line, box.height() - line, step * _TIE_WIDTH
        for column, ties in enumerate(bracket.rounds):
            x = box.x() + column * step
            title = ROUNDS[ties[0].round] + ", as things stand" * (column == 0 and not self.competition.qualified)
            write(painter, QRectF(x, box.y(), step, line), title, line * 0.5, colours.MUTED, LEFT)
            for n, tie in enumerate(ties):
                y = top + (n + 0.5) * height / len(ties)
                self._paint_tie(painter, QRectF(x, y - line, width, 2 * line), tie, bracket)
                if len(ties) > 1:
                    bend, next_y = x + (width + step) / 2, top + (n // 2 * 2 + 1) * height / len(ties)
                    corners = (x + width, y), (bend, y), (bend, next_y), (x + step, next_y)
                    painter.setPen(QColor(colours.BORDER))
                    painter.drawPolyline([QPointF(*corner) for corner in corners])
        if (third := bracket.third_place) and BYE not in third.teams:
            heading = QRectF(x, box.bottom() - 2.8 * line, width, 0.8 * line)
            write(painter, heading, ROUNDS[third.round], line * 0.5, colours.MUTED, LEFT)
            self._paint_tie(painter, QRectF(x, heading.bottom(), width, 2 * line), third, bracket)

    def _paint_tie(self, painter: QPainter, box: QRectF, tie: Tie, bracket: Bracket) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.RAISED))
        painter.drawRoundedRect(box, 4, 4)
        line, names = box.height() / 2, self.competition.team_names
        for side, team in enumerate(tie.teams):
            row = QRectF(box.x() + line / 4, box.y() + side * line, box.width() - line / 2, line)
            known = team not in (None, BYE)
            won = known and team == tie.winner and BYE not in tie.teams
            colour = colours.ACCENT if won else colours.TEXT if known and team != tie.loser else colours.MUTED
            seed = str(bracket.seeds.index(team) + 1) if team in bracket.seeds else ""
            write(painter, row, seed, line * 0.4, colours.MUTED, LEFT)
            score = "✓ " * won + tie_score(tie, side)
            write(painter, row, score, line * 0.55, colour if tie.begun or won else colours.MUTED, RIGHT)
            room = row.adjusted(0.75 * line, 1, -painter.fontMetrics().horizontalAdvance(f" {score}"), -1)
            write_name(painter, room, team_name(self.competition, team), names, line * 0.48, colour, LEFT)
