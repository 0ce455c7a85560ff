"""The Competition screen's model: the open folder, and the scheduler's process. No Qt here."""

import re
import time
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from fuzbai_app.competition import scheduler_process as m
from fuzbai_app.competition.listings import ROUNDS, sides, state_text
from fuzbai_app.competition.model import Competition, CompetitionGame, Entrant, Format, Score
from fuzbai_app.competition.organiser import set_score
from fuzbai_app.competition.scheduler import SchedulerStatus, game_setup
from fuzbai_app.competition.store import Store, create
from fuzbai_app.controllers.play.fixture import Fixture
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN
from fuzbai_app.spectators.sources import table_views

_DIED = "The competition's process stopped unexpectedly. Finished games are kept: press Start."
_GUEST_STAYS = 1.0  # s for which another screen's game is shown after its last frame
_SAMPLE = ("pro", "blitz", "club", "rookie", "idle")


def create_competition(home: Path, name: str, format_: Format, params: Params) -> Path:
    """Returns its folder. It is played with these parameters, on the table that they were made for."""
    if not (name := re.sub(r"[^\w ()-]+", "-", name).strip(" -")):
        raise FuzbaiError("Give the competition a name.")
    played_on = params.own_table or FUZBAI
    if not played_on.has_rods:
        raise FuzbaiError(
            f"The parameters were made for {played_on.name}, whose rods are unknown, so nobody can play on it. "
            "Choose other parameters."
        )
    create(home / name, replace(format_, params=params.tied_to(played_on).to_toml()), [])
    return home / name


def create_sample(home: Path) -> Path:
    folder = next(path for n in count(1) if not (path := home / f"Sample {n}").exists())
    create(folder, Format(), [Entrant(n, name.title(), name) for n, name in enumerate(_SAMPLE, 1)])
    return folder


class CompetitionSession:
    def __init__(self, folder: Path, host: str, allowed_hosts: tuple[str, ...] = ()) -> None:
        self.store = Store(folder)
        self.options = m.SchedulerOptions(self.store.folder, host, allowed_hosts)
        self.competition = self.store.read()  # as of the last `read`
        self._guest: ShownTable | None = None  # a game that is played on another screen
        self._start_process()

    def _start_process(self) -> None:
        self.status = SchedulerStatus()
        self.process: ParentEnd[m.Order, m.Report] = ParentEnd(m.run_scheduler, _DIED)
        self.process.send(self.options)

    def close(self) -> None:
        self.process.close()
        self.store.close()

    def reopen(self, host: str) -> None:
        self.process.close()
        self.options = replace(self.options, host=host)
        self._start_process()

    def read(self) -> Competition:
        self.competition = self.store.read()
        return self.competition

    def set_real_time(self, wanted: bool) -> None:
        self.options = replace(self.options, real_time=wanted)
        self.process.send(self.options)

    def allow(self, host_names: tuple[str, ...]) -> None:
        self.options = replace(self.options, allowed_hosts=host_names)
        self.send(self.options)

    def send(self, order: m.Order) -> None:
        if not self.process.alive:
            self.reopen(self.options.host)
        self.process.send(order)

    def seat_for(self, team: int) -> Any:
        """The table's end of a pipe to this remote team's port."""
        ours, theirs = SPAWN.Pipe()
        with ours:
            self.send(m.Route(team, ours))
        return theirs

    def poll(self) -> list[str]:
        """Returns what went wrong."""
        problems = []
        for report in self.process.receive():
            if isinstance(report, Problem):
                problems.append(report.text)
            else:
                self.status = report
        if not self.process.alive:
            self.status = SchedulerStatus()
        return problems

    def table_of(self, game: CompetitionGame) -> int | None:
        """Where it is being played."""
        return next((table for table, running in self.status.running.items() if running.game.key == game.key), None)

    def is_paused(self, game: CompetitionGame) -> bool:
        table = self.table_of(game)
        return table is not None and self.status.running[table].board.mode is PlayMode.PAUSED

    def state_of(self, game: CompetitionGame) -> str:
        if (table := self.table_of(game)) is not None:
            return f"{'paused' if self.is_paused(game) else 'playing'} at table {table + 1}"
        if teams := self.status.missing.get(game.key):
            return "waiting for " + " and ".join(self.store.read().teams[team].name for team in teams)
        return state_text(game)

    def shown_tables(self) -> list[ShownTable]:
        guests = [self._guest] if self._guest and time.perf_counter() - self._guest.stamp < _GUEST_STAYS else []
        return table_views(self.competition, self.status) + guests

    def fixture(self, game: CompetitionGame, scheme: Scheme) -> Fixture:
        """A knock-out game, for the screen on which people will play it."""
        competition, title = self.store.read(), ROUNDS[game.tie]
        agent, names = competition.teams[game.red], sides(competition, game)
        setup = game_setup(self.store, game, (Seat(agent.agent, names[0]), Seat(HUMAN, names[1], scheme)))

        def show(frame: Frame, board: Scoreboard) -> None:
            self._guest = ShownTable(title, names, setup.played_table, time.perf_counter(), frame, board, ())

        def finish(score: Score, log: Path | None) -> None:
            with Store(self.store.folder) as kept:  # this session may be closed by now
                set_score(kept, game, score, log)

        return Fixture(title, setup, show, finish, partial(self.seat_for, agent.id) if agent.port else None)
