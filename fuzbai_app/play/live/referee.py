"""The referee of a table that keeps its own clock, and perhaps its own score."""

import math

from fuzbai_app.core.rules.judge import GameJudge
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import MAX_SECONDS, PlayMode, Rules, RuleSet
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.wire.replies import Score

_RULES = Rules(RuleSet.TOURNAMENT, MAX_SECONDS, 0)
_SCORE_LAG = 10.0  # s by which a table's score may follow the ball
_WAIT_FOR_SCORE = 2.0
_MOST_AT_ONCE = 20
_NEAR_SERVE = 0.15  # m that a served ball may roll before a frame shows it


def _at_the_serve(table: Table, frame: Frame) -> bool:
    """On either side, since blue's port shows the table turned round."""
    x, y, _ = frame.ball_position.tolist()
    serve = table.length / 2, table.serve_y
    return any(math.dist((x, y), spot) < _NEAR_SERVE for spot in (serve, table.mirror.point(*serve)))


class LiveReferee(Referee):
    """Goals come from the ball's path until the table's score is seen to move, since some tables' never does."""

    def __init__(self, table: Table, before: "LiveReferee | None" = None) -> None:
        self._game_judge = GameJudge(_RULES, table, spins=False)
        super().__init__(_RULES, table, judge=self._game_judge)
        self.table_score: Score | None = before.table_score if before else None
        self.trusts_table: bool = before.trusts_table if before else False
        self._seen_goal: list[float] = [-math.inf] * 2  # when each team last scored by the path alone
        if before:  # or a new file would count that goal again when the table's score follows
            self._seen_goal = [when - before.time for when in before._seen_goal]
        self._in_goal_since = -math.inf
        self.start()

    def watch(self, frame: Frame) -> None:
        """The lab's second simulator serves 0.16 s after a goal, before the ball could be seen to stay in."""
        scorer = self._game_judge.scorer
        if self.mode is PlayMode.PLAYING and scorer is not None and _at_the_serve(self.table, frame):
            if self.trusts_table:
                self.call(Event(frame.time, Call.NEW_SERVE, "The ball went from the goal to the serve"))
            else:
                self.call(Event(frame.time, Call.GOAL, f"The ball was in {scorer.opponent.label}'s goal", scorer))
            self.ball_taken_out()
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
            if not self.trusts_table:
                self._seen_goal[event.team] = event.time
            else:
                if event.time - self._in_goal_since > 2 * _WAIT_FOR_SCORE:
                    self._in_goal_since = event.time
                if event.time - self._in_goal_since < _WAIT_FOR_SCORE:
                    return
                event = Event(event.time, Call.OUT, "The ball was lost at the goal, but the table's score stood")
        super().call(event)
