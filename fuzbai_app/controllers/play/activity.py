"""What is played on the Play screen: a game, a drill, a practice or a competition's fixture.

The flow knows only this interface. For another kind, subclass `Activity` and hand one to `PlayFlow.play`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Flag, auto
from typing import Any, NamedTuple

from fuzbai_app.controllers.bindings import Controller
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, goal_tags, last_call, names
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import GOALS, Call, Event
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.roster import is_path
from fuzbai_app.present.calls import headline
from fuzbai_app.present.scene import Ribbon


class Setting(Flag):
    """What the settings let a person choose."""

    PLAYERS = auto()
    RULES = auto()
    LENGTH = auto()
    TABLE = auto()
    SPEED = auto()
    PARAMETERS = auto()


class Announcement(NamedTuple):
    """How the screen marks a call."""

    title: str = ""  # of the banner, which doesn't show without one
    detail: str = ""
    listed: bool = False  # among the referee's calls
    cheered: bool = False


class Guidance(NamedTuple):
    """What is written over the table during play. Empty parts don't show."""

    task: str = ""  # at the top
    seconds_left: float | None = None  # a clock beside the task, with a bar
    seconds: float = 0.0  # when the bar is full
    cue: str = ""  # large, in the middle
    hint: str = ""  # at the bottom


class Activity(ABC):
    open_settings = ~Setting(0)  # the rest it decides itself
    repeatable = True  # whether it may be played again once it is finished
    worth_keeping = True  # whether the person is asked before it is abandoned
    players: tuple[str, str] | None = None  # who is seated at first, if not those whom the person chose
    celebrates = False  # with a countdown before each serve, and a show and a replay after each goal
    controllers: Mapping[Team, Controller] | None = None  # if people joined with devices of their own

    @abstractmethod
    def setup(self, chosen: Setup) -> Setup:
        """The next game, from the one that the panel describes."""

    @abstractmethod
    def opening_card(self, session: Session, start: Offer) -> Prompt: ...

    @abstractmethod
    def closing_card(self, session: Session) -> Prompt: ...

    def card(self, session: Session) -> Prompt:
        """What shows while the game doesn't run."""
        match session.board.mode:
            case PlayMode.WAITING:
                return self.opening_card(session, ("Start", Choice.START))
            case PlayMode.PAUSED:
                offers: list[Offer] = [("Resume", Choice.RESUME), ("Restart", Choice.START), ("End game", Choice.END)]
                reason = last_call(session, Call.PAUSE).reason
                return Prompt("Paused", reason, offers, shows_controls=bool(session.people))
            case _:
                return self.closing_card(session)

    def announcement(self, event: Event, session: Session) -> Announcement:
        if event.call in (Call.FINISH, Call.NOTE):
            return Announcement(listed=True)
        detail = "" if event.call is Call.GOAL else event.reason
        return Announcement(headline(event, names(session)), detail, listed=True, cheered=event.call in GOALS)

    def next_up(self, session: Session) -> "Choice | Activity | None":
        """What `Choice.START` leads to once this is finished, if not to the same again."""
        return None

    def score_names(self, session: Session) -> tuple[str, str]:
        """Beside red's score and blue's."""
        red, blue = (
            seat.title if seat.name or is_path(seat.player) else seat.title.title() for seat in session.setup.seats
        )
        return red, blue

    def goal_tags(self, session: Session) -> tuple[str, str]:
        return goal_tags(session)

    def key_to_show(self, session: Session) -> str:
        """An action whose key shows even if the person knows it."""
        return ""

    def guidance(self, session: Session) -> Guidance:
        return Guidance()

    def marks(self, session: Session) -> Sequence[Ribbon]:
        """Drawn on the table."""
        return ()

    def relay(self) -> Any:
        """A new pipe to a remote red whose port is elsewhere, if there is one."""
        return None

    def watch(self, session: Session) -> None:  # noqa: B027
        """Called for each picture, also while the screen is hidden."""

    def finish(self, session: Session) -> None:  # noqa: B027
        """The game was played to its end. A `FuzbaiError` is shown to the person."""
