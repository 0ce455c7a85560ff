"""One drill on the Drills screen: a picture, its task, and a line for each level."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from fuzbai_app.controllers.play.drill import ATTEMPTS, PASS_MARK, DrillScores
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.catalogue import LEVELS, STANDARD, Drill, drill_named
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.ui.widgets.basic import button, column, label


class _DrillSketch(QWidget):
    """The rods that take part, and a ball as it is served to blue."""

    def __init__(self, drill: Drill) -> None:
        super().__init__()
        self.setMinimumHeight(70)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        x, y, vx, vy = FUZBAI.mirror.ball(*drill.serve(FUZBAI, np.random.default_rng(3)))
        self._frame = Frame.empty()
        self._frame.ball_position[:] = x, y, FUZBAI.ball_radius
        self._frame.rod_position[:] = math.nan
        for team, roles in ((Team.BLUE, drill.own), (Team.RED, drill.rival)):
            self._frame.rod_position[[TEAM_INDICES[team][role - 1] for role in roles]] = 0.5
        self._trail = np.array([(x - vx * before, y - vy * before, 0.0) for before in np.linspace(0.1, 0, 12)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_table(painter, QRectF(self.rect()), self._frame, FUZBAI, self._trail)


class DrillCard(QFrame):
    def __init__(self, name: str, play: Callable[[Drill], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._name = name
        self._drills = [drill_named(name, level) for level in (*LEVELS, STANDARD)]
        self.buttons = {
            drill.level: button(f"Level {drill.level}" if drill.level else "Standard", partial(play, drill))
            for drill in self._drills
        }
        self.buttons[STANDARD].setToolTip("The situations on which `fuzbai drill` scores agents")
        self.bests = {drill.level: label() for drill in self._drills}
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(10)
        for line, drill in enumerate(self._drills):
            self.buttons[drill.level].setAccessibleName(drill.title)
            grid.addWidget(self.buttons[drill.level], line, 0)
            grid.addWidget(label(drill.difficulty, "muted"), line, 1)
            grid.addWidget(self.bests[drill.level], line, 2, Qt.AlignmentFlag.AlignRight)
        aim = label(self._drills[0].aim, wrap=True)
        aim.setFixedHeight(2 * aim.fontMetrics().lineSpacing() + 4)
        aim.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(label(name.capitalize(), "title"), aim, _DrillSketch(self._drills[-1]), grid, margin=14))

    def show_scores(self, scores: DrillScores, table: Table) -> None:
        suggested = scores.next_level(self._name, table)
        for drill in self._drills:
            best, start = scores.best(drill, table), self.buttons[drill.level]
            tick = "✓ " if drill.level and (best or 0) >= PASS_MARK else ""
            self.bests[drill.level].setText("" if best is None else f"{tick}{best} of {ATTEMPTS}")
            start.setObjectName("primary" if drill == suggested else "")
            start.style().polish(start)
