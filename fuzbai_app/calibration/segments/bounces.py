"""Finding the bounces off a wall alone, and counting why the other turns near a wall are left out."""

from collections import Counter
from enum import Enum, StrEnum
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.segments import track_features
from fuzbai_app.calibration.segments.rolls import FASTEST, BallSurvey, Kind, Segment
from fuzbai_app.calibration.segments.track import Samples
from fuzbai_app.calibration.segments.track_features import fit_lines
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table

AFTER = 0.3  # s of a bounce's segment after the wall
_BEFORE = 0.22  # s of a bounce's segment before the wall
_LEAST_BEFORE, _LEAST_AFTER = 0.045, 0.09  # s
_NEAR = 0.015  # m from where a wall is expected, within which a turn is looked at
_SHORT_OF_WALL = 0.010  # m
_FEWEST_TURNS = 3  # that show where a wall is
_SIGNIFICANT = 5.0  # standard deviations of a place
_KNOCK = 0.3  # m/s; a change of velocity that shows a touch
_GENTLEST = 0.12  # m/s toward the wall
_UP_THE_RAMP = 0.45  # m/s; a slower ball rolls back before it reaches the wall
CONTACT_MARGIN = 0.002  # s before a contact, in which a frame no longer counts as free
_COMING_WINDOW = 0.105  # s on the flat floor, over which the incoming velocity is measured
_GOING_FROM, _GOING_UNTIL = 0.03, 0.205  # s after the wall, between which the outgoing velocity is measured
_EDGE_PERCENTILE = 0.2  # % of the frames that may lie beyond the line where the ball turns
_NEAR_ON_RAMP = 0.003  # m; it replaces `_NEAR` on a table with ramps, which turn a ball before the wall
_UNSEEN_STEP = 0.8  # share of one frame's travel by which the nearest frame may miss the wall
_POST_MARGIN, _GUESSED_POST_MARGIN = 0.01, 0.04  # m beside a goal, whose width is known or guessed
_TURN_WINDOW = 0.15  # s to either side of a turn, in which no frame is nearer the wall
_LEAST_APPROACH, _LEAST_REBOUND = 0.015, 0.003  # m that the ball travels toward the wall and away from it
_MOST_CUT_OFF = 0.7  # ball radii by which a picture that ends at the wall may misplace the ball
_MOST_SPEED_UP = 1.3  # times the incoming speed, above which a step spans a dropped frame
_MOST_SWERVE = 0.2  # share of the speed toward the wall that one step may gain along it
_SPEED_TOLERANCE, _SPEED_PER_NOISE = 0.02, 12  # m/s, and m/s more for each m of noise in the positions
_MOST_FROM_SPIN = 0.15  # share of the speed toward the wall that spin may add or take along it
_MOST_FRICTION_LOSS = 0.5  # share of the speed along the wall
_WALL_LABELS = {
    "TOP": "the top wall",
    "BOTTOM": "the bottom wall",
    "RED_END": "red's end wall",
    "BLUE_END": "blue's end wall",
}


class WallSide(Enum):
    """A wall's value is its axis, and the direction from it into the field."""

    TOP = 1, 1
    BOTTOM = 1, -1
    RED_END = 0, 1
    BLUE_END = 0, -1

    @property
    def label(self) -> str:
        return _WALL_LABELS[self.name]

    @property
    def inward(self) -> Floats:
        axis, sign = self.value
        return np.array([0.0, sign] if axis else [sign, 0.0])

    def span(self, table: Table) -> float:
        """Returns the distance to the opposite wall."""
        return table.width if self.value[0] else table.length

    def distance(self, table: Table, place: Floats) -> Floats:
        return np.asarray(place @ self.inward + (self.span(table) if self.value[1] < 0 else 0.0))


class LeftOut(StrEnum):
    GAINED = "gained energy"
    FOOT = "may have met a foot"
    SHORT = "turned short of the wall"
    HIDDEN = "had too few clean frames"
    HARD = "came too fast to stay on the floor"


class Passage(NamedTuple):
    """Each velocity is in m/s: first away from the wall, then along it in the direction of the incoming ball."""

    coming: Floats
    going: Floats

    @property
    def speeds(self) -> tuple[float, float]:
        """These are the speeds toward the wall and away from it."""
        return float(-self.coming[0]), float(self.going[0])

    @property
    def angles(self) -> tuple[float, float]:
        """These are the angles in and out, in degrees from the wall's normal."""
        toward, away = self.speeds
        return float(np.degrees(np.arctan2(self.coming[1], toward))), float(np.degrees(np.arctan2(self.going[1], away)))


class Bounce(NamedTuple):
    segment: Segment
    wall: WallSide
    gap: float  # m from the wall, as the table has it, at which the ball's edge turned
    passage: Passage


