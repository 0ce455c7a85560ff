"""The referee of one of a batch's games. It is compiled, and calls all but the foul of spinning a rod."""

import math

from fuzbai_app.core.rules import possession, rest
from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.rules.referee import FREE_FOULS
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.engines.batch.cameras import retake
from fuzbai_app.engines.batch.contacts import length
from fuzbai_app.engines.batch.physics import lay_ball
from fuzbai_app.engines.batch.rng import Rng
from fuzbai_app.engines.batch.state import Cabinet, TableState

# What stopped a rally.
NOTHING, GOAL, FOUL, AT_REST, DEAD_BALL, OUT = range(6)
NOBODY = -1


class BatchReferee:
    def __init__(self, rules: Rules, serve_wait: int, settle: float = SETTLE, anywhere: float = 0.0) -> None:
        """`anywhere` is the share of serves that come at any place on the field, for practice."""
        self.calls_fouls, self.serves_at_rest = rules.calls_fouls, rules.kind is RuleSet.QUALIFICATION
        self.serve_wait, self.settle, self.anywhere = serve_wait, settle, anywhere
        self.chance = Rng(0)
        self.score, self.fouls, self.played = [0, 0], [0, 0], 0.0
        self.waiting = serve_wait  # ticks until the serve
        # The last call, until someone clears it, and the team that scored or was at fault.
        self.call, self.team = NOTHING, NOBODY
        self.begin_rally()

    def begin_rally(self) -> None:
        self.in_goal = self.still = self.held = 0.0
        self.holder = self.toucher = NOBODY  # a rod, and a team

    def watch(self, cabinet: Cabinet, twin: TableState) -> None:
        """Call after each tick."""
        if self.waiting:
            self.waiting -= 1
            if not self.waiting:
                self._serve(cabinet, twin)
            return
        self.played += TICK
        table, ball = cabinet.table, twin.ball
        for index in range(ROD_COUNT if twin.touched else 0):
            if twin.touched >> index & 1:
                self.toucher = table.rods[index].team
        depth = max(-ball.x, ball.x - table.length)
        if depth > 0 and depth < table.goal_depth and table.between_posts(ball.y) and ball.z < table.goal_height:
            self.in_goal += TICK
            if self.in_goal >= self.settle and depth > table.ball_radius:
                scorer = 1 if ball.x < 0 else 0
                self.score[scorer] += 1
                self._stop(cabinet, twin, GOAL, scorer)
        elif max(depth, -ball.y, ball.y - table.width) > table.ball_radius:
            self._stop(cabinet, twin, OUT, self.toucher)
        else:
            self.in_goal = 0.0
            self._watch_field(cabinet, twin)

    def _watch_field(self, cabinet: Cabinet, twin: TableState) -> None:
        ball = twin.ball
        rod = cabinet.table.nearest_rod(ball.x)
        in_reach = rod.reaches(ball.x, ball.y)
        if in_reach:
            holder = min(6, max(1, rod.index))  # goalkeeper and defence count as one
            self.held, self.holder = self.held + TICK if holder == self.holder else 0.0, holder
        self.still = self.still + TICK if length(ball.vx, ball.vy) < rest.SPEED else 0.0
        if self.calls_fouls and self.held > possession.LIMIT + 1e-6:
            self.fouls[rod.team] += 1
            if self.fouls[rod.team] > FREE_FOULS:
                self.score[1 - rod.team] += 1
            self._stop(cabinet, twin, FOUL, rod.team)
        elif self.still >= rest.SECONDS - 1e-6 and not in_reach:
            self._stop(cabinet, twin, DEAD_BALL, self.toucher)
        elif self.still >= rest.SECONDS - 1e-6 and self.serves_at_rest:
            self._stop(cabinet, twin, AT_REST, rod.team)

    def _stop(self, cabinet: Cabinet, twin: TableState, call: int, team: int) -> None:
        self.call, self.team, self.waiting = call, team, self.serve_wait
        lay_ball(cabinet, twin, math.nan, math.nan, math.nan, math.nan)
        retake(cabinet, twin, False)

    def _serve(self, cabinet: Cabinet, twin: TableState) -> None:
        table, chance = cabinet.table, self.chance
        x, y, speed = table.length / 2, table.serve_y, table.serve_speed
        if chance.random() < self.anywhere:
            # Between two rods, where no figure stands.
            index = int(chance.random() * (ROD_COUNT - 1))
            x, y = (table.rods[index].x + table.rods[index + 1].x) / 2, chance.uniform(y, table.width - y)
        lay_ball(cabinet, twin, x, y, chance.uniform(-speed, speed), chance.uniform(-speed, speed))
        retake(cabinet, twin, False)
        self.begin_rally()
