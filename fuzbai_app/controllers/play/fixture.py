"""A competition's game of people against an agent, lent to the screen where it is played."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzbai_app.controllers.play.activity import Activity, Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, briefing, length_of, result
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.runtime.errors import FuzbaiError

_LEAVE = "Back to the competition", Choice.LEAVE_FIXTURE


@dataclass(frozen=True)
class Fixture:
    title: str
    setup: Setup
    show: Callable[[Frame, Scoreboard], None]  # for the audience
    finish: Callable[[tuple[int, int], Path | None], None]
    relay: Callable[[], Any] | None  # makes a pipe to the agent's port, if it is remote


@dataclass(frozen=True)
class FixtureGame(Activity):
    fixture: Fixture

    open_settings = Setting(0)
    repeatable = False  # a rematch would overwrite its result

    def setup(self, chosen: Setup) -> Setup:
        return self.fixture.setup

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        return briefing(session, length_of(session.setup.rules), [start, _LEAVE])

    def closing_card(self, session: Session) -> Prompt:
        return result(session, [_LEAVE])

    def next_up(self, session: Session) -> Choice:
        return Choice.LEAVE_FIXTURE

    def relay(self) -> Any:
        return self.fixture.relay() if self.fixture.relay else None

    def watch(self, session: Session) -> None:
        self.fixture.show(session.frame, session.board)

    def finish(self, session: Session) -> None:
        try:
            self.fixture.finish(session.called_score, session.log)
        except FuzbaiError as error:
            raise FuzbaiError(f"The score was not entered, so enter it by hand. {error}") from error
