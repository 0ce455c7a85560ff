"""Finding where one foot kicks, blocks or traps the ball, and measuring the ball before and after."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.calibration.segments.rolls import BallSurvey, Kind, Segment
from fuzbai_app.calibration.segments.swings import SeenTurn, SwingProfile, angle_noise, fit_swings, seen_turn
from fuzbai_app.calibration.segments.track_features import LONGEST_STEP, SLIDING, fit_lines, robust_deviation
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod

_SIGNIFICANT = 4.0  # standard deviations by which the velocity jumps at a touch
_LEAST_JUMP = 0.1  # m/s between two frames
_LEAST_CHANGE = 0.4  # m/s, over the whole touch
_MOST_JUMPS = 3  # in a row; with more, the ball was pushed along or met something else too
_BEFORE, _AFTER = 0.06, 0.07  # s over which the ball is measured, at most
_LEAST_AFTER = 0.03  # s for which a blocked ball is seen
_PATHS_MEET = 0.008  # m, within which the paths before and after must meet
_FOOT_NEAR = 0.008  # m, within which a foot must come
_NEAR_MOMENT = np.linspace(-0.008, 0.008, 9).tolist()  # s from the touch, in which it must do so
_SLIDE_SEEN = 0.03  # s to either side, over which a rod's slide is measured
_KICKING, _KICKED = 0.5, 1.0  # m/s that the foot has in a kick, and that the ball leaves with
_SPIN_UP = 5.0  # m/s², at which a usual floor brings a sliding ball's surface to its speed
_AS_CLEAR = 0.8  # share of the touches that places show, which a stated velocity must show too


class Flight(NamedTuple):
    """The ball has this place and velocity at this time."""

    time: float
    place: Floats
    velocity: Floats

    def at(self, time: float) -> Floats:
        return self.place + self.velocity * (time - self.time)


@dataclass(frozen=True)
class FootTouch:
    segment: Segment
    before: Flight
    after: Flight
    slip: Floats  # of the arriving ball over the floor
    swing: SwingProfile
    position: float  # of the rod, at the touch
    sliding: float  # of its travel, a second


class _Turnabout(NamedTuple):
    """The ball changes its course once, between two straight stretches."""

    start: float
    end: float
    moment: float
    before: Flight
    after: Flight


class _Motion:
    """The ball's velocity is taken as it was measured, or else from each step between two frames."""

    def __init__(self, survey: BallSurvey, measured: Floats | None) -> None:
        ball, self._survey, self._stepwise = survey.ball, survey, measured is None
        if measured is None:
            steps = np.diff(ball.time)
            self.time, self.velocity = ball.time[1:] - steps / 2, np.diff(ball.place, axis=0) / steps[:, None]
            speed = np.hypot(*self.velocity.T)
            slower = np.minimum(speed[1:], speed[:-1])
            sigma = np.sqrt(6) * survey.noise.of_places(ball[1:-1], slower) / np.minimum(steps[1:], steps[:-1])
        else:
            self.time, self.velocity = ball.time, measured
            noise = robust_deviation(np.diff(measured, 2, axis=0).ravel()) / np.sqrt(6)
            sigma = noise * np.hypot(ball.spread[1:], ball.spread[:-1])
        apart, change = np.diff(self.time), np.hypot(*np.diff(self.velocity, axis=0).T)
        self._jumps = change > np.maximum(_LEAST_JUMP, SLIDING * apart + _SIGNIFICANT * sigma)
        self._ends = self._jumps | (apart > LONGEST_STEP) | np.isnan(change)
        self.turnabouts = list(self._turnabouts())

    def _stretch(self, at: int, way: int, seconds: float) -> slice:
        """Returns the frames from this sample on, until something else happens."""
        time, end = self.time, at
        while 0 <= end + way < len(time) and not self._ends[min(end, end + way)]:
            if abs(time[end + way] - time[at]) > seconds:
                break
            end += way
        if self._stepwise and abs(end - at) > 1:  # the nearest step may hold a little of the touch
            at += way
        return slice(min(at, end), max(at, end) + 1 + self._stepwise)

    def _flight(self, rows: slice) -> Flight:
        time, place = self._survey.ball.time[rows], self._survey.ball.place[rows]
        velocity = fit_lines(time, place.T)[2] if self._stepwise else self.velocity[rows].mean(axis=0)
        return Flight(float(time.mean()), place.mean(axis=0), velocity)

    def _turnabouts(self) -> Iterator[_Turnabout]:
        time, noise = self._survey.ball.time, self._survey.noise
        for first, last in true_runs(self._jumps):
            if last - first > _MOST_JUMPS or np.diff(self.time[first : last + 1]).max() > LONGEST_STEP:
                continue
            earlier, later = self._stretch(first, -1, _BEFORE), self._stretch(last, 1, _AFTER)
            before, after = self._flight(earlier), self._flight(later)
            change = after.velocity - before.velocity
            if np.hypot(*change) < _LEAST_CHANGE:
                continue
            moment = after.time + float((before.at(after.time) - after.place) @ change / (change @ change))
            moment = float(np.clip(moment, self.time[first] + 1e-4, self.time[last] - 1e-4))
            blur = 2 * np.hypot(noise.place, noise.timing * np.hypot(*change))
            if np.hypot(*(before.at(moment) - after.at(moment))) < _PATHS_MEET + blur:
                yield _Turnabout(float(time[earlier.start]), float(time[later.stop - 1]), moment, before, after)

    def slips(self) -> Floats:
        """Spin can't be seen. It is taken to last through a touch, and to follow the ball's speed on the floor."""
        velocities, surface, slips = self._survey.velocity if self._stepwise else self.velocity, 0j, []
        steps = np.diff(self._survey.ball.time, prepend=-np.inf)
        for velocity, step in zip((np.nan_to_num(velocities) @ (1, 1j)).tolist(), steps.tolist(), strict=True):
            slip = velocity - surface
            slips.append(slip * max(0.0, 1 - _SPIN_UP * step / (abs(slip) + 1e-9)))
            surface = velocity - slips[-1]
        return np.column_stack([np.real(slips), np.imag(slips)])


