"""What the home screen offers, and the profiles that are chosen and made there."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from fuzbai_app.controllers.play.duel import Duel, Lobby
from fuzbai_app.controllers.play.opponents import OpponentCard, next_rung, opponent_cards
from fuzbai_app.controllers.play_flow import PlayFlow
from fuzbai_app.controllers.settings import MAX_NAME, PLACEHOLDER_NAMES
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.seats.ladder import LADDER, Rung
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key, plain
from fuzbai_app.runtime.wording import shortened


class Continuation(NamedTuple):
    """What the first button says and does."""

    title: str
    detail: str
    act: Callable[[], object]


class HomeFlow:
    def __init__(self, play: PlayFlow) -> None:
        self._play, self._shell = play, play.models.shell
        self._settings, self._profiles = play.models.settings, play.models.profiles

    # Profiles

    @property
    def name(self) -> str:
        return self._settings.trainee_name

    @property
    def needs_a_name(self) -> bool:
        return self.name in PLACEHOLDER_NAMES and not self._settings.seen_controls

    def names(self) -> list[str]:
        """The latest to be chosen come first, and then all others that have results."""
        names = [*self._settings.profiles, self.name]
        with suppress(FuzbaiError):  # the Play screen says what is wrong with the profiles
            names += self._profiles.names()
        spellings: dict[str, str] = {}
        for name in names:
            spellings.setdefault(name_key(name), name)
        return list(spellings.values())

    def rating_text(self, name: str) -> str:
        with suppress(FuzbaiError):
            if rating := self._profiles.rating(name):
                return f"Rating {rating.points:.0f}"
        return "No rating yet"

    def add_profile(self, typed: str) -> str:
        """Returns the name as it is kept. One that is known keeps its spelling."""
        name = plain(typed).strip()[:MAX_NAME]
        name = next((known for known in self.names() if name_key(known) == name_key(name)), name)
        self._settings.profiles = [name, *(other for other in self._settings.profiles if other != name)]
        self._shell.save_settings()
        return name

    def choose_profile(self, name: str, then: Callable[[], object]) -> None:
        """A game in progress belongs to whoever began it."""

        def change() -> None:
            self._play.end_game()
            self._play.choose_name(self._settings.trainee_team, self.add_profile(name))
            then()

        if name == self.name:
            then()
        else:
            self._play.unless_kept(change)

    # Ways into a game

    def continuation(self) -> Continuation:
        play, done = self._play, self._settings.lesson_done
        if play.in_progress:
            red, blue = map(shortened, play.session.setup.titles)
            score = "{} : {}".format(*play.session.board.score)
            return Continuation("Continue", f"{red}  {score}  {blue}", self._shell.show_play)
        step = next((n for n, each in enumerate(STEPS) if each.name not in done), None)
        if step is None or next_rung(self._profiles, self.name):
            rung = self.next_rung
            return Continuation("Continue", f"Level {LADDER.index(rung) + 1}: {rung.name}", self._shell.next_opponent)
        if done:
            detail = f"The lesson, step {step + 1} of {len(STEPS)}"
            return Continuation("Continue", detail, lambda: self._shell.take_lesson(step))
        return Continuation("Start here", "Learn to play in three minutes", self._shell.take_lesson)

    @property
    def next_rung(self) -> Rung:
        return next_rung(self._profiles, self.name) or LADDER[0]

    def opponents(self) -> list[OpponentCard]:
        return opponent_cards(self._profiles, self.name)

    def challenge(self, rung: Rung) -> None:
        self._shell.play_activity(self._play.ladder_game(rung), start=True)

    def quick_game(self) -> None:
        self._shell.play_activity(self._play.quick_game)

    def lobby(self) -> Lobby:
        guests = [name for name in PLACEHOLDER_NAMES if name_key(name) != name_key(self.name)]
        return Lobby([guests[0], self.name])

    def start_duel(self, lobby: Lobby) -> None:
        self._shell.play_activity(Duel(lobby, self._settings, self._profiles), start=True)
