"""The Competition screen's model: the open folder, and the hall's process. No Qt here."""

from pathlib import Path
from typing import Any

from fuzbai_app.competition import scheduler_process as hall
from fuzbai_app.competition.listings import state_text
from fuzbai_app.competition.model import Game
from fuzbai_app.competition.scheduler import Running
from fuzbai_app.competition.store import Store
from fuzbai_app.hosting.messages import Problem
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN

_IDLE = hall.Status(False, {}, {}, {})


class CompetitionSession:
    def __init__(self, folder: Path, host: str, allowed_hosts: tuple[str, ...] = ()) -> None:
        self.store, self.host, self._allowed = Store(folder), host, hall.Allow(allowed_hosts)
        self.status, self.link = _IDLE, self._open()

    def _open(self) -> ParentEnd[hall.Order, hall.Report]:
        link: ParentEnd[hall.Order, hall.Report] = ParentEnd(hall.run_hall)
        link.send(hall.Open(self.store.folder, self.host))
        link.send(self._allowed)
        return link

    def close(self) -> None:
        self.link.close()
        self.store.close()

    def reopen(self, host: str) -> None:
        self.link.close()
        self.host, self.status = host, _IDLE
        self.link = self._open()

    def allow(self, host_names: tuple[str, ...]) -> None:
        self._allowed = hall.Allow(host_names)
        self.send(self._allowed)

    def send(self, order: hall.Order) -> None:
        if not self.link.alive:
            self.reopen(self.host)
        self.link.send(order)

    def seat_for(self, team: int) -> Any:
        """The table's end of a pipe to this remote team's port."""
        ours, theirs = SPAWN.Pipe()
        with ours:
            self.send(hall.Route(team, ours))
        return theirs

    def poll(self) -> list[str]:
        """Returns what went wrong."""
        if not self.link.alive:
            return []
        troubles = []
        for report in self.link.receive():
            if isinstance(report, Problem):
                troubles.append(report.text)
                if report.fatal:
                    self.link.close()
            else:
                self.status = report
        if not self.link.alive:
            self.status = _IDLE
            return troubles or ["The competition's process stopped unexpectedly. Finished games are kept: press Start."]
        return troubles

    def running(self, game: Game) -> tuple[int, Running] | None:
        return next((item for item in self.status.running.items() if item[1].game.key == game.key), None)

    def is_paused(self, game: Game) -> bool:
        found = self.running(game)
        return bool(found and found[1].snapshot and found[1].snapshot.board.mode is PlayMode.PAUSED)

    def state_of(self, game: Game) -> str:
        if found := self.running(game):
            return f"{'paused' if self.is_paused(game) else 'playing'} at table {found[0] + 1}"
        if teams := self.status.missing.get(game.key):
            return "waiting for " + " and ".join(self.store.read().teams[team].name for team in teams)
        return state_text(game)
