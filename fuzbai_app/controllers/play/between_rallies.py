"""The countdown before a serve, and the cheer and replay after a goal."""

import math
from dataclasses import replace

from fuzbai_app.controllers.play.goal_show import GoalShow
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Event
from fuzbai_app.play.hosting.messages import Wait
from fuzbai_app.present.scene import MARK, Scene, ring

_COUNT_FROM = 3
_EXTRA_WAIT = 1.0  # s after which the table goes on by itself, should the window hang
_RING_REACH = 0.07  # m around the ball, from where the countdown's ring closes


class BetweenRallies:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.show: GoalShow | None = None

    @property
    def replaying(self) -> bool:
        """Whether the table, or the end card, waits for a replay."""
        return self.show is not None and self.show.replayed

    @property
    def count(self) -> int:
        """3, 2 and 1 before a serve, and otherwise 0."""
        serving = self.show is None and self._session.board.mode is PlayMode.SERVE
        return math.ceil(self._session.serve_left * _COUNT_FROM) if serving else 0

    def cheer(self, goal: Event) -> None:
        """Only a person's game waits for a replay, and only if no agent keeps time by its own clock."""
        session = self._session
        self._begin(GoalShow(session, goal, replayed=bool(session.people) and not session.setup.needs_real_time))

    def replay(self, goal: Event) -> None:
        self._begin(GoalShow(self._session, goal, cheer=0.0))

    def _begin(self, show: GoalShow) -> None:
        self.show = show
        if show.replayed:
            self._session.send(Wait(show.seconds + _EXTRA_WAIT))

    def skip(self) -> None:
        if self.show:
            self.show.skip()

    def end(self) -> None:
        if self.replaying:
            self._session.send(Wait(0.0))
        self.show = None

    def keep_up(self) -> None:
        if self.show and (self.show.over or self._session.board.mode in (PlayMode.PAUSED, PlayMode.WAITING)):
            self.end()

    def scene(self) -> Scene:
        if self.show:
            return self.show.scene()
        scene = self._session.scene()
        if not self.count:
            return scene
        table = scene.table
        radius = table.ball_radius + _RING_REACH * self._session.serve_left
        spot = ring(table.length / 2, table.serve_y, radius, MARK, 0.005, table.ball_radius)
        return replace(scene, ribbons=[*scene.ribbons, spot])
