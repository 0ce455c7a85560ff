"""Shots, and how each ended."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fuzbai_app.analysis.sight import NOT_SEEN, Sight
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.recording.log import MatchLog

LEAST_SPEED = 1.5  # m/s toward the goal
AIMED = 1.0  # goal widths from the goal's middle, within which a kick's line must cross the goal line
_LATEST_CALL = 3.0  # s after the ball crossed the line, by which the goal was called
_LONGEST_UNSEEN = 0.05  # s for which the ball's path is extended to the goal line
_DEFLECTION_WITHIN = 1.0  # s after a kick, in which another touch may only deflect it
_AT_THE_LINE = 0.08  # m from the goal line, within which a shot has arrived
_LONGEST_FLIGHT = 2.5  # s
# A ball that arrives at more than this many times its kick's speed, and so many m/s more, was struck again unseen.
_UNEXPLAINED_SHARE, _UNEXPLAINED = 1.5, 1.0


class Outcome(StrEnum):
    GOAL = "goal"
    SAVED = "saved"
    BLOCKED = "blocked"
    WIDE = "wide"
    UNSEEN = NOT_SEEN


@dataclass(frozen=True, slots=True)
class Shot:
    touch: Touch
    team: Team
    rod: int
    outcome: Outcome
    crossing: float  # y at the goal line: where it crossed, or where it was heading
    stopped_by: int | None = None

    @property
    def time(self) -> float:
        return self.touch.time

    @property
    def speed(self) -> float | None:
        return self.touch.speed if self.touch.measured else None


@dataclass(frozen=True, slots=True)
class Goal:
    event: Event
    team: Team
    crossing: float | None = None
    kick: Touch | None = None  # the touch that sent it in, which may be the other team's
    deflected_by: int | None = None
    seen: bool = True  # False if the frames don't show how it came about, and it then has no kick

    @property
    def time(self) -> float:
        """A goal is always shown with the time at which the referee called it and the score changed."""
        return self.event.time

    @property
    def rod(self) -> int | None:
        """This is the rod that sent it in. One that the user named comes before one that was seen."""
        return self.kick.rod if self.kick and self.event.rod is None else self.event.rod

    @property
    def own(self) -> bool:
        return self.kick is not None and self.kick.team is self.team.opponent


def find_goals(log: MatchLog, touches: Sequence[Touch], sight: Sight) -> list[Goal]:
    goals, times, served = [], np.array([touch.time for touch in touches]), log.start
    for event in log.events or ():
        if event.call is Call.SERVE:
            served = event.time
        elif event.call is Call.PENALTY_GOAL and event.team is not None:
            goals.append(Goal(event, event.team))
        elif event.call is Call.GOAL and event.team is not None:
            row = _last_on_field(log, sight, event.team, max(served, event.time - _LATEST_CALL), event.time)
            time, y = (event.time - SETTLE, None) if row is None else _crossing(log, event.team, row)
            first, last = np.searchsorted(times, [served, time + 0.011])
            goal = Goal(event, event.team, y, *_decisive(touches[first:last], event.team))
            # A drill's goal is a success, for which the ball need not go in.
            seen = log.header.drill or (row is not None and _is_seen(log, sight, goal, served, row))
            goals.append(goal if seen else Goal(event, event.team, seen=False))
    return goals


def _last_on_field(log: MatchLog, sight: Sight, team: Team, start: float, end: float) -> int | None:
    """A live table may call a goal only in the frame in which the next ball is served, which doesn't count."""
    span = log.frames.span(start, end)
    x = log.frames.ball_position[span, 0]
    short = x > 0 if team is Team.BLUE else x < log.table.length
    if len(short) > 1 and not sight.followed[span.stop - 1] and log.header.source == "live":
        short[-1] = False
    return span.start + int(np.flatnonzero(short)[-1]) if short.any() else None


def _crossing(log: MatchLog, team: Team, row: int) -> tuple[float, float]:
    """Returns when and at which y the ball got from this frame to the goal line."""
    (x, y, _), (vx, vy, _) = log.frames.ball_position[row].tolist(), log.frames.ball_velocity[row].tolist()
    way = log.table.goal_line(team) - x
    flight = min(_LONGEST_UNSEEN, way / vx) if way * vx > 0 else 0.0
    return float(log.frames.time[row]) + flight, y + (vy * flight if flight else 0.0)


