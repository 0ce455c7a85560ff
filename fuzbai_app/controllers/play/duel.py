"""Two people: how each joins with a device of their own, and the games that they then play."""

from dataclasses import dataclass, field, replace

from fuzbai_app.controllers.bindings import Controller, InputDevice
from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, briefing, length_of, names, winner
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.play.seats.roster import HUMAN


@dataclass
class Lobby:
    names: list[str]  # red's and blue's
    controllers: dict[Team, Controller] = field(default_factory=dict)
    best_of: int = 1

    @property
    def ready(self) -> bool:
        return len(self.controllers) == len(Team)

    def join(self, controller: Controller, team: Team | None = None) -> bool:
        """Whether it took a side. The left keys prefer red, which is on the left, and the others blue."""
        first = Team(controller.device is not InputDevice.KEYS) if team is None else team
        free = [side for side in (first, first.opponent) if side not in self.controllers]
        if not free or controller in self.controllers.values():
            return False
        self.controllers[free[0]] = controller
        return True

    def keep_pads(self, plugged: list[int]) -> None:
        """A gamepad that was unplugged frees its side."""
        self.controllers = {team: c for team, c in self.controllers.items() if c.pad is None or c.pad in plugged}


class Duel(GameActivity):
    """A drawn game counts for neither."""

    open_settings = ~(Setting.PLAYERS | Setting.RULES)
    players = HUMAN, HUMAN

    def __init__(self, lobby: Lobby, settings: Settings, profiles: Profiles) -> None:
        super().__init__(profiles)
        self._settings, self._names, self._best_of = settings, list(lobby.names), lobby.best_of
        self.controllers = dict(lobby.controllers)
        self.wins = [0, 0]

    @property
    def _decided(self) -> bool:
        return max(self.wins) > self._best_of / 2

    def setup(self, chosen: Setup) -> Setup:
        if self._decided:
            self.wins = [0, 0]
        red, blue = (replace(seat, name=name) for seat, name in zip(chosen.seats, self._names, strict=True))
        rules = replace(chosen.rules, kind=RuleSet.TOURNAMENT, golden_goal=self._settings.golden_goal)
        return replace(chosen, seats=(red, blue), rules=rules)

    def finish(self, session: Session) -> None:
        if (team := winner(session)) is not None:
            self.wins[team] += 1
        super().finish(session)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        lines = [length_of(session.setup.rules), *([self._standing(session)] if self._best_of > 1 else [])]
        return briefing(session, "\n".join(lines), [start])

    def closing_card(self, session: Session) -> Prompt:
        card = super().closing_card(session)
        if self._best_of == 1:
            return card
        if self._decided:
            title = f"{names(session)[self.wins[1] > self.wins[0]]} wins the match"
            return card._replace(title=title, detail=f"By {max(self.wins)} games to {min(self.wins)}.")
        offers = [("Next game", Choice.START), *card.offers[1:]]
        return card._replace(detail=self._standing(session), offers=offers, celebrates=False)

    def _standing(self, session: Session) -> str:
        red, blue = self.wins
        lead = f"{names(session)[blue > red]} leads" if red != blue else "it is"
        return f"Best of {self._best_of}: {lead} {max(red, blue)} : {min(red, blue)} in games."
