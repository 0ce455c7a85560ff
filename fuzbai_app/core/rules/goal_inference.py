"""The rule that infers a goal from a track that loses the ball, for CSV files, video and the live table alike.

It judges each absence of the ball from the field: how the ball left, for how long, and where it came back. An import
finds the absences in a whole track, and `AbsenceWatcher` finds them as the frames arrive. This is not compiled.
"""

import math
from typing import Any, NamedTuple

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

LOST = 3.0  # s that a ball may go unseen before it is out of play
_FETCH = 0.8  # s that it takes to fetch a ball; one that is back sooner was only hidden
# How many seconds before the goal line a shot may be lost from sight. The more the rest speaks for a goal, the more.
_AT_THE_LINE, _NEAR_THE_LINE, ON_ITS_WAY = 0.03, 0.06, 0.25
_SERVE_SPEED = 1.5  # m/s along the table, at most
_ZONE = 0.15  # share of the length that counts as in front of a goal, or as near the halfway line
_FEWEST_FRAMES_IN_GOAL = 2  # that a tracker's error can't explain


class Sighting(NamedTuple):
    """The ball's place in m and its velocity in m/s, which is NaN if unknown."""

    x: float
    y: float
    vx: float
    vy: float

    @classmethod
    def of(cls, frame: Frame) -> "Sighting":
        return cls(*frame.ball_position[:2].tolist(), *frame.ball_velocity[:2].tolist())


class Absence(NamedTuple):
    """The time between two frames in which the ball is on the field."""

    left: Sighting  # its first frame in a goal, or else its last on the field
    seconds: float = 0.0
    back: Sighting | None = None  # None if it has not come back
    may_return: bool = False  # whether more frames are still to come
    frames_in_goal: int = 0
    seconds_in_goal: float = 0.0
    wholly_in_goal: bool = False  # whether all of the ball was seen behind the line
    patience: float = LOST  # s to wait for a ball that was lost near the line, and may only be hidden


def goal_depth(table: Table, x: Any) -> Any:
    """How far behind the nearer goal line the ball is, in m. Like `in_goal`, it takes numbers or arrays."""
    return abs(x - table.length / 2) - table.length / 2


def in_goal(table: Table, x: Any, y: Any) -> Any:
    return (goal_depth(table, x) > 0) & (abs(y - table.middle) < table.goal_width / 2 + table.ball_radius)


def is_serve(table: Table, ball: Sighting | None) -> bool:
    """A served ball is near the halfway line, and too slow to be a rebound."""
    if ball is None:
        return False
    return abs(ball.x - table.length / 2) < _ZONE * table.length and not abs(ball.vx) > _SERVE_SPEED


def inferred_goal(table: Table, absence: Absence, time: float) -> Event | None:
    """The goal that this absence shows, if any, called at `time`."""
    scorer = Team.RED if absence.left.x > table.length / 2 else Team.BLUE
    # A serve, or the end of the track, shows that play did not simply go on out of sight.
    rally_ended = is_serve(table, absence.back) or (absence.back is None and not absence.may_return)
    if _stayed_in_goal(absence, rally_ended):
        evidence = "seen in"
    elif _headed_in(table, absence, rally_ended):
        scorer, evidence = Team.RED if absence.left.vx > 0 else Team.BLUE, "last seen heading into"
    elif rally_ended and absence.seconds >= _FETCH and _in_mouth(table, absence.left):
        evidence = "last seen in the mouth of"  # off a post, a ball goes in sideways
    else:
        return None
    return Event(time, Call.GOAL, f"Inferred: the ball was {evidence} {scorer.opponent.label}'s goal", scorer)


def inferred_out(table: Table, absence: Absence, time: float) -> Event | None:
    """Where there is no goal: the ball is out of play if it was gone for long, or was taken to be served."""
    if back := absence.back:
        moved = math.dist(absence.left[:2], back[:2])
        rally_ended = is_serve(table, back) and moved > 3 * table.ball_diameter
    else:
        rally_ended = not absence.may_return
    if absence.seconds < (_FETCH if rally_ended else LOST):
        return None
    return Event(time, Call.OUT, f"Inferred: the ball was not seen on the field for {absence.seconds:.1f} s")


