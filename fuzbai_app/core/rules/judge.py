"""Judging a rally. The referee keeps the clock and the score, and asks a judge about each frame of play."""

from abc import ABC, abstractmethod

from fuzbai_app.core.rules.goal_inference import AbsenceWatcher
from fuzbai_app.core.rules.possession import PossessionRule
from fuzbai_app.core.rules.rally import RallyRules
from fuzbai_app.core.rules.reasons import event_for
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.rules.rulings import NOBODY
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team


class Judge(ABC):
    possession: PossessionRule | None = None  # if it times how long a rod keeps the ball

    @abstractmethod
    def new_rally(self) -> None:
        """The ball was put into play."""

    @abstractmethod
    def watch(self, frame: Frame, seconds: float) -> Event | None:
        """The call for a frame that came `seconds` after the one before, if any."""

    @property
    def scorer(self) -> Team | None:
        """Who will have scored, while the ball is in a goal."""
        return None

    def ending(self, score: tuple[int, int]) -> str | None:
        """After each rally: why there is no next one, apart from the rules' limits."""
        return None


class GameJudge(Judge):
    """The rules of the game, for frames that may lose the ball."""

    def __init__(self, rules: Rules, table: Table, spins: bool = True, infers: bool = True) -> None:
        """A simulator's own frames never lose the ball, and are judged sooner without `infers`."""
        self._table, self._rally = table, RallyRules(rules, spins)
        self.possession = self._rally.possession if rules.calls_fouls else None
        self._infers, self._absences = infers, AbsenceWatcher(table)

    def new_rally(self) -> None:
        self._rally.new_rally()
        self._absences = AbsenceWatcher(self._table)

    @property
    def scorer(self) -> Team | None:
        scorer = self._rally.goal.scorer
        return None if scorer == NOBODY else Team(scorer)

    def watch(self, frame: Frame, seconds: float) -> Event | None:
        if self._infers and (inferred := self._absences.watch(frame)):
            return inferred
        return event_for(self._rally.watch(self._table, frame.time, seconds, frame.as_list()), frame.time)
