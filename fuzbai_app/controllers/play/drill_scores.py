"""A person's best results in the drills: keeping them, and saying them."""

from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.match.drills import DRILLS, Training
from fuzbai_app.table.params import Params


def keep_best(training: Training, session: Session, settings: Settings) -> None:
    if _counts(session, settings):
        bests = settings.drill_bests.setdefault(session.setup.seats[training.team].label, {})
        bests[training.drill] = max(session.called_score[training.team], bests.get(training.drill, 0))


def drill_briefing(training: Training, session: Session, settings: Settings) -> tuple[str, str]:
    best = _best(training, session, settings)
    record = "" if best is None else f" Your best is {best}."
    return training.drill.capitalize(), f"{DRILLS[training.drill].task}\n{training.attempts} attempts.{record}"


def drill_result(training: Training, session: Session, settings: Settings) -> tuple[str, str]:
    score, best = session.board.score[training.team], _best(training, session, settings) or 0
    title = f"{score} of {training.attempts}"
    if not _counts(session, settings):
        return title, "Best results count only at full speed and with the default parameters."
    return title, f"Your best is {best}." if score < best else "Your best so far."


def _counts(session: Session, settings: Settings) -> bool:
    return settings.speed >= 1 and session.setup.params == Params()


def _best(training: Training, session: Session, settings: Settings) -> int | None:
    return settings.drill_bests.get(session.setup.seats[training.team].label, {}).get(training.drill)
