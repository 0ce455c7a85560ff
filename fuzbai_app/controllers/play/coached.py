"""What a drill and a step of the lesson share: a cue before each ball, a clock, and a hint after a miss."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from fuzbai_app.controllers.play.activity import Activity, Announcement, Guidance, Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, last_call
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules, RuleSet
from fuzbai_app.core.table.events import STOPPAGES, Call, Event
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.drills.attempt import BallSample
from fuzbai_app.play.drills.catalogue import SPARRING_PARTNER, Drill, Goalkeeping
from fuzbai_app.play.drills.own_drills import Conceded
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.task import game_seeds
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.present.scene import MARK, Ribbon, ring

_VERDICT = 0.9  # s for which an attempt's outcome shows
_CLEAR = 0.6  # s before the ball comes, in which no word covers the table


@lru_cache(4)
def served_ball(drill: Drill, table: Table, seed: int, number: int) -> BallSample:
    """The ball that a game with this seed serves after `number` others, in the trainee's view."""
    random = np.random.default_rng(game_seeds(seed)[1])
    return [drill.serve(table, random) for _ in range(number + 1)][-1]


def serves(session: Session) -> int:
    return sum(called.event.call is Call.SERVE for called in session.calls)


class Coached(Activity):
    open_settings = Setting.SPEED
    settings: Settings

    @property
    @abstractmethod
    def training(self) -> DrillTask: ...

    @abstractmethod
    def task_line(self, session: Session) -> str: ...

    def setup(self, chosen: Setup) -> Setup:
        team = self.training.team
        trainee = replace(chosen.seats[team], player=HUMAN, name=self.settings.trainee_name)
        partner = Seat(SPARRING_PARTNER, "Misses")
        seats = (partner, trainee) if team else (trainee, partner)
        return replace(chosen, seats=seats, rules=Rules(RuleSet.FREE), task=self.training)

    @property
    def blocks(self) -> bool:
        return isinstance(self.training.drill, Goalkeeping | Conceded)

    def score_names(self, session: Session) -> tuple[str, str]:
        made = "Blocked" if self.blocks else "Made"
        return ("Missed", made) if self.training.team else (made, "Missed")

    def goal_tags(self, session: Session) -> tuple[str, str]:
        red, blue = super().goal_tags(session)
        if not self.blocks:
            return red, blue
        return ("", blue) if self.training.team else (red, "")

    def announcement(self, event: Event, session: Session) -> Announcement:
        return Announcement(cheered=event.call is Call.GOAL and event.team is self.training.team)

    def miss(self, session: Session) -> str:
        """Why the last attempt failed, if it did."""
        last = last_call(session, Call.GOAL)
        return last.reason if last.team is self.training.team.opponent else ""

    def guidance(self, session: Session) -> Guidance:
        drill, waiting = self.training.drill, session.board.mode is PlayMode.SERVE
        left = drill.seconds
        if not waiting:
            left = max(0.0, left - (session.frame.time - last_call(session, Call.SERVE).time))
        cue = self._cue(session) if waiting else ""
        return Guidance(self.task_line(session), left if drill.timed else None, drill.seconds, cue, self.miss(session))

    def _cue(self, session: Session) -> str:
        last = last_call(session, Call.GOAL)
        if last.team is not None and session.frame.time - last.time < _VERDICT:
            return f"{last.reason}!" if last.team is self.training.team else "Miss"
        return "Watch the ring" if self._until_serve(session) > _CLEAR else ""

    def _until_serve(self, session: Session) -> float:
        waited = session.frame.time - last_call(session, Call.START, *STOPPAGES).time
        return max(0.0, self.training.serve_wait * TICK - waited)

    def marks(self, session: Session) -> Sequence[Ribbon]:
        """A ring closes on the place where the ball will appear, and is as small as the ball when it does."""
        if session.board.mode is not PlayMode.SERVE:
            return ()
        table = session.setup.played_table
        ball = served_ball(self.training.drill, table, session.setup.seed, serves(session))
        return [self.ring_at(table, ball.x, ball.y, table.ball_radius + 0.04 * self._until_serve(session), MARK)]

    def ring_at(self, table: Table, x: float, y: float, radius: float, colour: str) -> Ribbon:
        """At a place in the trainee's view."""
        if self.training.team:
            x, y = table.mirror.point(x, y)
        return ring(x, y, radius, colour, width=0.006)


class Round(Coached):
    """A set number of attempts at one drill."""

    def __init__(self, drill: Drill, settings: Settings, attempts: int) -> None:
        self.settings = settings
        self._training = DrillTask(drill, settings.trainee_team, attempts, coached=True)

    @property
    def training(self) -> DrillTask:
        return self._training

    def task_line(self, session: Session) -> str:
        attempts = self.training.attempts
        return f"{self.training.drill.title} · attempt {min(sum(session.board.score) + 1, attempts)} of {attempts}"

    def card(self, session: Session) -> Prompt:
        card, drill = super().card(session), self.training.drill
        if session.board.mode is not PlayMode.WAITING:
            return card
        limit = f"\nYou have {drill.seconds:g} seconds for each ball." if drill.timed else ""
        return card._replace(detail=card.detail + limit, shows_controls=True)

    def key_to_show(self, session: Session) -> str:
        """Until the hint after a miss takes its place."""
        if self.miss(session):
            return ""
        return "slide" if self.blocks or session.board.mode is PlayMode.SERVE else "kick"

    def result_card(self, session: Session, detail: str, offers: list[Offer]) -> Prompt:
        if miss := self.miss(session):
            detail += "\n\nThe last attempt: " + miss.replace(". ", ".\n")
        title = f"{session.board.score[self.training.team]} of {self.training.attempts}"
        return Prompt(title, detail, [("Try again", Choice.START), *offers])
