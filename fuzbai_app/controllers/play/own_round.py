"""A round of a drill that was made from a player's own games."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt
from fuzbai_app.controllers.play.coached import Coached, served_ball, serves
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.drills.own_drills import Conceded, OwnDrill
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.present.scene import MARK, Ribbon
from fuzbai_app.runtime.wording import counted

_ATTEMPTS = 10
_GUIDED = 5  # the first attempts, before which a shot's path is drawn
_LEAVE = "Back to games", Choice.END


class OwnRound(Coached):
    """It sets no best result, since no two such drills are alike."""

    again = "Try again"

    def __init__(self, drill: OwnDrill, table: Table, settings: Settings) -> None:
        self.settings, self._drill, self._table = settings, drill, table
        self._training = DrillTask(drill, settings.trainee_team, _ATTEMPTS, coached=True)

    @property
    def training(self) -> DrillTask:
        return self._training

    def setup(self, chosen: Setup) -> Setup:
        return replace(super().setup(chosen), table=self._table)

    def task_line(self, session: Session) -> str:
        return f"{self._drill.title} · attempt {min(sum(session.board.score) + 1, _ATTEMPTS)} of {_ATTEMPTS}"

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        lines = [
            self._drill.aim.replace(". ", ".\n"),
            f"{_ATTEMPTS} attempts, from {counted(len(self._drill.balls), 'situation')}.",
        ]
        if isinstance(self._drill, Conceded):
            lines.append(f"For the first {_GUIDED}, a line shows where the ball will go.")
        return Prompt(self._drill.title, "\n".join(lines), [start, _LEAVE])

    def closing_card(self, session: Session, key: str) -> Prompt:
        detail = f"{self._drill.title}."
        if miss := self.miss(session):
            detail += "\n\nThe last attempt: " + miss.replace(". ", ".\n")
        score = session.board.score[self.training.team]
        return Prompt(f"{score} of {_ATTEMPTS}", detail, [(f"Try again ({key})", Choice.START), _LEAVE])

    def marks(self, session: Session) -> Sequence[Ribbon]:
        marks, served = list(super().marks(session)), serves(session)
        if isinstance(self._drill, Conceded) and session.board.mode is PlayMode.SERVE and served < _GUIDED:
            ball, x = served_ball(self._drill, self._table, session.setup.seed, served), self._drill.rod(self._table).x
            ends = [(ball.x, ball.y), (x, ball.y_at(x))]
            if self.training.team:
                ends = [self._table.mirror.point(*end) for end in ends]
            marks.append(Ribbon(np.array([(*end, 0.002) for end in ends]), MARK))
        return marks
