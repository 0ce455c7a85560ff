"""The state that the page's process keeps, and the two messages that it encodes from it for all viewers."""

import json
import math
import secrets
import time
from collections import deque
from collections.abc import Sequence
from itertools import pairwise, takewhile

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.calls import headline, is_news
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.runtime.names import plain
from fuzbai_app.runtime.wording import clock_text, shortened_among
from fuzbai_app.spectators import encoding
from fuzbai_app.spectators import messages as m
from fuzbai_app.spectators.boards import Boards
from fuzbai_app.spectators.encoding import Json

_KEPT_FRAMES = 1000  # of each table: 15 s or more
_KEPT_REPLAYS = 100
_LISTED_CALLS = 8
_LISTED_GOALS = 20  # older goals of the same game, which stay for their replays
_BEFORE_LINE, _AFTER_LINE = 1.2, 0.2  # s of play
_LATEST_CALL = 12.0  # s by which a live table's score may follow the ball
_NEAR_GOAL = 0.25  # of the field's length, within which a camera may lose a shot


def _json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


class _TableHistory:
    """One table's recent frames and calls."""

    def __init__(self, view: ShownTable) -> None:
        self.view = view
        self.frames: deque[Frame] = deque(maxlen=_KEPT_FRAMES)
        self.unsent: list[encoding.Row] = []
        self.calls: dict[Event, Json] = {}

    def take(self, view: ShownTable, zero: float) -> None:
        if self.frames and view.frame.time < self.frames[-1].time:  # another game
            self.frames.clear()
            self.calls.clear()
        if not self.frames or view.frame.time > self.frames[-1].time:
            self.frames.append(view.frame)
        if view.stamp != self.view.stamp:
            self.unsent.append(encoding.frame_row(view.stamp - zero, view.frame))
        self.view = view

    def listed_calls(self) -> list[Event]:
        """Oldest first. Notes are left out: they are for whoever runs the table, and may quote an agent's error."""
        latest = [event for event in self.view.calls if is_news(event) and event.call is not Call.NOTE][-_LISTED_CALLS:]
        since = (latest or self.view.calls)[0].time if self.view.calls else 0.0
        goals = [event for event in self.calls if event.call is Call.GOAL and event.time < since]
        return goals[-_LISTED_GOALS:] + latest


class EventStream:
    def __init__(self) -> None:
        self.replays: dict[str, bytes] = {}  # by the id of the goal's call
        self._tables: dict[str, _TableHistory] = {}
        self._boards: Boards | None = None
        self._zero = self._heard = time.perf_counter()

    def take(self, news: m.News) -> None:
        self._heard = time.perf_counter()
        if isinstance(news, m.CompetitionChanged):
            self._boards = Boards(news.view) if news.view else None
            return
        self._tables = {view.title: self._tables.get(view.title) or _TableHistory(view) for view in news}
        for view in news:
            table = self._tables[view.title]
            table.take(view, self._zero)
            table.calls = {call: table.calls.get(call) or self._new_call(table, call) for call in table.listed_calls()}

    def _new_call(self, table: _TableHistory, event: Event) -> Json:
        view, key = table.view, secrets.token_hex(6)  # unlike any from before a restart
        clip = goal_clip(table.frames, event, view.table) if event.call is Call.GOAL and not view.unpaced else []
        if len(clip) > 1:
            self.replays[key] = _json([encoding.frame_row(frame.time, frame) for frame in clip])
            if len(self.replays) > _KEPT_REPLAYS:
                del self.replays[next(iter(self.replays))]
        red, blue = (shortened_among(one, view.names) for one in view.names)
        return {
            "id": key,
            "call": event.call,
            "team": event.team,
            "time": clock_text(event.played),
            "title": plain(headline(event, (red, blue))),
            "reason": "" if event.call is Call.GOAL else event.reason,
            "replay": key in self.replays,
        }

    def facts(self) -> bytes:
        """What seldom changes. A viewer gets it whenever it differs from the last that it got."""
        tables = [
            {
                "title": title,
                "names": [plain(name) for name in table.view.names],
                "geometry": encoding.geometry(table.view.table),
                "calls": list(table.calls.values()),
                "unpaced": table.view.unpaced,
                "early_end": table.view.early_end,
            }
            for title, table in self._tables.items()
        ]
        playing = {table.view.names for table in self._tables.values()}
        competition = self._boards.encoded(playing) if self._boards else None
        return _json({"tables": tables, "competition": competition})

    def motion(self) -> bytes:
        """The scoreboards, and the frames since it was last asked for. A viewer may miss any."""
        now, tables = time.perf_counter(), []
        for table in self._tables.values():
            view = table.view
            frames, table.unsent = table.unsent or [encoding.frame_row(view.stamp - self._zero, view.frame)], []
            tables.append(encoding.scoreboard(view.board) | {"frames": frames, "stale": view.stale})
        times = {"now": round((now - self._zero) * 1000), "age": round((now - self._heard) * 1000)}
        return _json(times | {"tables": tables})


def goal_clip(frames: Sequence[Frame], goal: Event, table: Table) -> list[Frame]:
    """A goal's replay, cut from a table's recent frames. Empty if the ball was never seen in it."""
    line, crossed = table.goal_line(Team(goal.team or 0)), goal.time - SETTLE
    recent = [frame for frame in frames if goal.time - _LATEST_CALL <= frame.time <= goal.time]
    for before, after in pairwise(recent):
        near = abs(before.ball_position[0] - line) < _NEAR_GOAL * table.length
        if near and _on_field(before, table) and not _on_field(after, table):
            crossed = after.time
    clip = [frame for frame in frames if crossed - _BEFORE_LINE <= frame.time <= crossed + _AFTER_LINE]
    if not any(_on_field(frame, table) for frame in clip):
        return []
    unserved = list(takewhile(lambda frame: math.isnan(frame.ball_position[0]), clip))
    return clip[len(unserved) :]


def _on_field(frame: Frame, table: Table) -> bool:
    return bool(0 <= frame.ball_position[0] <= table.length)
