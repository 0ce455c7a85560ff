"""A round of a drill, and the best result at it under each name and on each table."""

import zlib
from dataclasses import dataclass, replace

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt
from fuzbai_app.controllers.play.coached import Round, serves
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.drills.catalogue import LEVELS, Drill, drill_named
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.runtime.errors import FuzbaiError

ATTEMPTS = 10
PASS_MARK = 6  # of those, from which the next level is offered
_LEAVE = "All drills", Choice.DRILLS


def score_key(drill: str, table: Table) -> str:
    """A table is known by its dimensions, so a new name keeps its scores and a wider goal doesn't."""
    if table.same_as(FUZBAI):
        return drill
    dimensions = table_to_toml(replace(table, name=FUZBAI.name, note=""))
    return f"{drill}@{zlib.crc32(dimensions.encode()):08x}"


@dataclass(frozen=True)
class DrillScores:
    """Of whoever plays now."""

    settings: Settings
    profiles: Profiles

    def best(self, drill: Drill, table: Table) -> int | None:
        """Profiles that can't be read have none."""
        try:
            return self.profiles.best(self.settings.trainee_name, score_key(drill.code, table))
        except FuzbaiError:
            return None

    def next_level(self, name: str, table: Table) -> Drill:
        """The one after the highest that was passed."""
        passed = [level for level in LEVELS if (self.best(drill_named(name, level), table) or 0) >= PASS_MARK]
        return drill_named(name, min(max(passed, default=0) + 1, LEVELS[-1]))


class DrillRound(Round):
    open_settings = Setting.SPEED | Setting.PARAMETERS

    def __init__(self, drill: Drill, scores: DrillScores, attempts: int = ATTEMPTS) -> None:
        super().__init__(drill, scores.settings, attempts)
        self._scores, self._slowed, self._verdict = scores, False, ""

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        drill = self.training.drill
        best = self._scores.best(drill, session.setup.table)
        record = "" if best is None else f" Your best on this table is {best}."
        aim = drill.aim.replace(". ", ".\n")
        detail = f"{aim}\n{drill.difficulty}. {self.training.attempts} attempts.{record}"
        return Prompt(drill.title, detail, [start, _LEAVE])

    def closing_card(self, session: Session) -> Prompt:
        drill, score = self.training.drill, session.board.score[self.training.team]
        offers: list[Offer] = []
        lines = [f"{drill.title}. {self._verdict}"]
        if drill.level in LEVELS[:-1] and score >= PASS_MARK:
            harder = drill_named(drill.name, drill.level + 1)
            offers.append((f"Level {harder.level}", DrillRound(harder, self._scores)))
        elif drill.level in LEVELS[:-1]:
            lines.append(f"You need {PASS_MARK} to pass this level.")
        if session.log:
            offers.append(("Review", Choice.REVIEW))
        return self.result_card(session, "\n".join(lines), [*offers, _LEAVE])

    def watch(self, session: Session) -> None:
        """Speed can change during a round."""
        if not serves(session):
            self._slowed = False
        elif session.running:
            self._slowed |= self.settings.speed < 1

    def finish(self, session: Session) -> None:
        training, table = self.training, session.setup.table
        score, best = session.called_score[training.team], self._scores.best(training.drill, table)
        objection = self._objection(session)
        if objection:
            self._verdict = f"This round doesn't count toward your best, since {objection}."
        elif best is None or score > best:
            self._verdict = "Your best so far on this table."
        else:
            self._verdict = f"Your best on this table is {best}."
        name, key = self.settings.trainee_name, score_key(training.drill.code, table)
        self._scores.profiles.add_round(name, key, score, training.attempts, not objection, session.log)

    def _objection(self, session: Session) -> str:
        """Why the round doesn't count toward the best, if it doesn't."""
        if self._slowed:
            return "the game was slowed"
        if session.setup.params != Params():
            return "the parameters were changed"
        if session.setup.seats[self.training.team].assist is Assist.MUCH:
            return "Assist was set to Much"
        return "a ball was served again" if serves(session) > self.training.attempts else ""
