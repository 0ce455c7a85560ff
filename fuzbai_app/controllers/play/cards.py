"""The words on the card between games."""

from enum import Enum, auto
from typing import NamedTuple

from fuzbai_app.agents.roster import LADDER
from fuzbai_app.controllers.calls import headline
from fuzbai_app.controllers.play.drill_scores import drill_briefing, drill_result
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.table.events import STOPPAGES, Call, Event


class Choice(Enum):
    START = auto()
    RESUME = auto()
    END = auto()
    LEAVE_FIXTURE = auto()
    HARDER = auto()
    REVIEW = auto()


class Prompt(NamedTuple):
    title: str
    detail: str
    offers: list[tuple[str, Choice]]


def prompt(session: Session, settings: Settings, key: str, lent: bool) -> Prompt | None:
    """None while the game runs. `key` starts it, and `lent` says that it is a competition's."""
    setup, mode = session.setup, session.board.mode
    red, blue = (shortened(seat.label) for seat in setup.seats)
    names = red, blue
    leave = (
        [("Back to games", Choice.END)]
        if setup.situation
        else [("Back to the competition", Choice.LEAVE_FIXTURE)] * lent
    )
    if mode is PlayMode.WAITING:
        words = " against ".join(names), _briefing(session)
        if setup.training:
            words = drill_briefing(setup.training, session, settings)
        return Prompt(*words, [(f"Start ({key})", Choice.START), *leave])
    if mode is PlayMode.PAUSED:
        offers = [(f"Resume ({key})", Choice.RESUME), ("Restart", Choice.START), ("End game", Choice.END)]
        return Prompt("Paused", _last_call(session, Call.PAUSE).reason, offers)
    if mode is not PlayMode.FINISHED:
        return None
    again = [(f"Try again ({key})", Choice.START), *leave]
    if setup.training:
        return Prompt(*drill_result(setup.training, session, settings), again)
    if setup.situation:
        return Prompt(headline(_last_call(session, *STOPPAGES - {Call.FINISH}), names), "", again)
    harder, finish = next_level(session), _last_call(session, Call.FINISH)
    offers = leave or [(f"Rematch ({key})", Choice.START), *[(f"Try {harder}", Choice.HARDER)] * bool(harder)]
    score = "{} : {}".format(*sorted(session.board.score, reverse=True))
    return Prompt(
        f"{headline(finish, names)}, {score}", finish.reason, offers + [("Review", Choice.REVIEW)] * bool(session.log)
    )


def _briefing(session: Session) -> str:
    rules = session.setup.rules
    limits = [f"First to {rules.goals} goals"] * bool(rules.goals) + [f"{rules.seconds:g} seconds"]
    length = ", or ".join(limits) + "." if rules.ends else "Free play."
    if session.setup.situation:
        length = "You get one rally from this moment, as often as you like. The panel changes sides."
    if len(session.people) != 1:
        return length
    return f"You play {session.people[0].label}, and hold the rod marked in yellow.\n{length}"


def _last_call(session: Session, *calls: Call) -> Event:
    return next((c.event for c in reversed(session.calls) if c.event.call in calls), Event(0.0, calls[0]))


def paused_by_person(session: Session) -> bool:
    """Every other pause comes with a reason."""
    return session.board.mode is PlayMode.PAUSED and not _last_call(session, Call.PAUSE).reason


def next_level(session: Session) -> str | None:
    """The agent for a person who has just beaten the one below."""
    winner, ladder = _last_call(session, Call.FINISH).team, list(LADDER)
    if winner is None or session.people != [winner]:
        return None
    beaten = session.setup.seats[winner.opponent].player
    return ladder[ladder.index(beaten) + 1] if beaten in ladder[:-1] else None
