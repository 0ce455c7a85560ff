"""The Drills screen: the lesson, each drill's levels with the best results, and the latest rounds."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from fuzbai_app.controllers.play.drill import ATTEMPTS, PASS_MARK, DrillRound, DrillScores
from fuzbai_app.controllers.play.lesson_words import TITLES
from fuzbai_app.play.drills.catalogue import DRILLS, title_of
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.profiles.store import DrillResult
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.screens.drills.drill_card import DrillCard
from fuzbai_app.ui.shell.screen import AppContext, Screen
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row
from fuzbai_app.ui.widgets.notices import Notice

_MOST_ROUNDS = 100


class DrillsScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, shell = context, context.shell
        self._latest: list[DrillResult] = []
        self.notice, self._whose = Notice(), label(style="muted")
        self.lesson = button("", lambda: shell.take_lesson(self._next_step()), primary=True)
        self.steps = [button("", partial(shell.take_lesson, n), step.aim) for n, step in enumerate(STEPS)]
        self._scores = DrillScores(context.settings, context.profiles)
        self.cards = {
            name: DrillCard(name, lambda drill: shell.play_activity(DrillRound(drill, self._scores))) for name in DRILLS
        }
        self.rounds = QTreeWidget()
        self.rounds.setRootIsDecorated(False)
        self.rounds.setHeaderLabels(["Latest rounds", "Drill", "Result", ""])
        self.rounds.setFixedHeight(112)
        for number, width in enumerate((150, 300, 200)):
            self.rounds.setColumnWidth(number, width)
        self.rounds.itemActivated.connect(self._review)
        heading = row(
            label("Lesson", "title"), label("Try each skill once. It takes three minutes.", "muted"), None, spacing=14
        )
        lesson = framed(column(heading, row(self.lesson, None, *self.steps), margin=14), "card")
        cards = row(*map(Stretched, self.cards.values()), spacing=10)
        self.setLayout(column(self.notice, lesson, cards, self._whose, self.rounds, margin=12, spacing=8))

    def showEvent(self, event: QShowEvent) -> None:
        context = self._context
        name, table = context.settings.trainee_name, context.shell.chosen_table()
        for each, step in zip(self.steps, STEPS, strict=True):
            each.setText(f"✓ {TITLES[step.name]}" if step.name in context.settings.lesson_done else TITLES[step.name])
        self.lesson.setText("Go on with the lesson" if self._next_step() else "Take the lesson")
        for card in self.cards.values():
            card.show_scores(self._scores, table)
        self._whose.setText(
            f"These are the results of {shortened(name)} on {shortened(table.name)}. Change either on the Play tab. "
            f"You pass a level with {PASS_MARK} of {ATTEMPTS}."
        )
        self._list_rounds(name)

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
                "Double-click to review" if played.log else "Not recorded",
            ]
            self.rounds.addTopLevelItem(QTreeWidgetItem(cells))
        if not self._latest:
            self.rounds.addTopLevelItem(QTreeWidgetItem(["None yet", "Choose a level above"]))

    def _review(self, item: QTreeWidgetItem) -> None:
        if self._latest and (log := self._latest[self.rounds.indexOfTopLevelItem(item)].log):
            self._context.shell.open_logs([Path(log)])
