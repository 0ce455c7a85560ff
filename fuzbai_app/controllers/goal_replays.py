"""The camera's last few seconds, held in memory only, from which each goal is shown again."""

import time
from bisect import bisect_right
from collections import deque

import numpy as np

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.camera.messages import CameraSnapshot

_KEPT = 12.0  # s; a goal that only the next serve shows is called late
_BEFORE = 2.0 + SETTLE  # s before the call
_SPEED = 0.5
_PATH = 0.5  # s


class GoalReplays:
    def __init__(self) -> None:
        self.goal: Event | None = None  # the latest that has a replay
        self._recent: deque[CameraSnapshot] = deque()
        self._replay: list[CameraSnapshot] = []
        self._began: float | None = None

    @property
    def live(self) -> CameraSnapshot | None:
        return self._recent[-1] if self._recent else None

    @property
    def playing(self) -> bool:
        return self._began is not None

    def add(self, snapshot: CameraSnapshot) -> None:
        self._recent.append(snapshot)
        while snapshot.time - self._recent[0].time > _KEPT:
            self._recent.popleft()

    def show_goal(self, goal: Event) -> None:
        if replay := [snapshot for snapshot in self._recent if -_BEFORE <= snapshot.time - goal.time <= 0]:
            self.goal, self._replay, self._began = goal, replay, time.perf_counter()

    def toggle(self) -> None:
        self._began = time.perf_counter() if self.goal and not self.playing else None

    def stop(self) -> None:
        self.goal, self._replay, self._began = None, [], None

    def shown(self) -> CameraSnapshot | None:
        """The replay's picture while it plays, and else the live one."""
        if self._began is not None:
            moment = self._replay[0].time + (time.perf_counter() - self._began) * _SPEED
            if moment <= self._replay[-1].time:
                return self._replay[bisect_right(self._replay, moment, key=lambda snapshot: snapshot.time) - 1]
            self._began = None
        return self.live

    def ball_path(self, shown: CameraSnapshot) -> Floats:
        """In pixels. It is drawn only in a replay."""
        replay = self._replay if self.playing else []
        return np.array([each.ball for each in replay if 0 <= shown.time - each.time <= _PATH]).reshape(-1, 2)
