"""Filling a seat."""

import warnings
from collections.abc import Callable
from pathlib import Path

from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.person.seat import Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.remote import Remote
from fuzbai_app.play.seats.roster import HUMAN, REMOTE, is_file, make_agent


def seat_player(seat: Seat, real_time: bool = False, warn: Callable[[str], None] = warnings.warn) -> Player:
    if seat.player == HUMAN:
        return Person(seat.scheme, seat.assist)
    return Remote() if seat.player == REMOTE and real_time else make_agent(seat.player, real_time, warn)


def seat_debugged(seat: Seat, warn: Callable[[str], None] = warnings.warn) -> Player:
    """An agent file runs in this process."""
    from fuzbai_app.play.seats.debugged_agent import DebuggedAgent

    return DebuggedAgent(Path(seat.player).absolute(), warn) if is_file(seat.player) else seat_player(seat, warn=warn)