def passage(wall: WallSide, time: Floats, place: Floats, last_free: float, moment: float) -> Passage:
    """Fits one line to the last frames on the flat floor, and another to those soon after the wall."""
    before = np.flatnonzero(time <= last_free + 1e-9)
    before = before[(time[before] > last_free - _COMING_WINDOW) | (before >= before[-1] - 2)]
    after = np.flatnonzero(time > moment)
    after = after[(time[after] > moment + _GOING_FROM) | (after >= after[-1] - 2)]
    after = after[(time[after] < moment + _GOING_UNTIL) | (after <= after[0] + 2)]
    coming, going = (fit_lines(time[part], place[part].T)[2] for part in (before, after))
    along = np.abs(wall.inward[::-1])
    axes = np.array([wall.inward, along if coming @ along >= 0 else -along])
    return Passage(axes @ coming, axes @ going)


def _turn(time: Floats, distance: Floats, at: int) -> tuple[float, float]:
    """Returns the moment and the distance of the V that fits the five frames about the nearest one."""
    near = slice(max(0, at - 2), at + 3)
    moments = np.linspace(time[at - 1], time[at + 1], 21)[1:-1]
    since = time[near] - moments[:, None]
    terms = np.stack([np.ones_like(since), np.minimum(since, 0), np.maximum(since, 0)], axis=2)
    fitted = np.linalg.pinv(terms) @ distance[near]
    best = int(((np.einsum("mnk,mk->mn", terms, fitted) - distance[near]) ** 2).sum(axis=1).argmin())
    return float(moments[best]), float(fitted[best, 0])


def bounce_at(segment: Segment, ball: Samples, table: Table) -> Bounce:
    """Describes a bounce that the user marked, off the wall that is nearest at its moment."""
    at = int(np.searchsorted(ball.time, segment.moment))
    wall = min(WallSide, key=lambda wall: float(wall.distance(table, ball.place[at])))
    gap = _turn(ball.time, wall.distance(table, ball.place) - table.ball_radius, at)[1]
    return Bounce(segment, wall, gap, passage(wall, ball.time, ball.place, ball.time[at - 1], segment.moment))


