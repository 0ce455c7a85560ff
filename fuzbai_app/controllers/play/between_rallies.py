"""The countdown before a serve, and the cheer and replay after a goal."""

import math
import time
from dataclasses import replace

import numpy as np

from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.hosting.messages import Wait
from fuzbai_app.present.scene import MARK, TEAM_COLOURS, TRAIL_SECONDS, Ribbon, Scene, between, ring, trail

CHEER = 1.0  # s
_REPLAY_SPEED = 0.35
_BEFORE_LINE, _AFTER_LINE = 1.0, 0.15  # s of play
_SPARKS = 18
_COUNT_FROM = 3
_EXTRA_WAIT = 1.0  # s after which the table goes on by itself, should the window hang
_RING_REACH = 0.07  # m around the ball, from where the countdown's ring closes


class GoalShow:
    """It keeps to the wall clock and only draws, so the game's own frames are the same with it and without."""

    def __init__(self, session: Session, goal: Event, cheer: float = CHEER, replayed: bool = True) -> None:
        self.team = Team(goal.team or 0)
        self._session, self._cheer, self._began = session, cheer, time.perf_counter()
        serves = (c.event.time for c in session.calls if c.event.call is Call.SERVE and c.event.time < goal.time)
        crossed = goal.time - SETTLE
        self._clip = session.film.frames(max([crossed - _BEFORE_LINE, *serves]), crossed + _AFTER_LINE)
        self.replayed = replayed and goal.call is Call.GOAL and len(self._clip) > 1
        self.seconds = cheer
        if self.replayed:
            self.seconds += float(self._clip.time[-1] - self._clip.time[0]) / _REPLAY_SPEED
        self._skipped = False

    @property
    def _age(self) -> float:
        return time.perf_counter() - self._began

    @property
    def cheering(self) -> bool:
        return self._age < self._cheer

    @property
    def over(self) -> bool:
        return self._skipped or self._age >= self.seconds

    def skip(self) -> None:
        """Not during the cheer, when a key was still meant for play."""
        self._skipped |= not self.cheering

    def scene(self) -> Scene:
        if self.cheering or not self.replayed:
            live = self._session.scene()
            return replace(live, ribbons=self._burst(min(1.0, self._age / CHEER)))
        clip = self._clip
        now = float(clip.time[0]) + (self._age - self._cheer) * _REPLAY_SPEED
        index = min(clip.index_at(now), len(clip) - 2)
        frame = between(clip[index], clip[index + 1], min(1.0, (now - float(clip.time[index])) / TICK))
        path = np.vstack([clip.ball_position[clip.span(now - 2 * TRAIL_SECONDS, now)], frame.ball_position])
        return Scene(frame, self._session.setup.played_table, ribbons=[trail(path)])

    def _burst(self, share: float) -> list[Ribbon]:
        """Rings and sparks that spread from the goal."""
        table = self._session.setup.played_table
        mouth = np.array([table.goal_line(self.team), table.middle, table.wall_height + 0.03])
        spread, colour = 1 - (1 - share) ** 2, TEAM_COLOURS[self.team]
        ribbons = [
            ring(mouth[0], mouth[1], reach * spread, shade, 0.03 * (1 - share), mouth[2])
            for reach, shade in ((0.55, colour), (0.4, "#ffffff"), (0.25, colour))
        ]
        for spark in range(_SPARKS):
            angle = math.pi * ((spark + 0.5) / _SPARKS - 0.5)
            way = np.array([-self.team.forward * math.cos(angle), math.sin(angle), 0.0]) * (0.45 + 0.14 * (spark % 3))
            points = np.array([mouth + way * spread * (0.7 + 0.3 * share), mouth + way * spread])
            ribbons.append(Ribbon(points, MARK if spark % 2 else "#ffffff", 0.009 * (1 - share)))
        return ribbons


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
