"""The score of a game that a camera watches. Goals come from `core/rules/goal_inference.py`, and from the user."""

from dataclasses import replace

from fuzbai_app.core.rules.goal import SETTLE, GoalRule
from fuzbai_app.core.rules.goal_inference import LOST, AbsenceWatcher, Sighting, goal_depth, is_serve
from fuzbai_app.core.rules.reasons import event_for
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call, Event, tally
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.calls import correction

AFTER_THE_END = 8.0  # s from the last goal in which no new game begins, so that a wrong call can be taken back
_BLIND = 0.5  # s without a frame, after which nothing is inferred from where the ball was last seen
_HAD_LEFT = 0.3  # s for which the ball must have been gone by then, so that its absence still counts
_PATIENCE = 1.2  # s for a ball that was lost near a goal. If it was only hidden, the goal is taken back
_BACK_FOR = 5  # frames that show the ball is back from a goal. In fewer, it may be a foot, or the hand that fetches it


class CameraGame:
    """As in an import, there are only serves, goals and balls out of play. A call may be amended, but never removed."""

    def __init__(self, table: Table, goals: int) -> None:
        self.goals = goals  # that win; 0 for no limit
        self.calls: tuple[Event, ...] = ()
        self.score = 0, 0
        self._table, self._in_play = table, False
        self._goal_rule, self._absences = GoalRule(), AbsenceWatcher(table, _PATIENCE)
        self._time = self._last_seen = self._last_goal = 0.0
        self._sightings = self._returns = 0  # frames in a row with the ball on the field, and back from a goal

    @property
    def won(self) -> bool:
        return 0 < self.goals <= max(self.score)

    @property
    def over(self) -> bool:
        return self.won and self._time - self._last_goal > AFTER_THE_END

    def scoreboard(self) -> Scoreboard:
        mode = PlayMode.PLAYING if self._in_play else PlayMode.SERVE if self.calls else PlayMode.WAITING
        played = self._played(self._last_goal if self.won else self._time)
        return Scoreboard(PlayMode.FINISHED if self.won else mode, self.score, played=played, clock=played)

    def is_next_serve(self, frame: Frame) -> bool:
        """Whether this frame begins another game."""
        return self.over and is_serve(self._table, Sighting.of(frame))

    def watch(self, frame: Frame) -> None:
        """Takes each frame in which the table is seen."""
        had_left = self._time - self._last_seen > _HAD_LEFT
        blind, self._time = frame.time - self._time > _BLIND, frame.time
        if blind and not had_left:
            self._stop_play(Event(self._time, Call.OUT, "The camera lost sight of the table"))
            self._forget_the_ball()
        on_field = goal_depth(self._table, frame.ball_position[0]) < 0
        self._sightings = self._sightings + 1 if on_field else 0
        is_back = on_field and self._absences.would_undo_a_goal(frame.time, frame.ball_position[0])
        self._returns = self._returns + 1 if is_back else 0
        if 0 < self._returns < _BACK_FOR:
            frame, on_field = Frame.unknown(frame.time), False
        after_goal = bool(self.calls) and self.calls[-1].call is Call.GOAL
        if on_field and not self._in_play and self._sightings >= (_BACK_FOR if after_goal else 1):
            self._reconsider(Sighting.of(frame))
            if not self.won:
                self._in_play = True
                self._enter(len(self.calls), Event(frame.time, Call.SERVE))
        if self._in_play and (stoppage := self._judge(frame)):
            self._stop_play(stoppage)
            if on_field:  # it was called because the ball has been served already
                self._forget_the_ball()
        if on_field and self._in_play:
            self._last_seen = frame.time

    def end_of_video(self) -> None:
        if not self._in_play:
            self._reconsider(None)
        elif goal := self._absences.goal_in_hindsight(self._time, None):
            self._stop_play(goal)

    def add_goal(self, team: Team) -> None:
        goal = correction(self._time, team)
        if self._in_play:
            self._stop_play(goal)
        elif self.calls and self.calls[-1].call is Call.OUT:
            self._amend(len(self.calls) - 1, goal)
        else:
            self._enter(len(self.calls), goal)
        self._forget_the_ball()

    def take_back_goal(self) -> None:
        if goals := [number for number, event in enumerate(self.calls) if event.call is Call.GOAL]:
            self._amend(goals[-1], correction(self._time, None))
            if not self._in_play:
                self._forget_the_ball()

    def _judge(self, frame: Frame) -> Event | None:
        x, y, z = frame.ball_position.tolist()
        call = event_for(self._goal_rule.watch(self._table, frame.time, x, y, z), frame.time)
        lies_in_goal = call and call.call is Call.GOAL and goal_depth(self._table, x) > self._table.ball_radius
        return call if lies_in_goal else self._absences.watch(frame)

    def _reconsider(self, back: Sighting | None) -> None:
        """The ball's return may show a goal that wasn't called, or that a goalkeeper only hid the ball."""
        if self.calls and self._absences.has_seen_ball:
            last, goal = len(self.calls) - 1, self._absences.goal_in_hindsight(self._time, back)
            if goal and self.calls[last].call is Call.OUT:
                self._amend(last, goal)
            elif back and not goal and self._time - self._last_seen < LOST:
                self._amend(last, Event(self._time, Call.OUT, "No goal after all: the ball was only hidden"))
        self._forget_the_ball()

    def _stop_play(self, event: Event) -> None:
        if self._in_play:
            self._in_play = False
            when = min(event.time, self._last_seen + (SETTLE if event.call is Call.GOAL else 0.0))
            self._enter(len(self.calls), replace(event, time=when))

    def _amend(self, number: int, event: Event) -> None:
        self._enter(number, replace(event, time=self.calls[number].time))

    def _enter(self, number: int, event: Event) -> None:
        self.calls = (*self.calls[:number], replace(event, played=self._played(event.time)), *self.calls[number + 1 :])
        self.score = tally(self.calls)
        if event.call is Call.GOAL:
            self._last_goal = self._time

    def _forget_the_ball(self) -> None:
        self._goal_rule, self._absences = GoalRule(), AbsenceWatcher(self._table, _PATIENCE)

    def _played(self, time: float) -> float:
        return time - self.calls[0].time if self.calls else 0.0
