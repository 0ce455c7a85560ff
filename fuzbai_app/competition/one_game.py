"""One qualification game, played to its end or until an agent fails."""

from contextlib import closing
from typing import Any

from fuzbai_app.competition.model import GameEnd, Reason
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.play.hosting import messages as m
from fuzbai_app.play.hosting.hosted_game import HostedGame, PlayerFailed
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pipes import ChildEnd

_SHOWN_EVERY = 0.033  # s


class OneGame:
    def __init__(self, parent: ChildEnd[m.Order, Any]) -> None:
        self._parent = parent
        self._shown, self._last_problem = 0.0, ""

    def play(self, game: m.NewGame) -> GameEnd:
        try:
            with closing(HostedGame(game, self._tell)) as hosted:
                return self._outcome(hosted)
        except PlayerFailed as error:
            return GameEnd(reason=Reason.ERROR, error=str(error), failed_team=error.team)
        except FuzbaiError as error:
            return GameEnd(reason=Reason.ERROR, error=str(error))

    def _tell(self, report: m.Report) -> None:
        if isinstance(report, m.Snapshot):
            if report.stamp - self._shown > _SHOWN_EVERY or report.board.mode is PlayMode.FINISHED:
                self._shown = report.stamp
                self._parent.send(report, droppable=True)
        elif isinstance(report, m.Called):
            self._parent.send(report)
        elif isinstance(report, Problem):
            self._last_problem = report.text
            self._parent.send(report)

    def _outcome(self, hosted: HostedGame) -> GameEnd:
        match = hosted.match
        try:
            for dropped in hosted.pacer.ticks_obeying(self._parent, hosted.obey):
                if match.referee.mode is PlayMode.FINISHED or hosted.failed_team is not None:
                    break
                hosted.tick(dropped)
        except FuzbaiError as error:  # at full speed a failure is raised, and in real time it is told
            if hosted.failed_team is None:
                raise
            self._last_problem = str(error)
        if (team := hosted.failed_team) is not None:
            return GameEnd(match.referee.score, match.log, Reason.ERROR, self._last_problem, team)
        return GameEnd(match.referee.score, match.log)
