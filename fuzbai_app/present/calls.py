"""The referee's calls in words."""

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.runtime.wording import shortened


def headline(event: Event, names: tuple[str, str]) -> str:
    names = shortened(names[0]), shortened(names[1])
    who = "" if event.team is None else names[event.team]
    if event.team is not None and names[0] == names[1]:
        who += f" ({event.team.label})"
    match event.call:
        case Call.GOAL | Call.PENALTY_GOAL:
            return f"{event.call.capitalize()} for {who}"
        case Call.FOUL:
            return f"Foul by {who}"
        case Call.FINISH:
            return f"{who} wins" if who else "A draw"
        case Call.AT_REST:
            return "Ball at rest"
        case _:
            return event.call.capitalize()


def is_news(event: Event) -> bool:
    """Whether a call is worth a line, unlike each serve and pause."""
    return event.call not in (Call.START, Call.SERVE, Call.PAUSE, Call.RESUME)
