"""An ordinary game, as the panel describes it."""

from fuzbai_app.agents.roster import LADDER
from fuzbai_app.controllers.play.activity import Activity
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, briefing, last_call, length_of, result
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.match.setup import Setup
from fuzbai_app.table.events import Call


class Game(Activity):
    def setup(self, chosen: Setup) -> Setup:
        return chosen

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        return briefing(session, length_of(session.setup.rules), [start])

    def closing_card(self, session: Session, key: str) -> Prompt:
        offers = [(f"Rematch ({key})", Choice.START)]
        if harder := next_level(session):
            offers.append((f"Try {harder}", Choice.HARDER))
        return result(session, offers)


def next_level(session: Session) -> str | None:
    """The agent for a person who has just beaten the one below."""
    winner, ladder = last_call(session, Call.FINISH).team, list(LADDER)
    if winner is None or session.people != [winner]:
        return None
    beaten = session.setup.seats[winner.opponent].player
    return ladder[ladder.index(beaten) + 1] if beaten in ladder[:-1] else None
