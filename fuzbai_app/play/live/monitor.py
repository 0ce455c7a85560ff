"""Follows a table: merges its cameras, referees, records, and measures the connection."""

import math
import statistics
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame, Observation
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tracking.merge import merge
from fuzbai_app.network.rest.client import table_url
from fuzbai_app.play.live.feed import Feed, PolledState
from fuzbai_app.play.live.referee import LiveReferee
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.recorder import Recorder
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.foreign_clock import ForeignClock

STALE = 0.25  # s without a new frame
GAP = 0.1  # s between two frames
FILE_SECONDS = 3600.0
_RATE_OVER = 2.0  # s


@dataclass(frozen=True)
class Health:
    age: float = math.inf  # of the last frame with anything in it
    rate: float = 0.0
    round_trip: float = math.nan
    gaps: int = 0
    fault: str = ""
    motors_ready: bool = False

    @property
    def stale(self) -> bool:
        return self.age > STALE


class TableMonitor(Closable):
    def __init__(self, address: str, warn: Callable[[str], None] = warnings.warn) -> None:
        self.address = table_url(address).geturl()
        self.feed = Feed(address, warn)
        self.table = FUZBAI  # until the first frame tells
        self.referee = LiveReferee(self.table)
        self.names = "red", "blue"
        self.seen: Observation | None = None
        self.frame = Frame.empty()
        self.frames = self.gaps = 0
        self.recorder: RollingRecorder | None = None
        self._recent: deque[PolledState] = deque(maxlen=400)
        self._first = self._zero = math.nan  # the clock at the first frame of all, and of this file
        self._frame_clock = ForeignClock()
        self._usable = -math.inf
        self._told = 0

    def close(self) -> None:
        self.feed.close()
        if self.recorder:
            self.recorder.close()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._first if self.frames else 0.0

    @property
    def steady_time(self) -> float:
        """This is the latest frame's time, on a clock that runs on through new files and reconnections."""
        return self._recent[-1].clock - self._first

    def record(self, recorder: RollingRecorder | None) -> None:
        """A recording starts with the next frame, at time 0 and with no goals."""
        if self.recorder:
            self.recorder.close(wait=False)
        self.recorder = recorder
        if recorder:
            self._zero = math.nan

    def ordered(self, commands: Sequence[Command]) -> None:
        when = time.perf_counter() - self._zero
        if self.recorder and when >= 0:
            for command in commands:
                self.recorder.write(partial(Recorder.command, when=when, team=Team.RED, command=command))

    def update(self) -> list[Event]:
        """Take in the frames that have arrived. Returns what the referee called."""
        events = [event for arrival in self.feed.arrivals() for event in self._take(arrival)]
        if self.recorder:
            self.recorder.write(Recorder.keep_up)
        return events

    def scoreboard(self) -> Scoreboard:
        """It shows no time left, since the table keeps its own clock, and the table's score once that is trusted."""
        board = self.referee.scoreboard()
        score = self.referee.table_score if self.referee.trusts_table else None
        return replace(board, left=None, score=score or board.score)

    def health(self) -> Health:
        now = time.perf_counter()
        recent = [arrival for arrival in self._recent if now - arrival.clock < _RATE_OVER]
        span = now - recent[0].clock if len(recent) > 10 else _RATE_OVER
        return Health(
            now - self._usable,
            len(recent) / span,
            statistics.median(arrival.round_trip for arrival in recent) if recent else math.nan,
            self.gaps,
            self.feed.fault,
            bool(self._recent) and self._recent[-1].reading.motors_ready,
        )

    def _new_file(self, clock: float) -> None:
        self._zero, self.referee, self._told = clock, LiveReferee(self.table, self.referee), 0
        if self.recorder:
            rules, table = RuleSet.TOURNAMENT.value, table_to_toml(self.table)
            self.recorder.new_file(Header("live", *self.names, rules=rules, origin=self.address, table=table))

    def _take(self, arrival: PolledState) -> list[Event]:
        clock, reading, _, table = arrival
        gap = clock - self._recent[-1].clock if self._recent else 0.0
        if not self.frames:
            self._first = clock
        taken = clock if math.isnan(reading.time) else self._frame_clock.time_of(reading.time, clock)
        longest = FILE_SECONDS if self.recorder else 8 * FILE_SECONDS
        if table != self.table or math.isnan(self._zero) or clock - self._zero >= longest:
            self.table = table
            self._new_file(taken)
        self._recent.append(arrival)
        self.frames += 1
        self.gaps += gap > GAP
        if np.isfinite(reading.rows[:, at.SEEN_RODS]).any() or reading.table_seen:
            self._usable = clock
        self.seen = Observation(max(taken - self._zero, self.referee.time), reading.rows)
        self.frame = merge(self.table, self.seen)
        self.referee.watch(self.frame)
        if gap > 2 * STALE:
            self.referee.note(f"No data for {gap:.1f} s")
        if score := reading.score or self.feed.score:
            self.referee.hear(self.frame.time, score)
        events, self._told = self.referee.events[self._told :], len(self.referee.events)
        if self.recorder:
            for event in events:
                self.recorder.write(partial(Recorder.event, event=event))
            self.recorder.write(partial(Recorder.frame, frame=self.frame, seen=self.seen))
        return events
