"""Filling a seat."""

import warnings
from collections.abc import Callable

from fuzbai_app.agents.person import Person
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.remote import Remote
from fuzbai_app.agents.roster import HUMAN, REMOTE, make_agent
from fuzbai_app.match.setup import Seat


def seat_player(seat: Seat, real_time: bool = False, warn: Callable[[str], None] = warnings.warn) -> Player:
    if seat.player == HUMAN:
        return Person(seat.scheme, seat.assist)
    return Remote() if seat.player == REMOTE and real_time else make_agent(seat.player, real_time, warn)
