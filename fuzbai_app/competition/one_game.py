"""One qualification game, played to its end or until an agent fails."""

import time
from typing import Any

from fuzbai_app.competition.model import Ended, Reason
from fuzbai_app.hosting import messages as m
from fuzbai_app.hosting.hosted_game import HostedGame
from fuzbai_app.match.setup import Setup
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.table.teams import Team

_SHOWN_EVERY = 0.033  # s


class _NotLoaded(FuzbaiError):
    def __init__(self, team: Team, text: str) -> None:
        super().__init__(text)
        self.team = team


class _CompetitionGame(HostedGame):
    """Knows whose agent has failed, also where that happens before there is a match."""

    def failed_team(self) -> Team | None:
        return next((Team(seat) for seat, player in enumerate(self._players) if player.failed), None)

    def _set_up(self, game: m.NewGame) -> None:
        try:
            super()._set_up(game)
        except FuzbaiError as error:
            if (team := self.failed_team()) is None:
                raise
            raise _NotLoaded(team, str(error)) from None


class OneGame:
    def __init__(self, post: ChildEnd[m.Order, Any]) -> None:
        self._post = post
        self._shown, self._trouble = 0.0, ""

    def play(self, game: m.NewGame) -> Ended:
        try:
            table = _CompetitionGame(game, self._tell)
            try:
                return self._outcome(table, game.setup)
            finally:
                table.close()
        except _NotLoaded as error:
            return Ended(reason=Reason.ERROR, error=str(error), failed_team=error.team)
        except FuzbaiError as error:
            return Ended(reason=Reason.ERROR, error=str(error))

    def _tell(self, report: m.Report) -> None:
        if isinstance(report, m.Snapshot) and report.stamp - self._shown > _SHOWN_EVERY:
            self._shown = report.stamp
            self._post.send(report, droppable=True)
        elif isinstance(report, m.Problem):
            self._trouble = report.text
            self._post.send(report)

    def _outcome(self, table: _CompetitionGame, setup: Setup) -> Ended:
        match = table.match
        try:
            while self._post.open and match.referee.mode is not PlayMode.FINISHED and table.failed_team() is None:
                self._advance(table, rushing=setup.unpaced and match.referee.mode is not PlayMode.PAUSED)
        except FuzbaiError as error:  # at full speed a failure is raised, and in real time it is told
            if table.failed_team() is None:
                raise
            self._trouble = str(error)
        if (team := table.failed_team()) is not None:
            return Ended(match.referee.score, match.log, Reason.ERROR, self._trouble, team)
        return Ended(match.referee.score, match.log)

    def _advance(self, table: HostedGame, rushing: bool) -> None:
        if (order := self._post.receive(0.0 if rushing else table.pacer.wait(time.perf_counter()))) is not None:
            table.obey(order)
        elif rushing:
            table.rush()
        elif not table.pacer.wait(time.perf_counter()):
            table.tick()
