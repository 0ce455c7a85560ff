"""The card between games, and the words that several kinds of game put on it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from fuzbai_app.controllers.play.opponents import OpponentCard
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.calls import headline
from fuzbai_app.runtime.wording import counted, shortened

if TYPE_CHECKING:
    from fuzbai_app.controllers.play.activity import Activity


class Choice(Enum):
    START = auto()
    RESUME = auto()
    END = auto()
    LEAVE_FIXTURE = auto()
    LEVEL = auto()
    REVIEW = auto()
    BACK_TO_REVIEW = auto()  # as it was left
    PROGRESS = auto()
    DRILLS = auto()
    FIRST_GAME = auto()
    LADDER = auto()
    SETTINGS = auto()
    HOME = auto()


Offer = tuple[str, "Choice | Activity"]  # an activity is played in place of this one


class Statistic(NamedTuple):
    title: str
    own: str
    other: str


class Practise(NamedTuple):
    drill: str
    tip: str


class Debrief(NamedTuple):
    statistics: list[Statistic]
    best_goal: tuple[str, Event] | None  # with its story
    practise: Practise | None
    why: str = ""  # it was won or lost
    sides: tuple[str, str] = ("", "")  # whose the statistics are
    ratings: Sequence[str] = ()


class Prompt(NamedTuple):
    title: str
    detail: str
    offers: list[Offer]
    debrief: Debrief | None = None
    shows_controls: bool = False
    opponent: OpponentCard | None = None
    celebrates: bool = False  # a person has won


def names(session: Session) -> tuple[str, str]:
    red, blue = session.setup.titles
    return shortened(red), shortened(blue)


def goal_tags(session: Session) -> tuple[str, str]:
    """For red's goal and for blue's."""
    if len(session.people) != 1:
        return ("RED\nGOAL", "BLUE\nGOAL") if session.people else ("", "")
    own, other = "YOUR\nGOAL", "SCORE\nHERE"
    return (other, own) if session.people[0] else (own, other)


def length_of(rules: Rules) -> str:
    if not rules.ends:
        return "Free play."
    time = f"{rules.seconds:g} seconds."
    ends = f"The game ends at {counted(rules.goals, 'goal')}, or after" if rules.goals else "The game lasts"
    return f"{ends} {time}" + (" If it is level then, the next goal wins." if rules.golden_goal else "")


def briefing(session: Session, detail: str, offers: list[Offer]) -> Prompt:
    if len(session.people) == 1:
        detail = f"You play {session.people[0].label}, and hold the rod marked in yellow.\n{detail}"
    elif session.people:
        detail = f"Red holds the striped rod, and blue the yellow one.\n{detail}"
    return Prompt(" against ".join(names(session)), detail, offers)


def result(session: Session, offers: list[Offer]) -> Prompt:
    finish, score = last_call(session, Call.FINISH), session.board.score
    if session.log:
        offers = [*offers, ("Review", Choice.REVIEW)]
    title = f"{headline(finish, names(session))}, {max(score)} : {min(score)}"
    return Prompt(title, finish.reason, offers, celebrates=finish.team in session.people)


def winner(session: Session) -> Team | None:
    return last_call(session, Call.FINISH).team


def last_call(session: Session, *calls: Call) -> Event:
    return next((c.event for c in reversed(session.calls) if c.event.call in calls), Event(0.0, calls[0]))


def paused_by_person(session: Session) -> bool:
    """Every other pause comes with a reason."""
    return session.board.mode is PlayMode.PAUSED and not last_call(session, Call.PAUSE).reason
