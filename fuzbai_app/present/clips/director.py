"""Cuts a shot as television would: the whole table, a low camera that follows the ball, and one in the net."""

import math
from collections.abc import Callable

import numpy as np

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.frames import TIME_TOLERANCE, Floats
from fuzbai_app.present.camera import CameraPose, Inset, around, extent, fitted, looking
from fuzbai_app.present.clips.takes import Take, TimeMap
from fuzbai_app.present.review.highlights import Highlight
from fuzbai_app.recording.log import MatchLog

REPLAY = "Replay"
# In seconds of play
_RUN_UP = 0.6  # before the strike
_LONGEST_FLIGHT = 1.2  # that the low camera follows
_LONGEST_LIVE = 4.0
_OVER_THE_LINE = 0.12
_AT_THE_GOAL = 0.1  # before the line, for a fast ball
# In seconds on screen
_FLIGHT_SHOWN = 0.9
_CHEER_HOLD, _LAST_HOLD = 0.8, 0.35
_SMOOTHING = 0.16  # the deviation of the Gaussian that steadies the camera
_CAMERA_STEP = 1 / 30
_SWING = 1.2  # in which the camera comes round behind the ball

_SLOWEST = 0.12  # of real time
_BEHIND, _ABOVE = 0.40, 0.215  # m from the ball to the low camera. From here, the next rod doesn't hide it
_BESIDE = 0.8, 0.3  # rad off the table's length, at the strike and after it
_MOST_LAG = 0.1  # m by which the steadied camera may be off the ball
_LEAD = 0.05  # m ahead of the ball, at which the camera aims
_FROM_WALL = 0.04  # m that a camera keeps, since a wall would hide the ball
_WIDE_INSET, _UPRIGHT_INSET = Inset(0.02, 0.1, 0.02, 0.12), Inset(0.01, 0.125, 0.01, 0.12)


