"""What the guided review hands to the Play screen: a try at one moment, and the drill at its end."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from fuzbai_app.analysis.advice.results import PracticeKind
from fuzbai_app.analysis.chances.results import Cover
from fuzbai_app.analysis.guide.faults import Exercise
from fuzbai_app.analysis.guide.key_moments import Happening, KeyMoment
from fuzbai_app.analysis.shots import Shot
from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.play.activity import Activity
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, last_call, names
from fuzbai_app.controllers.play.drill import ATTEMPTS, DrillRound, DrillScores
from fuzbai_app.controllers.play.own_round import OwnRound
from fuzbai_app.controllers.play.practice import Practice, practice_at
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.review.advice import drill_in
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.table.events import STOPPAGES, Call
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.drills.own_drills import Conceded, OwnDrill
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.present.calls import headline
from fuzbai_app.recording.log import MatchLog

TRIES = 3  # at one moment, since the first ball comes as a surprise
_DEFENDING = Happening.CONCEDED, Happening.ESCAPED
Tried = Callable[[str], None]  # is told the result, in words


class ReviewRound(OwnRound):
    """It is not recorded. It tells the review its result, and leads back there."""

    worth_keeping = False

    def __init__(
        self, title: str, drill: OwnDrill, table: Table, settings: Settings, attempts: int, tried: Tried
    ) -> None:
        super().__init__(drill, table, settings, attempts)
        self._title, self._tried = title, tried

    def setup(self, chosen: Setup) -> Setup:
        return replace(super().setup(chosen), record=None)

    def task_line(self, session: Session) -> str:
        attempts = self.training.attempts
        return f"{self._title} · ball {min(sum(session.board.score) + 1, attempts)} of {attempts}"

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        detail = f"{self._drill.aim} You get {self.training.attempts} balls.".replace(". ", ".\n")
        return super().opening_card(session, start)._replace(title=self._title, detail=detail)

    def closing_card(self, session: Session) -> Prompt:
        _, _, hint = self.miss(session).partition(". ")  # after the call, such as "Let through"
        detail = f"On the last ball:\n{hint}".replace(". ", ".\n") if hint else ""
        offers: list[Offer] = [("Back to the review", Choice.BACK_TO_REVIEW), ("Try again", Choice.START)]
        return Prompt(self._result(session), detail, offers)

    def finish(self, session: Session) -> None:
        self._tried(f"{self._result(session)}.")

    def _result(self, session: Session) -> str:
        balls = f"{session.called_score[self.training.team]} of {self.training.attempts} balls"
        if isinstance(self._drill, Conceded):
            return f"You blocked {balls}"
        return f"You scored with {balls}" if self._drill.role is Role.ATTACK else f"You got {balls} through"


@dataclass(frozen=True, kw_only=True)
class RallyTry(Practice):
    tried: Tried

    def finish(self, session: Session) -> None:
        self.tried(f"{headline(last_call(session, *STOPPAGES - {Call.FINISH}), names(session))}.")


def try_at(
    log: MatchLog, team: Team, moment: KeyMoment, cover: Cover | None, models: SharedModels, tried: Tried
) -> Activity:
    """The moment's own ball, a few times. If no such ball can be served, it is the whole rally from just before."""
    roles: list[Role] = []
    if moment.happening in _DEFENDING:
        kind, title = PracticeKind.CONCEDED, "Stop that shot"
        stopper = moment.example.stopped_by if isinstance(moment.example, Shot) else cover.rod if cover else None
        roles = [Role.GOALKEEPER, Role.DEFENCE]
        if stopper is not None and ROD_TEAMS[stopper] is team:
            roles.insert(0, ROD_ROLES[stopper])
    else:
        kind, title = PracticeKind.WASTED, "Play that ball again"
        if moment.rod is not None and ROD_TEAMS[moment.rod] is team:
            roles = [ROD_ROLES[moment.rod]]
    for role in roles:
        if (drill := drill_in(log, team, role, kind, [moment.time])).balls:
            return ReviewRound(title, drill, log.table, models.settings, TRIES, tried)
    return RallyTry(**vars(practice_at(log, moment.start, models.tuning.params, team)), tried=tried)


def drill_for(
    log: MatchLog, team: Team, exercise: Exercise, times: list[float], models: SharedModels, tried: Tried
) -> Activity:
    """With the balls that the player had at these times, or else the standard drill that comes closest."""
    if (drill := drill_in(log, team, exercise.role, exercise.kind, times)).balls:
        return ReviewRound(exercise.title, drill, log.table, models.settings, ATTEMPTS, tried)
    scores = DrillScores(models.settings, models.profiles)
    return DrillRound(scores.next_level(exercise.drill, models.shell.chosen_table()), scores)
