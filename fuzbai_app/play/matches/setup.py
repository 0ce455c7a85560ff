"""All that decides a game."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.matches.task import Task
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist
from fuzbai_app.play.seats.person.seat import Person, Scheme
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.remote import Remote
from fuzbai_app.play.seats.roster import BUILT_IN, HUMAN, REMOTE, is_file, make_agent, shown
from fuzbai_app.recording.log import NOT_BUILT_IN
from fuzbai_app.runtime.errors import FuzbaiError


def check_playable(table: Table) -> None:
    if not table.has_rods:
        raise FuzbaiError(f"Nobody can play on {table.name}: its rods are unknown.")


@dataclass(frozen=True)
class Seat:
    player: str  # a name from the roster, or an agent file's path
    name: str = ""  # as shown; the player's own if empty
    scheme: Scheme = Scheme.AUTO
    assist: Assist = DEFAULT_ASSIST

    @property
    def label(self) -> str:
        return self.name or shown(self.player)

    @property
    def title(self) -> str:
        """People read this name. Logs and JSON keep `label`."""
        return self.name or player_title(self.label)


def seat_player(seat: Seat, real_time: bool = False, warn: Callable[[str], None] = warnings.warn) -> Player:
    if seat.player == HUMAN:
        return Person(seat.scheme, seat.assist)
    return Remote() if seat.player == REMOTE and real_time else make_agent(seat.player, real_time, warn)


def seat_debugged(seat: Seat, warn: Callable[[str], None] = warnings.warn) -> Player:
    """An agent file runs in this process."""
    from fuzbai_app.play.seats.debugged_agent import DebuggedAgent

    return DebuggedAgent(Path(seat.player).absolute(), warn) if is_file(seat.player) else seat_player(seat, warn=warn)


@dataclass(frozen=True)
class Setup:
    seats: tuple[Seat, Seat]  # red, blue
    rules: Rules = field(default_factory=Rules)
    params: Params = field(default_factory=Params)
    seed: int = 0
    record: Path | None = None  # the folder for its log
    task: Task = field(default_factory=Task)
    unpaced: bool = False  # at full speed, and with its log kept safe by the wall clock alone
    table: Table = FUZBAI

    def __post_init__(self) -> None:
        check_playable(self.table)

    @cached_property
    def played_table(self) -> Table:
        """This is the table with or without its ramps, as the parameters have it."""
        return fit_together(self.params, self.table)[1]

    @property
    def built_in(self) -> str:
        """This is the built-in agent on each side, as a log's header has them."""
        return " ".join(seat.player if seat.player in BUILT_IN else NOT_BUILT_IN for seat in self.seats)

    @property
    def titles(self) -> tuple[str, str]:
        return self.seats[0].title, self.seats[1].title

    @property
    def needs_real_time(self) -> bool:
        return any(seat.player == REMOTE or is_file(seat.player) for seat in self.seats)