def _is_seen(log: MatchLog, sight: Sight, goal: Goal, served: float, row: int) -> bool:
    """The ball must be followed from the kick into the goal, and be no faster there than the touches explain."""
    kick, frames = goal.kick, log.frames
    if not sight.shows(kick.time if kick else served, float(frames.time[row])):
        return False
    crossed = row + 1 < len(frames) and sight.followed[row + 1] and sight.goes_in(row + 1, goal.team)
    if not (crossed or sight.goes_in(row, goal.team)):
        return False
    if log.header.source == "simulator":
        return True
    if kick is None:
        return sight.shows_serve(served) and not math.hypot(*sight.velocity(row)) > LEAST_SPEED
    return not (kick.measured and math.hypot(*sight.velocity(row)) > _UNEXPLAINED_SHARE * kick.speed + _UNEXPLAINED)


def _decisive(rally: Sequence[Touch], team: Team) -> tuple[Touch | None, int | None]:
    """Returns the last touch, or if that only deflected the ball, the stroke just before it."""
    if not rally:
        return None, None
    last = rally[-1]
    for touch in reversed(rally):
        if last.time - touch.time > _DEFLECTION_WITHIN:
            break
        if touch.struck:
            toward = touch.after[0] * team.forward > 0
            return (touch, None if touch is last else last.rod) if toward else (last, None)
    return last, None


def find_shots(log: MatchLog, touches: Sequence[Touch], goals: Sequence[Goal], sight: Sight) -> list[Shot]:
    scored = {goal.kick: goal for goal in goals if goal.kick and not goal.own}
    shots = []
    for index, touch in enumerate(touches):
        team, (vx, vy) = touch.team, touch.after
        if team is None or touch.rod is None:
            continue
        line = log.table.goal_line(team)
        heading = touch.y + vy * (line - touch.x) / vx if vx else np.inf
        if goal := scored.get(touch):
            shots.append(
                Shot(touch, team, touch.rod, Outcome.GOAL, log.table.middle if goal.crossing is None else goal.crossing)
            )
        elif (
            touch.struck
            and vx * team.forward >= LEAST_SPEED
            and abs(heading - log.table.middle) <= AIMED * log.table.goal_width
        ):
            following = touches[index + 1] if index + 1 < len(touches) else None
            shots.append(Shot(touch, team, touch.rod, *_ending(log, sight, touch, team, heading, following)))
    return shots


def _ending(
    log: MatchLog, sight: Sight, touch: Touch, team: Team, heading: float, following: Touch | None
) -> tuple[Outcome, float, int | None]:
    end = touch.time + _LONGEST_FLIGHT
    if following and (following.rally != touch.rally or following.time > end):
        following = None
    span = log.frames.span(touch.end, following.time - 0.005 if following else end)
    x, y = log.frames.ball_position[span, :2].T
    left = x if team is Team.BLUE else log.table.length - x
    back = np.flatnonzero(log.frames.ball_velocity[span, 0] * team.forward < 0)
    if following is None or following.rod is None or len(back):
        nearest = int(np.argmin(np.nan_to_num(left[: back[0] + 1] if len(back) else left, nan=np.inf)))
        arrived = left[nearest] < _AT_THE_LINE
        # With no referee to ask, a ball that is last seen going in is a goal.
        went_in = log.events is None and arrived and not len(back) and log.table.between_posts(y[nearest])
        # It is wide once it has turned back, or has arrived beside the goal. Until then it must stay in sight.
        over = went_in or (arrived and not log.table.between_posts(y[nearest]))
        last = nearest if over else int(back[0]) if len(back) else None
        if not sight.shows(touch.time, end if last is None else float(log.frames.time[span][last])):
            return Outcome.UNSEEN, heading, None
        return Outcome.GOAL if went_in else Outcome.WIDE, float(y[nearest]) if arrived else heading, None
    if not sight.shows(touch.time, following.time):
        return Outcome.UNSEEN, heading, None
    stopper = log.table.rods[following.rod]
    on_target = log.table.between_posts(heading)
    saved = on_target and stopper.team is not team and stopper.role is Role.GOALKEEPER
    return Outcome.SAVED if saved else Outcome.BLOCKED, heading, following.rod