def _stayed_in_goal(absence: Absence, rally_ended: bool) -> bool:
    """A ball on the line may be played back, and one that was soon lost from sight may have bounced out."""
    if rally_ended:
        return absence.wholly_in_goal or absence.frames_in_goal >= _FEWEST_FRAMES_IN_GOAL
    return absence.wholly_in_goal and (absence.seconds_in_goal >= SETTLE or absence.seconds >= _FETCH)


def _headed_in(table: Table, absence: Absence, rally_ended: bool) -> bool:
    x, y, vx, vy = absence.left
    if not abs(vx) > 0:
        return False
    line = table.length if vx > 0 else 0.0
    seconds_to_line = max(0.0, (line - x) / vx)
    if not table.between_posts(y + vy * seconds_to_line):
        return False
    flight = seconds_to_line - table.ball_radius / abs(vx)
    if rally_ended:
        return flight < (ON_ITS_WAY if absence.seconds >= _FETCH else _NEAR_THE_LINE)
    if absence.back and abs(absence.back.x - line) < _ZONE * table.length:
        return False  # the goalkeeper hid it
    if absence.seconds >= absence.patience:
        return flight < _NEAR_THE_LINE
    return absence.may_return and absence.seconds >= SETTLE and flight < _AT_THE_LINE


def _in_mouth(table: Table, ball: Sighting) -> bool:
    return bool(goal_depth(table, ball.x) > -table.ball_diameter and table.between_posts(ball.y))


class AbsenceWatcher:
    """Applies the rule to one rally, frame by frame."""

    def __init__(self, table: Table, patience: float = LOST) -> None:
        """Less `patience` suits only a referee that can take a goal back."""
        self._table, self._patience = table, patience
        self._absence: Absence | None = None  # as it stands if the ball is not on the field in the next frame
        self._left_at = 0.0

    @property
    def has_seen_ball(self) -> bool:
        return self._absence is not None

    def would_undo_a_goal(self, time: float, x: float) -> bool:
        """Whether a ball at this x on the field is back from what looked like a goal."""
        table, absence = self._table, self._absence
        if absence is None or absence.wholly_in_goal:
            return absence is not None
        far = table.ball_diameter if absence.frames_in_goal else _ZONE * table.length
        is_far_back = goal_depth(table, absence.left.x) - goal_depth(table, x) > far
        has_crossed_over = abs(x - absence.left.x) > table.length / 2
        return bool(is_far_back or has_crossed_over) and self.goal_in_hindsight(time + _FETCH, None) is not None

    def goal_in_hindsight(self, time: float, back: Sighting | None) -> Event | None:
        """Judges the present absence as an import would, now that the ball is back or the track has ended."""
        absence = self._absence and self._absence._replace(seconds=time - self._left_at, back=back)
        return absence and inferred_goal(self._table, absence, time)

    def watch(self, frame: Frame) -> Event | None:
        table, absence, ball = self._table, self._absence, Sighting.of(frame)
        seconds = frame.time - self._left_at
        if math.isnan(ball.x + ball.y):
            if absence is None:
                return None
            absence = absence._replace(seconds=seconds, may_return=True, patience=self._patience)
            return inferred_goal(table, absence, frame.time) or inferred_out(table, absence, frame.time)
        if in_goal(table, ball.x, ball.y):
            self._absence = absence and absence._replace(
                left=absence.left if absence.frames_in_goal else ball,
                frames_in_goal=absence.frames_in_goal + 1,
                seconds_in_goal=seconds,
                wholly_in_goal=absence.wholly_in_goal or goal_depth(table, ball.x) > table.ball_radius,
            )
            return None  # while the ball is seen there, `GoalRule` decides
        self._absence, self._left_at = Absence(ball), frame.time
        if absence is None or not is_serve(table, ball):
            return None
        # The lab's second simulator serves 0.16 s after a goal, so a short absence counts if it began at a goal.
        if seconds < SETTLE and goal_depth(table, absence.left.x) < -_ZONE * table.length:
            return None
        return inferred_goal(table, absence._replace(seconds=seconds, back=ball), frame.time)
