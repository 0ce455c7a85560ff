"""The Competition screen's model: the open folder, and the scheduler's process. No Qt here."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzbai_app.competition import scheduler_process as m
from fuzbai_app.competition.listings import state_text
from fuzbai_app.competition.model import Competition, CompetitionGame
from fuzbai_app.competition.scheduler import SchedulerStatus
from fuzbai_app.competition.store import Store
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN

_DIED = "The competition's process stopped unexpectedly. Finished games are kept: press Start."


class CompetitionSession:
    def __init__(self, folder: Path, host: str, allowed_hosts: tuple[str, ...] = ()) -> None:
        self.store = Store(folder)
        self.options = m.SchedulerOptions(self.store.folder, host, allowed_hosts)
        self.competition = self.store.read()  # as of the last `read`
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