class BounceSearch:
    def __init__(self, survey: BallSurvey) -> None:
        self._survey, self._ball, self._table = survey, survey.ball, survey.table
        self.bounces: list[Bounce] = []
        self.left_out: Counter[LeftOut] = Counter()
        for wall in WallSide:
            self._search(wall)

    def _search(self, wall: WallSide) -> None:
        distance = wall.distance(self._table, self._ball.place) - self._table.ball_radius
        # With a wrong scale the ball turns along a line inside the field, which is then taken for the wall.
        edge = max(0.0, float(np.percentile(distance, _EDGE_PERCENTILE)))
        turns = self._turns(wall, distance, edge)
        if edge > _NEAR and len(turns) < _FEWEST_TURNS:
            return
        judged = [self._judge(wall, distance, at) for at in turns]
        self.left_out.update(verdict for verdict in judged if isinstance(verdict, LeftOut))
        found = [verdict for verdict in judged if isinstance(verdict, Bounce)]
        usual = np.median([bounce.gap for bounce in found]) if len(found) >= _FEWEST_TURNS else edge
        for bounce in found:
            if bounce.gap > usual + _SHORT_OF_WALL:
                self.left_out[LeftOut.SHORT] += 1
            else:
                self.bounces.append(bounce)

    def _turns(self, wall: WallSide, distance: Floats, edge: float) -> list[int]:
        """Returns the frames nearest the wall in each approach that is brisk enough."""
        survey, table, time = self._survey, self._table, self._ball.time
        lowest = np.r_[False, (distance[1:-1] <= distance[:-2]) & (distance[1:-1] < distance[2:]), False]
        between_frames = survey.speed * survey.track.step * _UNSEEN_STEP
        near = distance < edge + (_NEAR_ON_RAMP if table.ramps else _NEAR) + between_frames
        beside_goal = table.goal_width / 2 + (_POST_MARGIN if table.has_rods else _GUESSED_POST_MARGIN)
        solid = (np.abs(self._ball.place[:, 1] - table.middle) > beside_goal) | bool(wall.value[0])
        turns: list[int] = []
        for at in np.flatnonzero(lowest & near & solid).tolist():
            first, stop = np.searchsorted(time, (time[at] - _TURN_WINDOW, time[at] + _TURN_WINDOW))
            if first > at - 2 or distance[at] > distance[first:stop].min() or (turns and turns[-1] >= first):
                continue
            closing = ((distance[first : at - 1] - distance[at]) / (time[at] - time[first : at - 1])).max()
            came, went = distance[first:at].max() - distance[at], distance[at:stop].max() - distance[at]
            brisk = closing > (_UP_THE_RAMP if table.ramps else _GENTLEST)
            if brisk and came > _LEAST_APPROACH and went > _LEAST_REBOUND:
                turns.append(at)
        return turns

    def _judge(self, wall: WallSide, distance: Floats, at: int) -> Bounce | LeftOut:
        survey, time = self._survey, self._ball.time
        if not survey.apart[at]:
            return LeftOut.FOOT
        excused = 1 if survey.measured else track_features.SIDE - 1
        first, last = survey.reach(at, -1, _BEFORE, excused), survey.reach(at, 1, AFTER, excused)
        moment, gap = _turn(time, distance, at)
        free = np.flatnonzero(survey.flat[first:at] & (time[first:at] < moment - CONTACT_MARGIN)) + first
        if len(free):  # only the last stretch on the flat floor
            free = free[np.flatnonzero(np.diff(free, prepend=-9) > 1)[-1] :]
        enough = len(free) >= 2 and (survey.measured or (len(free) >= 3 and np.ptp(time[free]) > _LEAST_BEFORE))
        if not enough:
            return self._why_cut(first, first - 1)
        if last - at < 3 or time[last] - moment < _LEAST_AFTER:
            return self._why_cut(last, last + 1)
        part = self._ball[free[0] : last + 1]
        through = passage(wall, part.time, part.place, time[free[-1]], moment)
        if not self._table.ramps:
            # A picture that is cut at the wall misplaces the ball there, but not the moment at which it turns.
            lead = free[-6:]
            middle, level, slope = fit_lines(time[lead], distance[None, lead])
            seen, gap = gap, float(level[0] + slope[0] * (moment - middle))
            if gap < seen - _MOST_CUT_OFF * self._table.ball_radius + slope[0] * survey.track.step / 2:
                return LeftOut.HIDDEN
        if not survey.measured and self._jumps(wall, free[0], free[-1], at, last):
            return LeftOut.HIDDEN
        segment = survey.segment(Kind.BOUNCE, free[0], last, moment)
        return self._fault(through) or Bounce(segment, wall, gap, through)

    def _jumps(self, wall: WallSide, first: int, last_free: int, at: int, last: int) -> bool:
        """Returns whether frames were silently dropped close to the wall, where the search for breaks can't tell."""
        ball, survey = self._ball, self._survey
        rows = slice(max(first, last_free - 5), min(last, at + 6) + 1)
        steps = np.diff(ball.time[rows])
        velocity = np.diff(ball.place[rows], axis=0) / steps[:, None]
        toward, along = -velocity @ wall.inward, velocity @ np.abs(wall.inward[::-1])
        coming = slice(last_free - rows.start)
        usual, usual_along = np.median(toward[coming]), np.median(along[coming])
        tolerance = (
            _SIGNIFICANT * np.hypot(survey.noise.place, survey.noise.timing * np.hypot(usual, usual_along)) / steps
        )
        too_quick = np.abs(toward) > _MOST_SPEED_UP * usual + tolerance
        most_along = _MOST_SPEED_UP * abs(usual_along) + _MOST_SWERVE * usual + tolerance
        return bool((too_quick | (np.abs(along) > most_along)).any())

    def _why_cut(self, inside: int, outside: int) -> LeftOut:
        """Says why the segment ends between these frames. Without recorded rods, a foot shows as a change of course."""
        survey = self._survey
        if not track_features.SIDE <= outside < len(self._ball) - track_features.SIDE:
            return LeftOut.HIDDEN
        turned = survey.velocity[inside + track_features.SIDE - 1] - survey.velocity[inside - track_features.SIDE + 1]
        unknown_rods = not np.isfinite(survey.track.angle[self._ball.row[outside]]).any()
        touched = not survey.apart[outside] or (unknown_rods and np.hypot(*turned) > _KNOCK)
        return LeftOut.FOOT if touched else LeftOut.HIDDEN

    def _fault(self, through: Passage) -> LeftOut | None:
        toward, away = through.speeds
        speed_in, speed_out = np.hypot(*through.coming), np.hypot(*through.going)
        tolerance = _SPEED_TOLERANCE + _SPEED_PER_NOISE * self._survey.noise.place
        if speed_in > FASTEST:
            return LeftOut.HARD
        if speed_out > speed_in + tolerance or away > toward + tolerance:
            return LeftOut.GAINED
        # Along the wall, friction can take little more than the slip's share, and add next to nothing.
        lost = through.coming[1] - through.going[1]
        spin = _MOST_FROM_SPIN * toward + tolerance
        if toward < _GENTLEST or away < 0 or not -spin < lost < _MOST_FRICTION_LOSS * through.coming[1] + spin:
            return LeftOut.FOOT
        return None
