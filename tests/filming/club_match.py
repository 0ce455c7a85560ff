"""A club's match, cut together from simulated rallies: a warm-up, games, a time-out, and hands that serve and fetch."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.events import STOPPAGES, Call, Event, tally
from fuzbai_app.recording.log import Frames, Header, MatchLog

_TICK = 0.01  # s
_REACH = 0.6  # s that a hand takes to come or to go
_CARRIED = 0.13  # m above the floor
_FETCH = 2.6, 4.0  # s from one rally to the next, at least and at most
_WARM_UP_SHOT = 2.0  # s
_NO_BALL = np.full(3, np.nan)


@dataclass(frozen=True)
class ClubMatch:
    log: MatchLog  # the truth. Its ball is also in a hand, or lies on the table between rallies
    hand: np.ndarray  # (n, 4): the fingertips' place, and the side that the arm comes from. NaN without a hand
    games: list[tuple[float, float]]  # from each one's first serve to its last goal


def rallies_of(logs, longest):
    """Each is a log, and the calls that begin and end the rally."""
    for log in logs:
        calls = [event for event in log.events if event.call is Call.SERVE or event.call in STOPPAGES]
        for serve, end in pairwise(calls):
            if serve.call is Call.SERVE and end.call is not Call.FINISH and end.time - serve.time <= longest:
                yield log, serve, end


def club_match(rallies, games=3, goals=5, change_of_ends=11.0, time_out=14.0, warm_up=3, seed=0):
    """The time-out, in the second game, is longer than a change of ends, so that no pause alone shows the cuts."""
    rallies, random, cut, spans = iter(rallies), np.random.default_rng(seed), _Cutter(), []
    for _ in range(warm_up):
        log, _, goal = next(rally for rally in rallies if rally[2].call is Call.GOAL)
        cut.add(log, _slowest_before(log, goal), goal, random.uniform(*_FETCH))
    for number in range(games):
        first, played = len(cut.events), 0
        while max(tally(cut.events[first:])) < goals:
            log, serve, end = next(rallies)
            stopped = (number, played) == (1, 3)
            pause = time_out if stopped else random.uniform(*_FETCH) if played else change_of_ends
            cut.add(log, serve.time, end, pause, ball_waits=stopped or (number, played) == (2, 0))
            played += 1
        spans.append((cut.events[first].time, cut.events[-1].time))
    return ClubMatch(*cut.finished(log.table), spans)


def _slowest_before(log, goal):
    """In a warm-up the ball is put down anywhere, and shot from there."""
    rows = log.frames.span(goal.time - _WARM_UP_SHOT - 1, goal.time - _WARM_UP_SHOT / 2)
    return float(log.frames.time[rows][np.nanargmin(np.hypot(*log.frames.ball_velocity[rows, :2].T))])


class _Cutter:
    def __init__(self):
        self.events, self._parts, self._ticks, self._last, self._fetched = [], [], 0, None, False

    def add(self, log, start, end, pause, ball_waits=False):
        rows = log.frames.span(start, end.time - _TICK)
        rows = slice(rows.start + int(np.isfinite(log.frames.ball_position[rows, 0]).argmax()), rows.stop)
        columns = [getattr(log.frames, name)[rows] for name in list(Frames.__dataclass_fields__)[1:]]
        self._pause(pause, log.frames[rows.start], log.table, ball_waits)
        self.events.append(Event(self._ticks * _TICK, Call.SERVE))
        hand = np.full((rows.stop - rows.start, 4), np.nan)
        leaving = _reach(columns[0][0], log.table)[::-1][: len(hand)]
        hand[: len(leaving)] = leaving
        self._append(*columns, hand)
        self.events.append(replace(end, time=self._ticks * _TICK))
        self._last, self._fetched = log.frames[rows.stop - 1], end.call is not Call.GOAL

    def finished(self, table):
        self._pause(_FETCH[1], replace(self._last, ball_position=_NO_BALL), table, False)
        *columns, hand = (np.concatenate(parts) for parts in zip(*self._parts, strict=True))
        frames = Frames(np.arange(self._ticks) * _TICK, *columns)
        return MatchLog(Header(), frames, table, events=(Event(0.0, Call.START), *self.events)), hand

    def _append(self, *columns):
        self._parts.append(columns)
        self._ticks += len(columns[0])

    def _pause(self, seconds, coming, table, ball_waits):
        """A hand takes away a ball that stayed on the field, and brings the next. The rods drift to their places."""
        count, last = round(seconds / _TICK), self._last or coming
        ball, hand = np.full((count, 3), np.nan), np.full((count, 4), np.nan)
        if self._fetched and np.isfinite(last.ball_position).all():
            way = _reach(last.ball_position, table)
            hand[: 2 * len(way)] = np.vstack([way, way[::-1]])
            ball[: len(way)], ball[len(way) : 2 * len(way)] = last.ball_position, way[::-1, :3]
        if np.isfinite(coming.ball_position).all():
            way = _reach(coming.ball_position, table)
            placed = count // 3 if ball_waits else count
            hand[-len(way) :] = hand[placed - len(way) : placed] = way
            ball[placed - len(way) : placed], ball[placed:] = way[:, :3], coming.ball_position
            if ball_waits:
                hand[placed : placed + len(way)] = way[::-1]
        share = np.clip(np.linspace(0, seconds, count) - (seconds - 1.0), 0, 1)[:, None]
        slides = last.rod_position + share * (coming.rod_position - last.rod_position)
        angles = last.rod_angle + share * wrap_angle(coming.rod_angle - last.rod_angle)
        self._append(ball, ball * 0, slides, angles, hand)


def _reach(place, table):
    """The way of a hand from beyond the nearer side wall to this place."""
    side = 1 if place[1] > table.middle else -1
    outside = np.array([place[0] + 0.06, table.middle + side * (table.middle + 0.2), _CARRIED])
    left = (np.linspace(1, 0, round(_REACH / _TICK)) ** 2)[:, None]
    return np.column_stack([place + left ** np.array([1, 1, 0.5]) * (outside - place), np.full(len(left), side)])
