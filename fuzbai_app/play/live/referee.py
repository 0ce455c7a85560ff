"""The referee of a table that keeps its own clock, and perhaps its own score."""

import math

from fuzbai_app.core.rules.judge import GameJudge
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import MAX_SECONDS, Rules, RuleSet
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.wire.replies import Score

_RULES = Rules(RuleSet.TOURNAMENT, MAX_SECONDS, 0)
_SCORE_LAG = 10.0  # s by which a table's score may follow the ball
_WAIT_FOR_SCORE = 2.0  # s for which a ball may lie in a goal before the table's score must have moved
_MOST_AT_ONCE = 20  # goals; a greater change is someone setting the score


class LiveReferee(Referee):
    """Goals come from the ball's path until the table's score is seen to move, since some tables' never does."""

    def __init__(self, table: Table, before: "LiveReferee | None" = None) -> None:
        super().__init__(_RULES, table, judge=GameJudge(_RULES, table, spins=False))
        self.table_score: Score | None = before.table_score if before else None
        self.trusts_table: bool = before.trusts_table if before else False
        self._seen_goal: list[float] = [-math.inf] * 2  # when each team last scored by the path alone
        if before:  # or a new file would count that goal again when the table's score follows
            self._seen_goal = [when - before.time for when in before._seen_goal]
        self._in_goal_since = -math.inf
        self._ball_on_field = False
        self.start()

    def watch(self, frame: Frame) -> None:
        x, y, _ = frame.ball_position.tolist()
        self._ball_on_field = 0 < x < self.table.length and 0 < y < self.table.width
        super().watch(frame)

    def hear(self, time: float, score: Score) -> None:
        before, self.table_score = self.table_score, score
        if before is None or before == score:
            return
        if not all(0 <= new - old <= _MOST_AT_ONCE for old, new in zip(before, score, strict=True)):
            self.call(Event(time, Call.NOTE, "The table's score was set to {} : {}".format(*score)))
            return
        self.trusts_table = True
        for team in Team:
            for _ in range(score[team] - before[team]):
                if time - self._seen_goal[team] > _SCORE_LAG:
                    super().call(Event(time, Call.GOAL, "By the table's score", team))
                self._seen_goal[team] = -math.inf

    def call(self, event: Event) -> None:
        if event.call in (Call.PENALTY_GOAL, Call.FINISH):  # those are for the table's own referee
            return
        if event.call is Call.SERVE:
            self._in_goal_since = -math.inf
        if event.call is Call.GOAL and event.team is not None:
            self._call_goal_by_path(event, event.team)
        else:
            super().call(event)

    def _call_goal_by_path(self, goal: Event, scorer: Team) -> None:
        if not self.trusts_table:
            self._seen_goal[scorer] = goal.time
            super().call(goal)
        elif self._ball_on_field:
            super().call(Event(goal.time, Call.NEW_SERVE, "The ball went from the goal to the serve"))
        else:
            if goal.time - self._in_goal_since > 2 * _WAIT_FOR_SCORE:
                self._in_goal_since = goal.time
            if goal.time - self._in_goal_since >= _WAIT_FOR_SCORE:
                super().call(Event(goal.time, Call.OUT, "The ball was lost at the goal, but the table's score stood"))
        if self._ball_on_field:  # it has been served already
            self.ball_taken_out()
