"""The score, the fouls and the clock of a game, and when they end it."""

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.frames import TIME_TOLERANCE

FREE_FOULS = 2  # each further foul gives the opponent a goal


class Scorekeeper:
    def __init__(self, rules: Rules) -> None:
        self._ends, self._seconds, self._goals = rules.ends, float(rules.seconds), rules.goals
        self._golden_goal = rules.golden_goal
        self.score, self.fouls = [0, 0], [0, 0]
        self.played = 0.0  # s

    def run_clock(self, seconds: float) -> None:
        self.played += seconds
        if self._clock_has_run_out():
            self.played = self._seconds

    def _clock_has_run_out(self) -> bool:
        return self._ends and self.played >= self._seconds - TIME_TOLERANCE

    def time_is_up(self, goal_pending: bool) -> bool:
        """A ball that crossed the line in time still gets to settle."""
        return self._clock_has_run_out() and not goal_pending and not self.next_goal_wins()

    def next_goal_wins(self) -> bool:
        return self._golden_goal and self._clock_has_run_out() and self.score[0] == self.score[1]

    def add_goal(self, team: int) -> None:
        self.score[team] += 1

    def add_foul(self, team: int) -> bool:
        """Whether the opponent is due a goal for it."""
        self.fouls[team] += 1
        return self.fouls[team] > FREE_FOULS

    def goals_are_reached(self) -> bool:
        return self._ends and 0 < self._goals <= max(self.score[0], self.score[1])
