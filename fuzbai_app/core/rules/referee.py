"""The referee keeps the clock and the play mode, and asks a judge about each frame of play."""

import math
from dataclasses import dataclass, replace

from fuzbai_app.core.rules import possession
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.rules.judge import GameJudge, Judge
from fuzbai_app.core.rules.rest import SPEED
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.rules.rulings import NOBODY
from fuzbai_app.core.rules.scorekeeper import Scorekeeper
from fuzbai_app.core.table.events import GOALS, STOPPAGES, Call, Event
from fuzbai_app.core.table.frames import LONGEST_FRAME, Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.wording import clock_text

_PICK_UP = 2.0  # s after a stoppage in which a ball that was never taken out can't be a serve


@dataclass(frozen=True, slots=True)
class Scoreboard:
    mode: PlayMode = PlayMode.WAITING
    score: tuple[int, int] = (0, 0)
    fouls: tuple[int, int] = (0, 0)
    played: float = 0.0
    left: float | None = None  # None in free play
    holder: int | None = None  # the rod whose possession is being timed
    possession_left: float = possession.LIMIT
    clock: float = 0.0  # s of playing time, as people see it
    extra_time: bool = False  # time is up, and the next goal wins

    @property
    def clock_text(self) -> str:
        return clock_text(self.clock)

    @property
    def under_clock(self) -> str:
        """The game's length while the clock runs, and otherwise why it stands."""
        if self.left is not None and self.mode is PlayMode.PLAYING:
            return "golden goal" if self.extra_time else f"of {clock_text(self.played + self.left)}"
        return self.mode.value


class Referee:
    """Works from frames alone, so it judges a real table as it does the twin."""

    def __init__(self, rules: Rules, table: Table, judge: Judge | None = None) -> None:
        self.rules, self.table = rules, table
        self._judge = judge or GameJudge(rules, table)
        self.mode = PlayMode.WAITING
        self.events: list[Event] = []
        self._keeper, self._clock = Scorekeeper(rules), PlayingClock()
        self._time = self._stopped_at = 0.0
        self._ball_was_out, self._extra_time = True, False
        self._before_pause = PlayMode.SERVE

    @property
    def score(self) -> tuple[int, int]:
        red, blue = self._keeper.score
        return red, blue

    @property
    def fouls(self) -> tuple[int, int]:
        red, blue = self._keeper.fouls
        return red, blue

    @property
    def played(self) -> float:
        return self._keeper.played

    def scoreboard(self) -> Scoreboard:
        count = self._judge.possession
        holder = count.holder if count and self.mode is PlayMode.PLAYING else NOBODY
        return Scoreboard(
            self.mode,
            self.score,
            self.fouls,
            self.played,
            self.rules.seconds - self.played if self.rules.ends else None,
            None if holder == NOBODY else holder,
            max(0.0, possession.LIMIT - count.held) if count else possession.LIMIT,
            0.0 if self.mode is PlayMode.WAITING else self._clock.played(self._time),
            self._extra_time,
        )

    @property
    def running(self) -> bool:
        return self.mode in (PlayMode.SERVE, PlayMode.PLAYING)

    @property
    def time(self) -> float:
        """Of the last frame."""
        return self._time

    def ball_taken_out(self) -> None:
        """Though no frame showed it, so the next ball on the field is a serve."""
        self._ball_was_out = True

    def start(self) -> None:
        if self.mode is PlayMode.WAITING:
            self.mode = PlayMode.SERVE
            self.call(Event(self._time, Call.START))

    def pause(self, reason: str = "") -> None:
        if self.running:
            self._before_pause, self.mode = self.mode, PlayMode.PAUSED
            self.call(Event(self._time, Call.PAUSE, reason))

    def resume(self) -> None:
        if self.mode is PlayMode.PAUSED:
            self.mode = self._before_pause
            self.call(Event(self._time, Call.RESUME))

    def new_serve(self, reason: str) -> None:
        if self.mode is PlayMode.PLAYING:
            self.call(Event(self._time, Call.NEW_SERVE, reason))

    def note(self, text: str) -> None:
        self.call(Event(self._time, Call.NOTE, text))

    def watch(self, frame: Frame) -> None:
        """Judge the next frame. What is called is appended to `events`."""
        seconds, self._time = min(frame.time - self._time, LONGEST_FRAME), frame.time
        if self.mode is PlayMode.PLAYING:
            self._watch_rally(frame, seconds)
        elif self.mode is PlayMode.SERVE:
            self._await_serve(frame)

    def call(self, event: Event) -> None:
        """Enter a call, from a rule or from outside, and all that follows from it."""
        self._clock.add(event)
        self.events.append(replace(event, played=self._clock.played(event.time)))
        if event.call in STOPPAGES:
            self.mode = PlayMode.FINISHED if event.call is Call.FINISH else PlayMode.SERVE
            self._stopped_at, self._ball_was_out = event.time, False
        if event.call is Call.FOUL and event.team is not None:
            if self._keeper.add_foul(event.team):
                reason = f"{event.team.label.title()}'s foul number {self.fouls[event.team]}"
                self.call(Event(event.time, Call.PENALTY_GOAL, reason, event.team.opponent))
        elif event.call in GOALS and event.team is not None:
            self._keeper.add_goal(event.team)
            if self._keeper.goals_are_reached():
                self.finish(f"{self.rules.goals} goal{'s' * (self.rules.goals > 1)} reached")

    def finish(self, reason: str) -> None:
        red, blue = self.score
        self.call(Event(self._time, Call.FINISH, reason, None if red == blue else Team(blue > red)))

    def _await_serve(self, frame: Frame) -> None:
        x, y, _ = frame.ball_position.tolist()
        if not (0 < x < self.table.length and 0 < y < self.table.width):
            self._ball_was_out = True
        elif self._ball_was_out or (
            frame.time - self._stopped_at > _PICK_UP and math.hypot(*frame.ball_velocity[:2]) > 2 * SPEED
        ):
            self.mode = PlayMode.PLAYING
            self._judge.new_rally()
            self.call(Event(frame.time, Call.SERVE))

    def _watch_rally(self, frame: Frame, seconds: float) -> None:
        judge = self._judge
        self._keeper.run_clock(seconds)
        if event := judge.watch(frame, seconds):
            self.call(event)
        rally_over = self.mode is PlayMode.SERVE
        goal_pending = not rally_over and judge.scorer is not None
        if self.running and self._keeper.time_is_up(goal_pending):
            self.finish("Golden goal" if self._extra_time else "Time is up")
        elif rally_over and (reason := judge.ending(self.score)):
            self.finish(reason)
        elif self._keeper.next_goal_wins() and not (self._extra_time or goal_pending):
            self._extra_time = True
            self.note("Time is up and the score is level, so the next goal wins")
