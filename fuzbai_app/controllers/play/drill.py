"""A round of a drill, and the best result at it under each name and on each table."""

import zlib
from dataclasses import dataclass, replace

from fuzbai_app.controllers.play.activity import Activity, Announcement
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.match.drills import SPARRING_PARTNER
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.match.training import Training
from fuzbai_app.referee.rules import Rules, RuleSet
from fuzbai_app.table.events import Call, Event
from fuzbai_app.table.params import Params
from fuzbai_app.table.table import FUZBAI, Table
from fuzbai_app.table.table_file import table_to_toml


def score_key(drill: str, table: Table) -> str:
    """In the settings. A table is known by its dimensions, so a new name keeps its scores and a wider goal doesn't."""
    if table.same_as(FUZBAI):
        return drill
    dimensions = table_to_toml(replace(table, name=FUZBAI.name, note=""))
    return f"{drill}@{zlib.crc32(dimensions.encode()):08x}"


@dataclass(frozen=True)
class DrillRound(Activity):
    training: Training
    settings: Settings

    def setup(self, chosen: Setup) -> Setup:
        trainee, partner = chosen.seats[self.training.team], Seat(SPARRING_PARTNER, "Misses")
        seats = (partner, trainee) if self.training.team else (trainee, partner)
        return replace(chosen, seats=seats, rules=Rules(RuleSet.FREE), record=None, task=self.training)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        drill, best = self.training.drill, self._best(session)
        record = "" if best is None else f" Your best on this table is {best}."
        return Prompt(drill.name.capitalize(), f"{drill.aim}\n{self.training.attempts} attempts.{record}", [start])

    def closing_card(self, session: Session, key: str) -> Prompt:
        score, best = session.board.score[self.training.team], self._best(session) or 0
        if not self._counts(session):
            verdict = "Best results count only at full speed and with the default parameters."
        else:
            verdict = f"Your best on this table is {best}." if score < best else "Your best so far on this table."
        return Prompt(f"{score} of {self.training.attempts}", verdict, [(f"Try again ({key})", Choice.START)])

    def announcement(self, event: Event, session: Session) -> Announcement:
        return Announcement(event.reason if event.call is Call.GOAL else "")

    def finish(self, session: Session) -> None:
        if self._counts(session):
            name, key = self._entry(session)
            score = session.called_score[self.training.team]
            self.settings.drill_bests.setdefault(name, {})[key] = max(score, self._best(session) or 0)

    def _counts(self, session: Session) -> bool:
        return self.settings.speed >= 1 and session.setup.params == Params()

    def _entry(self, session: Session) -> tuple[str, str]:
        return session.setup.seats[self.training.team].label, score_key(self.training.drill.name, session.setup.table)

    def _best(self, session: Session) -> int | None:
        name, key = self._entry(session)
        return self.settings.drill_bests.get(name, {}).get(key)
