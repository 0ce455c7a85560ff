"""The Competition screen's model: the open folder, and the scheduler's process. No Qt here."""

from pathlib import Path
from typing import Any

from fuzbai_app.competition import scheduler_process as m
from fuzbai_app.competition.listings import state_text
from fuzbai_app.competition.model import Competition, CompetitionGame
from fuzbai_app.competition.scheduler import Running
from fuzbai_app.competition.store import Store
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN

_IDLE = m.SchedulerStatus(False, {}, {}, {})
_DIED = "The competition's process stopped unexpectedly. Finished games are kept: press Start."


class CompetitionSession:
    def __init__(self, folder: Path, host: str, allowed_hosts: tuple[str, ...] = ()) -> None:
        self.store, self.host, self._allowed = Store(folder), host, allowed_hosts
        self.competition = self.store.read()  # as of the last `read`
        self._real_time = False
        self.status, self.process = _IDLE, self._open()

    def _open(self) -> ParentEnd[m.Order, m.Report]:
        process: ParentEnd[m.Order, m.Report] = ParentEnd(m.run_scheduler, _DIED)
        process.send(m.Open(self.store.folder, self.host, self._allowed))
        process.send(m.RealTime(self._real_time))
        return process

    def close(self) -> None:
        self.process.close()
        self.store.close()

    def reopen(self, host: str) -> None:
        self.process.close()
        self.host, self.status = host, _IDLE
        self.process = self._open()

    def read(self) -> Competition:
        self.competition = self.store.read()
        return self.competition

    def set_real_time(self, wanted: bool) -> None:
        self._real_time = wanted
        self.process.send(m.RealTime(wanted))

    def allow(self, host_names: tuple[str, ...]) -> None:
        self._allowed = host_names
        self.send(m.Allow(host_names))

    def send(self, order: m.Order) -> None:
        if not self.process.alive:
            self.reopen(self.host)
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
            self.status = _IDLE
        return problems

    def running(self, game: CompetitionGame) -> tuple[int, Running] | None:
        return next((item for item in self.status.running.items() if item[1].game.key == game.key), None)

    def is_paused(self, game: CompetitionGame) -> bool:
        found = self.running(game)
        return bool(found and found[1].snapshot and found[1].snapshot.board.mode is PlayMode.PAUSED)

    def state_of(self, game: CompetitionGame) -> str:
        if found := self.running(game):
            return f"{'paused' if self.is_paused(game) else 'playing'} at table {found[0] + 1}"
        if teams := self.status.missing.get(game.key):
            return "waiting for " + " and ".join(self.store.read().teams[team].name for team in teams)
        return state_text(game)
