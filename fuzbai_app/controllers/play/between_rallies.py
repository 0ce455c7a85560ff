"""The countdown before a serve, and the cheer and replay after a goal."""

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.hosting.messages import Wait
from fuzbai_app.present.clips.takes import Take, sounds_of, take_at
from fuzbai_app.present.scene import MARK, TEAM_COLOURS, Ribbon, Scene, ring

CHEER = 1.0  # s
_SPARKS = 18
_COUNT_FROM = 3
_EXTRA_WAIT = 1.0  # s after which the table goes on by itself, should the window hang
_RING_REACH = 0.07  # m around the ball, from where the countdown's ring closes


def _replay_of(session: Session, goal: Event) -> list[Take]:
    # Imported here, so that the window opens without the analysis.
    from fuzbai_app.analysis.match import Analysis
    from fuzbai_app.present.clips.director import Director
    from fuzbai_app.present.review.highlights import of_goal

    calls = [called.event for called in session.calls]
    served = max((call.time for call in calls if call.call is Call.SERVE and call.time < goal.time), default=-math.inf)
    rally = session.film.as_log(session.setup.played_table, calls, served, goal.time + TICK)
    found = of_goal(Analysis(rally), goal) if len(rally.frames) > 1 else []
    return Director(rally, found[0]).replay() if found else []


class GoalShow:
    """It keeps to the wall clock and only draws, so the game's own frames are the same with it and without."""

    def __init__(self, session: Session, goal: Event, cheer: float = CHEER, replayed: bool = True) -> None:
        self.goal, self.team = goal, Team(goal.team or 0)
        self._session, self._cheer = session, cheer
        self._takes = _replay_of(session, goal) if replayed else []
        self._sounds = deque(sounds_of(self._takes))
        self.replayed = bool(self._takes)
        self.seconds = cheer + sum(take.pace.seconds for take in self._takes)
        self._skipped, self._began = False, time.perf_counter()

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

    @property
    def caption(self) -> str:
        """The shot's speed, from the strike on."""
        if self.cheering or not self.replayed:
            return ""
        take, shown = take_at(self._takes, self._age - self._cheer)
        return take.speed_text(shown)

    def heard(self) -> Iterator[tuple[str, float]]:
        while self._sounds and self._sounds[0].time <= self._age - self._cheer:
            yield self._sounds.popleft()[1:]

    def scene(self) -> Scene:
        live = self._session.scene()
        if self.cheering or not self.replayed:
            return replace(live, ribbons=self._burst(min(1.0, self._age / CHEER)))
        take, shown = take_at(self._takes, self._age - self._cheer)
        return replace(take.scene(shown), score=live.score, drives=live.drives)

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
        return [replace(ribbon, opacity=min(1.0, 3 * (1 - share))) for ribbon in ribbons]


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

    def heard(self) -> list[tuple[str, float]]:
        """The replay's sounds that have come due since the last call, each with its loudness."""
        return list(self.show.heard()) if self.show else []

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