class Director:
    def __init__(self, log: MatchLog, highlight: Highlight, upright: bool = False) -> None:
        self._log, self._table, self._upright = log, log.table, upright
        self._start, self._kick, self._end = highlight.start, highlight.kick, highlight.end
        self._strike = None if highlight.speed is None else (highlight.kick, highlight.speed)
        goals = (event for event in log.events or () if event.call is Call.GOAL and not log.header.drill)
        goal = next((event for event in goals if self._kick <= event.time <= self._end + TIME_TOLERANCE), None)
        self.scorer = goal.team if goal else None
        self._crossing: float | None = None
        if goal and self.scorer is not None:
            self._forward, self._end = self.scorer.forward, min(goal.time, log.end)
            self._crossing = self._crossing_time(self._table.goal_line(self.scorer))
            if self._kick >= self._crossing:  # no kick was seen
                self._kick = max(self._start, self._crossing - _AT_THE_GOAL)
        else:
            before, after = self._ball(np.array([self._kick, self._kick + _AT_THE_GOAL]))[:, 0]
            self._forward = 1 if after >= before else -1

    def _crossing_time(self, line: float) -> float:
        frames = self._log.frames
        span = frames.span(min(self._kick, self._end - SETTLE), self._end)
        times, beyond = frames.time[span], (frames.ball_position[span, 0] - line) * self._forward
        if not (beyond < 0).any():
            return max(self._start, self._end - SETTLE)
        last = np.flatnonzero(beyond < 0)[-1]
        pair = slice(last, last + 2 if np.isfinite(beyond[last : last + 2]).all() else last + 1)
        return max(self._start, float(np.interp(0.0, beyond[pair], times[pair])))

    def _ball(self, times: Floats) -> Floats:
        """Its x and y, bridged where it was not seen. This only aims the cameras."""
        frames = self._log.frames
        span = frames.span(self._start, self._end)
        places = frames.ball_position[span, :2]
        seen = np.isfinite(places).all(axis=1)
        if not seen.any():
            return np.tile([self._table.length / 2, self._table.middle], (len(times), 1))
        return np.column_stack([np.interp(times, frames.time[span][seen], places[seen, axis]) for axis in (0, 1)])

    @property
    def overview(self) -> CameraPose:
        """The whole table. Upright, the attack runs up the picture."""
        if self._upright:
            pose, aspect, inset = around(self._table, -self._forward * math.pi / 2, 1.2, 2.0), 9 / 16, _UPRIGHT_INSET
        else:
            pose, aspect, inset = around(self._table, 0.0, 1.1, 1.9), 16 / 9, _WIDE_INSET
        return fitted(pose, extent(self._table, pose), aspect, inset)

    def build_up(self) -> Take:
        """In real time, as far as the kick."""
        return Take(self._log, TimeMap.steady(self._start, self._kick), self.overview)

    def live(self) -> Take:
        """All of it in real time, with the cheer for a goal."""
        hold = 0.0 if self._crossing is None else _CHEER_HOLD
        pace = TimeMap.steady(max(self._start, self._end - _LONGEST_LIVE), self._end, hold=hold)
        return Take(self._log, pace, self.overview, cheer=self._crossing)

    def replay(self, run_up: float = _RUN_UP) -> list[Take]:
        """Slow at the strike. A goal is then seen once more from inside the net."""
        kick = self._kick
        arrival = min(kick + _LONGEST_FLIGHT, self._end if self._crossing is None else self._crossing)
        flight = min(1.0, max(1.5 * _SLOWEST, (arrival - kick) / _FLIGHT_SHOWN))
        speeds = [(kick - 0.3, 1.0), (kick - 0.05, _SLOWEST), (kick + 0.04, _SLOWEST), (kick + 0.09, flight)]
        pace = TimeMap.ramped(max(self._start, kick - run_up), min(self._end, arrival + _OVER_THE_LINE), speeds)
        takes = [Take(self._log, pace, self._following(pace), REPLAY, self._strike)]
        if self._crossing is not None:
            start = max(self._start, self._crossing - _AT_THE_GOAL * max(1.0, 3 * flight))
            pace = TimeMap.steady(start, self._crossing, max(_SLOWEST, 0.45 * flight), _LAST_HOLD)
            takes.append(Take(self._log, pace, self._in_the_net(self._crossing), REPLAY, self._strike))
        return takes

    def _following(self, pace: TimeMap) -> Callable[[float], CameraPose]:
        table, forward = self._table, self._forward
        shown = np.arange(0, pace.seconds + 2 * _CAMERA_STEP, _CAMERA_STEP)
        weights = np.exp(-0.5 * ((shown[:, None] - shown) / _SMOOTHING) ** 2)
        ball = self._ball(np.interp(shown, pace.shown, pace.played))
        lag = weights @ ball / weights.sum(axis=1, keepdims=True) - ball
        most_lag = _MOST_LAG / 2 if self._upright else _MOST_LAG
        path = (ball + most_lag * np.tanh(lag / most_lag)).clip(0, (table.length, table.width))
        side = 1 if self._ball(np.array([self._kick]))[0, 1] < table.middle else -1  # where there is more room
        swung = np.clip((shown - pace.shown_at(self._kick)) / _SWING, 0, 1)
        beside = np.interp(swung * swung * (3 - 2 * swung), (0, 1), _BESIDE)
        eyes = path + _BEHIND * np.column_stack([-forward * np.cos(beside), side * np.sin(beside)])
        eyes = eyes.clip(_FROM_WALL, (table.length - _FROM_WALL, table.width - _FROM_WALL))
        track = np.hstack([eyes, path + np.array([forward * _LEAD, 0.0])]).T
        focal = 2.5 if self._upright else 2.7

        def camera(at: float) -> CameraPose:
            eye_x, eye_y, x, y = (float(np.interp(at, shown, column)) for column in track)
            return looking((eye_x, eye_y, _ABOVE), (x, y, 2 * table.ball_radius), focal)

        return camera

    def _in_the_net(self, crossing: float) -> CameraPose:
        """Looks out past the goalkeeper, at where the ball comes from."""
        table, line = self._table, self._table.length * (self._forward > 0)
        (_, coming), (_, y) = self._ball(np.array([crossing - _AT_THE_GOAL / 2, crossing])).tolist()
        room = table.goal_width / 4
        eye_y = float(np.clip((y + table.middle) / 2, table.middle - room, table.middle + room))
        eye = line + self._forward * 0.9 * table.goal_depth, eye_y, 0.6 * table.goal_height
        return looking(eye, (line - self._forward * 0.04, y + float(np.clip(coming - y, -room, room)) / 2, 0.03), 1.45)
