"""The ladder: each opponent's card, who comes next, and a game against one of them."""

from dataclasses import replace

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, briefing, length_of, winner
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.opponents import OpponentCard, opponent_cards
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.play.seats.ladder import LADDER, Rung
from fuzbai_app.play.seats.roster import HUMAN

_LEAVE = "The ladder", Choice.LADDER


class LadderGame(GameActivity):
    open_settings = ~(Setting.PLAYERS | Setting.RULES)

    def __init__(self, rung: Rung, settings: Settings, profiles: Profiles) -> None:
        super().__init__(profiles)
        self.rung, self._settings = rung, settings
        self.players = (rung.key, HUMAN) if settings.trainee_team else (HUMAN, rung.key)

    def setup(self, chosen: Setup) -> Setup:
        rules = replace(chosen.rules, kind=RuleSet.TOURNAMENT, golden_goal=self._settings.golden_goal)
        return replace(chosen, rules=rules)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        card = briefing(session, length_of(session.setup.rules), [start, _LEAVE])
        return card._replace(opponent=self._opponent())

    def closing_card(self, session: Session) -> Prompt:
        card = super().closing_card(session)
        review = [offer for offer in card.offers if offer[1] is Choice.REVIEW]
        offers: list[Offer] = [("Rematch", Choice.START), *review, _LEAVE]
        if winner(session) not in session.people:
            return card._replace(offers=offers)
        if self.rung is LADDER[-1]:
            return card._replace(detail="You have beaten the top of the ladder.", offers=offers)
        following = LadderGame(LADDER[LADDER.index(self.rung) + 1], self._settings, self._profiles)
        offers = [(f"Next opponent: {following.rung.name}", following), *review, offers[0], _LEAVE]
        return card._replace(offers=offers)

    def _opponent(self) -> OpponentCard:
        return opponent_cards(self._profiles, self._settings.trainee_name)[LADDER.index(self.rung)]
