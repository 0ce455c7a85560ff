"""The words on the card between games."""

from fuzbai_app.agents.roster import LADDER
from fuzbai_app.table.events import Call, Event
from fuzbai_app.ui.play.session import Session


def briefing(session: Session) -> str:
    rules = session.setup.rules
    limits = [f"First to {rules.goals} goals"] * bool(rules.goals) + [f"{rules.seconds:g} seconds"]
    length = ", or ".join(limits) + "." if rules.ends else "Free play."
    if session.setup.situation:
        length = "You get one rally from this moment, as often as you like. The panel changes sides."
    if len(session.people) != 1:
        return length
    return f"You play {session.people[0].label}, and hold the rod marked in yellow.\n{length}"


def last_call(session: Session, *calls: Call) -> Event:
    return next((c.event for c in reversed(session.calls) if c.event.call in calls), Event(0.0, calls[0]))


def next_level(session: Session) -> str | None:
    """The agent for a person who has just beaten the one below."""
    winner, ladder = last_call(session, Call.FINISH).team, list(LADDER)
    if winner is None or session.people != [winner]:
        return None
    beaten = session.setup.seats[winner.opponent].player
    return ladder[ladder.index(beaten) + 1] if beaten in ladder[:-1] else None