def _clearest_motion(survey: BallSurvey) -> _Motion:
    """A stated velocity is sharper than places are. If it lags or was smoothed, few touches show cleanly in it."""
    ball, log, by_places = survey.ball, survey.track.log, _Motion(survey, None)
    stated = ball.velocity
    if log.cameras is None:
        stated = log.frames.ball_velocity[~survey.track.arrivals[1]][ball.row, :2].astype(float)
    by_velocity = _Motion(survey, stated)
    return by_velocity if len(by_velocity.turnabouts) > _AS_CLEAR * len(by_places.turnabouts) else by_places


def _rod_frames(survey: BallSurvey, rod: Rod, moment: float) -> tuple[Floats, Floats, Floats]:
    """Returns the times, positions and angles of the frames near the moment that have this rod."""
    track = survey.track
    rows = slice(*np.searchsorted(track.time, (moment - 0.1, moment + 0.1)))
    time, position, angle = track.time[rows], track.position[rows, rod.index], track.angle[rows, rod.index]
    known = np.isfinite(position + angle) & (np.diff(time, prepend=-np.inf) > 0)
    return time[known], position[known].astype(float), angle[known].astype(float)


def _turn(survey: BallSurvey, turnabout: _Turnabout, noise: float) -> SeenTurn | None:
    """Returns how the nearest rod turned."""
    (_, _, moment, before, after), table = turnabout, survey.table
    rod = table.nearest_rod(float(before.at(moment)[0]))
    time, _, angle = _rod_frames(survey, rod, moment)
    impulse = table.ball_mass * float(after.velocity[0] - before.velocity[0])
    jolt = impulse * (table.rod_height - table.ball_radius) / table.rod_inertia
    return seen_turn(rod.index, moment, time, angle, noise, jolt)


def _touch(survey: BallSurvey, turnabout: _Turnabout, rod: Rod, swing: SwingProfile, slip: Floats) -> FootTouch | None:
    """Returns None if no foot was there."""
    (start, end, moment, before, after), table = turnabout, survey.table
    time, positions, _ = _rod_frames(survey, rod, moment)
    near = np.abs(time - moment) <= max(_SLIDE_SEEN, np.sort(np.abs(time - moment))[1])
    sliding, position = np.polyfit(time[near] - moment, positions[near], 1).tolist()
    (x, y), below = before.at(moment).tolist(), table.rod_height - table.ball_radius
    gap = min(table.figure.gap(x - rod.x, below, swing.at(moment + d)[0], table.ball_radius) for d in _NEAR_MOMENT)
    if gap > _FOOT_NEAR or abs(rod.beside(position, y)) > rod.side_reach + _FOOT_NEAR / 2:
        return None
    foot = -swing.at(moment)[1] * below
    kicked = abs(foot) > _KICKING and after.velocity[0] * np.sign(foot) > 0 and np.hypot(*after.velocity) > _KICKED
    if not kicked and end - moment < _LEAST_AFTER:
        return None
    segment = Segment(Kind.KICK if kicked else Kind.CONTACT, start, end, moment, rod.index)
    return FootTouch(segment, before, after, slip, swing, position, sliding)


def find_touches(survey: BallSurvey) -> list[FootTouch]:
    table, track = survey.table, survey.track
    if not track.has_rods:
        return []
    motion, noise = _clearest_motion(survey), angle_noise(track.angle)
    found: list[tuple[_Turnabout, SeenTurn]] = []
    for turnabout in motion.turnabouts:
        x, y = turnabout.before.at(turnabout.moment).tolist()
        rod = table.nearest_rod(x)
        in_reach = table.clearance(x, y) > 0 and abs(x - rod.x) < rod.reach + _FOOT_NEAR
        if in_reach and (turn := _turn(survey, turnabout, noise)):
            found.append((turnabout, turn))
    swings, slips, touches = fit_swings([turn for _, turn in found], noise, survey.noise.timing), motion.slips(), []
    for (turnabout, turn), swing in zip(found, swings, strict=True):
        slip = slips[np.searchsorted(survey.ball.time, turnabout.before.time)]
        touches.append(_touch(survey, turnabout, table.rods[turn.rod], swing, slip))
    return [touch for touch in touches if touch]


def touch_within(survey: BallSurvey, marked: Segment) -> FootTouch | None:
    """Measures a touch that a user has marked, from the places before its moment and after."""
    moment, ball = marked.moment, survey.ball.between(marked.start, marked.end)
    earlier, later = ball[ball.time < moment], ball[ball.time > moment]
    earlier = earlier[earlier.time >= min(moment - _BEFORE, earlier.time[-2])]
    later = later[later.time <= max(moment + _AFTER, later.time[1])]
    lines = (fit_lines(part.time, part.place.T) for part in (earlier, later))
    before, after = (Flight(float(time), place, velocity) for time, place, velocity in lines)
    turnabout = _Turnabout(float(earlier.time[0]), float(later.time[-1]), moment, before, after)
    noise = angle_noise(survey.track.angle)
    turn = _turn(survey, turnabout, noise)
    if not turn or np.array_equal(before.velocity, after.velocity):
        return None
    (swing,) = fit_swings([turn], noise, survey.noise.timing)
    return _touch(survey, turnabout, survey.table.rods[turn.rod], swing, np.zeros(2))
