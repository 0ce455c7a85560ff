"""The Training screen: the lesson, each drill's levels with the best results, and the latest rounds."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from fuzbai_app.controllers.play.drill import ATTEMPTS, PASS_MARK, DrillRound, DrillScores
from fuzbai_app.controllers.play.lesson import TITLES
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.catalogue import DRILLS, LEVELS, STANDARD, Drill, drill_named, title_of
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.profiles.store import DrillResult
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row
from fuzbai_app.ui.widgets.menu_parts import big_button
from fuzbai_app.ui.widgets.notices import Notice

_MOST_ROUNDS = 100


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
    """One drill on the Training screen: a picture, its task, and a line for each level."""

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
            start.setObjectName("suggested" if drill == suggested else "")
            start.style().polish(start)


class DrillsScreen(Screen):
    wants_menu_bar = False

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setObjectName("training")
        self._context, shell = context, context.shell
        self._latest: list[DrillResult] = []
        self.notice, self._whose = Notice(), label(style="muted")
        self.lesson = big_button("", lambda: shell.take_lesson(self._next_step()))
        self.steps = [button("", partial(shell.take_lesson, n), step.aim) for n, step in enumerate(STEPS)]
        self._scores = DrillScores(context.settings, context.profiles)
        self.cards = {
            name: DrillCard(name, lambda drill: shell.play_activity(DrillRound(drill, self._scores))) for name in DRILLS
        }
        self.rounds = QTreeWidget()
        self.rounds.setRootIsDecorated(False)
        self.rounds.setHeaderLabels(["Latest rounds", "Drill", "Result", ""])
        self.rounds.setFixedHeight(92)
        for number, width in enumerate((150, 300, 200)):
            self.rounds.setColumnWidth(number, width)
        self.rounds.itemActivated.connect(self._review)
        heading = row(
            label("Lesson", "title"), label("Try each skill once. It takes three minutes.", "muted"), None, spacing=14
        )
        lesson = framed(column(heading, row(self.lesson, None, *self.steps), margin=14), "card")
        cards = row(*map(Stretched, self.cards.values()), spacing=10)
        head = row(label("Training", "display"), None, big_button("‹  Home", shell.go_home))
        self.setLayout(column(self.notice, head, lesson, cards, self._whose, self.rounds, margin=12, spacing=8))

    def showEvent(self, event: QShowEvent) -> None:
        context = self._context
        name, table = context.settings.trainee_name, context.shell.chosen_table()
        for each, step in zip(self.steps, STEPS, strict=True):
            each.setText(f"✓ {TITLES[step.name]}" if step.name in context.settings.lesson_done else TITLES[step.name])
        self.lesson.setText("Go on with the lesson" if self._next_step() else "Take the lesson")
        for card in self.cards.values():
            card.show_scores(self._scores, table)
        self._whose.setText(
            f"These are the results of {shortened(name)} on {shortened(table.name)}. "
            f"You pass a level with {PASS_MARK} of {ATTEMPTS}."
        )
        self._list_rounds(name)
        self.lesson.setFocus()

    def _next_step(self) -> int:
        """The first that isn't done, or the very first when all are."""
        return next((n for n, step in enumerate(STEPS) if step.name not in self._context.settings.lesson_done), 0)

    def _list_rounds(self, name: str) -> None:
        self._latest = []
        with reporting(self.notice.say):
            self._latest = self._context.profiles.rounds(name)[::-1][:_MOST_ROUNDS]
        self.rounds.clear()
        for played in self._latest:
            code, _, table = played.drill.partition("@")
            cells = [
                played.when[:16].replace("T", " "),
                f"{title_of(code)}, not on FuzbAI's table" if table else title_of(code),
                f"{played.score} of {played.attempts}" + ("" if played.counts else ", not counted"),
                "Open to review" if played.log else "Not recorded",
            ]
            self.rounds.addTopLevelItem(QTreeWidgetItem(cells))
        if not self._latest:
            self.rounds.addTopLevelItem(QTreeWidgetItem(["None yet", "Choose a level above"]))

    def _review(self, item: QTreeWidgetItem) -> None:
        if self._latest and (log := self._latest[self.rounds.indexOfTopLevelItem(item)].log):
            self._context.shell.open_logs([Path(log)])
