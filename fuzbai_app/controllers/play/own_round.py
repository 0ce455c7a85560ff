"""A round of a drill that was made from a player's own games."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt
from fuzbai_app.controllers.play.coached import Round, served_ball, serves
from fuzbai_app.controllers.play.drill import ATTEMPTS
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.drills.own_drills import Conceded, OwnDrill
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.present.scene import MARK, Ribbon
from fuzbai_app.runtime.wording import counted

_GUIDED = 5  # the first attempts, before which a shot's path is drawn
_LEAVE = "Back to the review", Choice.BACK_TO_REVIEW


class OwnRound(Round):
    """It sets no best result, since no two such drills are alike."""

    def __init__(self, drill: OwnDrill, table: Table, settings: Settings, attempts: int = ATTEMPTS) -> None:
        super().__init__(drill, settings, attempts)
        self._drill, self._table = drill, table

    def setup(self, chosen: Setup) -> Setup:
        return replace(super().setup(chosen), table=self._table)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        lines = [
            self._drill.aim.replace(". ", ".\n"),
            f"{self.training.attempts} attempts, from {counted(len(self._drill.balls), 'situation')}.",
        ]
        if isinstance(self._drill, Conceded):
            lines.append(f"For the first {_GUIDED}, a line shows where the ball will go.")
        return Prompt(self._drill.title, "\n".join(lines), [start, _LEAVE])

    def closing_card(self, session: Session) -> Prompt:
        return self.result_card(session, f"{self._drill.title}.", [_LEAVE])

    def marks(self, session: Session) -> Sequence[Ribbon]:
        marks, served = list(super().marks(session)), serves(session)
        if isinstance(self._drill, Conceded) and session.board.mode is PlayMode.SERVE and served < _GUIDED:
            ball, x = served_ball(self._drill, self._table, session.setup.seed, served), self._drill.rod(self._table).x
            ends = [(ball.x, ball.y), (x, ball.y_at(x))]
            if self.training.team:
                ends = [self._table.mirror.point(*end) for end in ends]
            marks.append(Ribbon(np.array([(*end, 0.002) for end in ends]), MARK))
        return marks
