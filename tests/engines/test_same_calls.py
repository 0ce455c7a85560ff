"""The same situations get the same calls in Bullet and in the batch engine."""

import math
from contextlib import closing

import numpy as np
import pytest

from fuzbai_app import Command, Simulator, Team
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import STOPPAGES, Call
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.learning.batch.games import BatchGames, last_call
from tests.support import lift_rods

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]


def ball(*place, **flight):
    def script(sim, order, tick):
        if tick == 0:
            sim.place_ball(*place, **flight)

    return script


def swing(before, after):
    """Red's attack turns `before` degrees up to the ball and `after` beyond it, with the goal open."""
    placed = set()

    def script(sim, order, tick):
        if tick == 0:
            sim.set_human(Team.RED)
            sim.place_rod(5, 0.5, math.radians(before))
            sim.place_ball(0.905, 0.353)
            order(Command(4, 0.5, -math.radians(after), turn_speed=0.4))
        if sim not in placed and sim.state().rod_angle[..., 5] < np.pi:  # only for the last turn
            sim.place_ball(0.8525, 0.353)
            placed.add(sim)

    return script


def in_bullet(script, rules):
    referee = Referee(rules, FUZBAI)
    referee.start()
    with Simulator() as sim:
        lift_rods(sim)
        for tick in range(1100):
            script(sim, lambda command: sim.command(Team.RED, [command]), tick)
            if tick == 0:
                referee.watch(sim.state())
            sim.step()
            referee.watch(sim.state())
            if referee.events[-1].call in STOPPAGES:
                return referee.events[-1], referee.score, referee.fouls
    pytest.fail("Play was never stopped.")


def in_the_batch_engine(script, rules):
    with closing(BatchGames(1, BatchMatch(rules, serve_wait=100))) as games:
        sim, match = games.sim, games.matches[0]
        match["waiting"] = 0
        lift_rods(sim)
        lifted = [(0.5, np.pi / 2, 1.0, 1.0)] * 3
        for tick in range(1100):
            script(sim, lambda command: sim.command(Team.RED, [*lifted, command[1:]]), tick)
            games.tick()
            if call := last_call(match, (tick + 1) / 100):
                return call, tuple(match["keeper"]["score"]), tuple(match["keeper"]["fouls"])
    pytest.fail("Play was never stopped.")


@pytest.mark.parametrize(
    ("script", "kind", "call", "words"),
    [
        (ball(0.2, 0.35, -2.0, 0.0), RuleSet.TOURNAMENT, Call.GOAL, "red's goal"),
        (ball(1.0, 0.35, 2.0, 0.0), RuleSet.QUALIFICATION, Call.GOAL, "blue's goal"),
        (ball(0.605, 0.3, 0.0, -2.0, z=0.4, vz=1.0), RuleSet.TOURNAMENT, Call.OUT, "left the table"),
        (ball(0.605, 0.3), RuleSet.TOURNAMENT, Call.DEAD_BALL, "reach"),
        (ball(0.68, 0.3), RuleSet.QUALIFICATION, Call.AT_REST, "blue midfield"),
        (ball(0.23, 0.3), RuleSet.TOURNAMENT, Call.FOUL, "Red goalkeeper and defence kept"),
        (swing(360, 360), RuleSet.TOURNAMENT, Call.GOAL, "blue's goal"),
        (swing(450, 90), RuleSet.TOURNAMENT, Call.FOUL, "before striking"),
        (swing(90, 450), RuleSet.TOURNAMENT, Call.FOUL, "after striking the ball, so the goal is cancelled"),
        (swing(450, 450), RuleSet.QUALIFICATION, Call.GOAL, "blue's goal"),
    ],
)
def test_both_engines_make_the_same_call(script, kind, call, words):
    (one, *counts), (other, *other_counts) = in_bullet(script, Rules(kind)), in_the_batch_engine(script, Rules(kind))
    assert (one.call, one.reason, one.team, one.rod) == (other.call, other.reason, other.team, other.rod)
    assert one.time == pytest.approx(other.time, abs=0.025)
    assert counts == other_counts
    assert one.call is call
    assert words in one.reason


def test_the_batch_engine_plays_on_to_a_golden_goal():
    with closing(BatchGames(1, BatchMatch(Rules(seconds=0.1, golden_goal=True), serve_wait=100))) as games:
        match = games.matches[0]
        match["waiting"] = 0
        lift_rods(games.sim)
        games.sim.place_ball(0.2, 0.35, -1.0, 0.0)
        ticks = next(tick for tick in range(200) if games.tick() or match["time_up"])
        assert ticks > 40 and tuple(match["keeper"]["score"]) == (0, 1)
