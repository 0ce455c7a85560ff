"""The game at one of a batch's tables. It serves the ball as `Match` does, and the same rules judge it."""

import math

from fuzbai_app.core.physics.ball import Ball
from fuzbai_app.core.rules.rally import RallyRules
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.rules.rulings import NOBODY, Decision, is_foul, stops_play
from fuzbai_app.core.rules.scorekeeper import Scorekeeper
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.engines.batch import cameras, physics
from fuzbai_app.engines.batch.rng import Rng
from fuzbai_app.engines.batch.state import Cabinet, TableState

_TICKS_PER_SECOND = round(1 / TICK)


class BatchMatch:
    def __init__(self, rules: Rules, serve_wait: int, anywhere: float = 0.0) -> None:
        """`anywhere` is the share of serves that come at any place on the field, for practice."""
        self.rally, self.keeper = RallyRules(rules), Scorekeeper(rules)
        self.serve_wait, self.anywhere = serve_wait, anywhere
        self.rng = Rng(0)
        # For training, since on other tables no two touches are quite alike. Both are shares of a touch's effect.
        self.hop = self.scatter = 0.0
        self.waiting = serve_wait  # ticks until the serve
        self.last_touch = NOBODY  # a team
        # The ruling that last stopped play, until someone clears its decision.
        self.decision, self.team, self.rod, self.cancels_goal = Decision.PLAY_ON.value, NOBODY, NOBODY, False
        # The game has ended if either is true. Play goes on all the same, for those who want endless games.
        self.time_up = self.decided = False

    def tick(self, cabinet: Cabinet, state: TableState) -> None:
        in_play = not self.waiting
        if not in_play:
            self._tend_ball(cabinet, state)
        ball = state.ball
        vx, vy = ball.vx, ball.vy
        physics.tick(cabinet, state)
        if state.touched and (self.hop or self.scatter):
            self._vary_touch(ball, ball.vx - vx, ball.vy - vy)
        cameras.capture(cabinet, state)
        if in_play:
            self._judge(cabinet, state)

    def _vary_touch(self, ball: Ball, dvx: float, dvy: float) -> None:
        """The ball also leaves upward, and faster or slower. What a foot's corner adds sideways varies most."""
        harder = self.scatter * self.rng.uniform(-1.0, 1.0)
        ball.vx += dvx * harder
        ball.vy += dvy * (harder + 2 * self.scatter * self.rng.uniform(-1.0, 1.0))
        ball.vz += self.hop * self.rng.random() * math.hypot(dvx, dvy)

    def _judge(self, cabinet: Cabinet, state: TableState) -> None:
        table, keeper = cabinet.table, self.keeper
        for index in range(ROD_COUNT if state.touched else 0):
            if state.touched >> index & 1:
                self.last_touch = table.rods[index].team
        keeper.run_clock(TICK)
        ruling = self.rally.watch(table, state.ticks / _TICKS_PER_SECOND, TICK, state.history[state.newest])
        if stops_play(ruling.decision):
            self.decision, self.team, self.rod = ruling.decision.value, ruling.team, ruling.rod
            self.cancels_goal, self.waiting = ruling.cancels_goal, self.serve_wait
        if ruling.decision == Decision.GOAL:
            keeper.add_goal(ruling.team)
        elif is_foul(ruling.decision) and keeper.add_foul(ruling.team):
            keeper.add_goal(1 - ruling.team)
        self.decided = keeper.goals_are_reached()
        self.time_up = not self.decided and keeper.time_is_up(not self.waiting and self.rally.goal.scorer != NOBODY)

    def _tend_ball(self, cabinet: Cabinet, state: TableState) -> None:
        self.waiting -= 1
        if not self.waiting:
            self._serve(cabinet, state)
        elif not math.isnan(state.ball.x):
            physics.lay_ball(cabinet, state, math.nan, math.nan, math.nan, math.nan)
            cameras.retake(cabinet, state, False)

    def _serve(self, cabinet: Cabinet, state: TableState) -> None:
        table, rng = cabinet.table, self.rng
        x, y, speed = table.length / 2, table.serve_y, table.serve_speed
        if rng.random() < self.anywhere:
            # Between two rods, where no figure stands.
            index = int(rng.random() * (ROD_COUNT - 1))
            x, y = (table.rods[index].x + table.rods[index + 1].x) / 2, rng.uniform(y, table.width - y)
        physics.lay_ball(cabinet, state, x, y, rng.uniform(-speed, speed), rng.uniform(-speed, speed))
        cameras.retake(cabinet, state, False)
        self.rally.new_rally()
        self.last_touch = NOBODY
