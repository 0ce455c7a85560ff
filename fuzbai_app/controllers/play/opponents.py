"""The built-in agents as a person meets them: name, style and record."""

from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.profiles.store import WinRecord
from fuzbai_app.play.seats.ladder import LADDER, RUNGS
from fuzbai_app.play.seats.roster import HUMAN


def level_name(key: str) -> str:
    rung = RUNGS[key]
    return f"{LADDER.index(rung) + 1} · {rung.name}"


def seat_name(seat: Seat) -> str:
    """As the screen shows it. A log keeps the level's key."""
    return RUNGS[seat.label].name if seat.player != HUMAN and seat.label in RUNGS else seat.label


def record_text(record: WinRecord) -> str:
    counts = zip(record, ("won", "drawn", "lost"), strict=True)
    return ", ".join(f"{count} {word}" for count, word in counts if count)
