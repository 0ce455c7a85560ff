"""The three to five moments of a guided review: those that show its reason, and the game's turning points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from fuzbai_app.analysis.advice.rod_events import Possession
from fuzbai_app.analysis.chances.results import Chances, Judgement
from fuzbai_app.analysis.chances.turning_points import FEWEST, MOST, find_turning_points, lead_in
from fuzbai_app.analysis.guide.explanation import Explanation
from fuzbai_app.analysis.guide.play_record import Example
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Goal, Outcome, Shot
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.teams import Team

_OF_THE_REASON = 2  # moments
_LONGEST_SEQUEL = 2.5  # s that are shown after the instant at which a moment stops
_LEAD_OUT = 0.4  # s after the ball has met the next figure
_BEFORE_CALL = 1.0  # s before the call of a goal without a kick, at which its moment stops


class Happening(Enum):
    """From the side that the review speaks to."""

    SCORED = auto()
    CONCEDED = auto()
    OWN_GOAL = auto()
    GIFT = auto()  # a goal for the side that came from no shot of its own
    OTHER_GOAL = auto()  # one that was not seen, a penalty goal, or a miss in a drill
    MISSED = auto()
    ESCAPED = auto()  # the other side missed
    UNPLAYED = auto()
    STUCK = auto()


@dataclass(frozen=True)
class KeyMoment:
    happening: Happening
    example: Example
    rod: int | None  # that kicked the ball, or had it
    start: float
    time: float  # at which it stops: the kick, or the middle of the time in which the rod had the ball
    end: float

    @property
    def had_the_ball(self) -> bool:
        """Whether the side that is spoken to had the ball, and could have shot."""
        return self.happening in (Happening.SCORED, Happening.MISSED, Happening.UNPLAYED, Happening.STUCK)

    @property
    def was_played(self) -> bool:
        """Whether it shows play that could be tried again."""
        goal = self.example
        return not isinstance(goal, Goal) or (goal.seen and goal.event.call is Call.GOAL)


def key_moments(analysis: Analysis, explanation: Explanation, judgement: Judgement | None) -> list[KeyMoment]:
    """In order of time. Without the twin's judgement, the only turning points are goals.

    There are fewer than three only if no more was seen.
    """
    team, fault = explanation.voice.team, explanation.practise
    if analysis.log.header.drill:
        wanted, spare = list(explanation.examples), []
    else:
        shown = [example for example in explanation.examples if not _is_rivals_ball(example, team)]
        to_practise = fault.examples if fault else ()
        points = _turning_points(analysis, team, judgement)
        wanted = [*_decisive_goal(explanation), *shown[:_OF_THE_REASON], *to_practise[:1], *points]
        spare = [*to_practise, *analysis.goals, *_everything_else(explanation)]
    chosen: list[KeyMoment] = []
    for examples, enough in ((wanted, MOST), (spare, FEWEST)):
        for example in examples:
            if len(chosen) >= enough:
                break
            moment = _moment(analysis, team, example)
            if not any(other.start <= moment.time <= other.end or other.example == example for other in chosen):
                chosen.append(moment)
    return sorted(chosen, key=lambda moment: moment.time)


def _decisive_goal(explanation: Explanation) -> list[Goal]:
    """The goal that took the winner beyond the loser's final score, or in a draw the last one."""
    fewer, more = sorted((record.goals for record in explanation.records), key=len)
    if len(more) > len(fewer):
        return [more[len(fewer)]]
    return sorted([*fewer, *more], key=lambda goal: goal.time)[-1:]


def _is_rivals_ball(example: Example, team: Team) -> bool:
    return isinstance(example, Possession) and ROD_TEAMS[example.rod] is not team


def _turning_points(analysis: Analysis, team: Team, judgement: Judgement | None) -> Sequence[Goal | Shot]:
    """Latest first, since a late goal decides more. Those that teach the side nothing of its own play come last."""
    points = judgement.turning_points if judgement else find_turning_points(analysis, Chances(()), ())
    ends, times = {point.end for point in points}, {point.time for point in points}
    goals = [goal for goal in analysis.goals if goal.time in ends]
    misses = [shot for shot in analysis.shots if shot.time in times and shot.outcome is not Outcome.GOAL]
    found: list[Goal | Shot] = [*goals, *misses]
    least = Happening.ESCAPED, Happening.GIFT, Happening.OTHER_GOAL
    return sorted(found, key=lambda one: (_moment(analysis, team, one).happening in least, -one.time))


def _everything_else(explanation: Explanation) -> Iterator[Example]:
    team = explanation.voice.team
    side, rival = explanation.records[team], explanation.records[team.opponent]
    for record in (side, rival):
        yield from record.ended(Outcome.SAVED, Outcome.WIDE, Outcome.BLOCKED)
    yield from (ball for ball in side.balls if not ball.advanced and (ball.kick or side.kicks is not None))


def _moment(analysis: Analysis, team: Team, example: Example) -> KeyMoment:
    log, rod = analysis.log, None
    if isinstance(example, Goal):
        kick, end = example.kick, example.time
        time, rod = (kick.time, kick.rod) if kick else (max(log.start, end - _BEFORE_CALL), None)
        happening = Happening.OTHER_GOAL if log.header.drill else _of_goal(example, team)
    elif isinstance(example, Shot):
        time, rod, end = example.time, example.rod, _sequel(analysis, example.time)
        happening = Happening.MISSED if example.team is team else Happening.ESCAPED
    else:
        time, rod = example.kick.time if example.kick else example.time, example.rod
        happening = Happening.STUCK if example.kick else Happening.UNPLAYED
        end = _sequel(analysis, time) if example.kick else time + min(_LONGEST_SEQUEL, example.seconds / 2 + _LEAD_OUT)
    return KeyMoment(happening, example, rod, lead_in(analysis, time), time, min(end, log.end))


def _of_goal(goal: Goal, team: Team) -> Happening:
    if not goal.seen or goal.event.call is Call.PENALTY_GOAL:
        return Happening.OTHER_GOAL
    if goal.team is not team:
        return Happening.OWN_GOAL if goal.own else Happening.CONCEDED
    return Happening.SCORED if goal.kick and not goal.own else Happening.GIFT


def _sequel(analysis: Analysis, time: float) -> float:
    """Returns a time just after the touch that followed the one at this time."""
    following = next((touch.time for touch in analysis.touches if touch.time > time), analysis.log.end)
    return min(following + _LEAD_OUT, time + _LONGEST_SEQUEL)
