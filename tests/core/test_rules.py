import math

import numpy as np
import pytest

from fuzbai_app import Command, Simulator, Team
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules, RuleSet
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tracking.merge import merge
from tests.support import frame, lift_rods, params

MOVING = (0.0, 0.2)


class Game:
    """A referee shown frames that the test writes."""

    def __init__(self, kind=RuleSet.TOURNAMENT, **rules):
        self.referee, self.ticks = Referee(Rules(kind, **rules), FUZBAI), 0
        self.referee.start()
        self.serve()

    def show(self, seconds, ball=None, velocity=(0, 0)):
        before = len(self.referee.events)
        for _ in range(round(seconds * 100)):
            self.ticks += 1
            self.referee.watch(frame(self.ticks / 100, ball, velocity))
        return [event.call for event in self.referee.events[before:]]

    def serve(self):
        self.show(0.1)
        self.show(0.01, (0.605, 0.077), MOVING)


def test_modes_and_the_clock():
    referee = Referee(Rules(), FUZBAI)
    referee.watch(frame(0.01, (0.6, 0.3)))
    assert referee.mode is PlayMode.WAITING
    game = Game(seconds=2)
    game.show(1, (0.6, 0.3), MOVING)
    game.referee.pause()
    assert game.show(5, (0.6, 0.3)) == []
    game.referee.resume()
    assert game.show(0.99, (0.6, 0.3), MOVING) == []
    assert game.show(0.01, (0.6, 0.3), MOVING) == [Call.FINISH]
    assert game.referee.played == 2


@pytest.mark.parametrize(("x", "score"), [(-0.05, (0, 1)), (1.26, (1, 0))])
def test_a_ball_that_stays_in_the_goal_scores_once(x, score):
    game = Game()
    assert game.show(3, (x, 0.35)) == [Call.GOAL]
    assert (game.referee.score, game.referee.mode) == (score, PlayMode.SERVE)


def test_a_ball_that_bounces_back_out_is_no_goal():
    game = Game()
    game.show(0.1, (-0.05, 0.35))
    assert game.show(1, (0.1, 0.35), MOVING) == [Call.NO_GOAL]
    assert game.referee.mode is PlayMode.PLAYING


def test_a_shot_that_vanishes_at_the_goal_scores_but_a_hidden_ball_does_not():
    game = Game()
    game.show(0.01, (1.17, 0.35), (5, 0))
    assert game.show(1) == [Call.GOAL]
    game.serve()
    game.show(0.01, (1.17, 0.1), (5, 0))
    assert game.show(2.9) == []
    assert game.show(0.2) == [Call.OUT]


@pytest.mark.parametrize("ball", [(0.6, -0.05, 0.2), (-0.05, 0.35, 0.2), (1.3, 0.1, 0.19)])
def test_a_ball_over_a_wall_is_out(ball):
    assert Game().show(1, ball) == [Call.OUT]


def test_the_game_ends_at_its_goals_unless_there_is_no_limit():
    for game, ends in (
        (Game(goals=2), True),
        (Game(goals=0), False),
        (Game(RuleSet.FREE, goals=2, seconds=0.1), False),
    ):
        for _ in range(2):
            game.show(0.5, (1.26, 0.35))
            game.serve()
        assert game.referee.score == (2, 0)
        assert (game.referee.mode is PlayMode.FINISHED) == ends


def test_a_ball_across_the_line_before_the_end_counts():
    assert Game(seconds=0.1).show(1, (1.26, 0.35)) == [Call.GOAL, Call.FINISH]


def test_a_level_game_goes_on_to_a_golden_goal():
    game = Game(seconds=1, golden_goal=True)
    assert game.show(3, (0.6, 0.3), MOVING) == [Call.NOTE]
    assert game.referee.scoreboard().under_clock == "golden goal"
    assert game.show(1, (-0.05, 0.35)) == [Call.GOAL, Call.FINISH]
    assert (game.referee.events[-1].reason, game.referee.events[-1].team) == ("Golden goal", Team.BLUE)


def test_a_game_that_is_not_level_needs_no_golden_goal():
    game = Game(seconds=1, golden_goal=True)
    game.show(0.9, (0.6, 0.3), MOVING)
    assert game.show(1, (-0.05, 0.35)) == [Call.GOAL, Call.FINISH]
    assert game.referee.events[-1].reason == "Time is up"


def test_possession_is_ten_seconds_a_rod():
    game = Game()
    assert game.show(9.9, (0.53, 0.3)) + game.show(9.9, (0.83, 0.3)) == []
    assert game.referee.scoreboard().possession_left == pytest.approx(0.1, abs=0.02)
    assert game.show(0.2, (0.83, 0.3)) == [Call.FOUL]
    assert (game.referee.events[-1].team, game.referee.events[-1].rod) == (Team.RED, 5)


def test_goalkeeper_and_defence_count_as_one():
    game = Game()
    assert game.show(6, (1.13, 0.35)) + game.show(1, (1.055, 0.35), MOVING) + game.show(3.9, (0.98, 0.35)) == []
    assert game.show(0.2, (0.98, 0.35)) == [Call.FOUL]


def test_the_third_and_every_later_foul_gives_a_goal():
    game, scores = Game(), []
    for _ in range(4):
        game.show(10.1, (0.53, 0.3))
        game.serve()
        scores.append(game.referee.score)
    assert scores == [(0, 0), (0, 0), (0, 1), (0, 2)]


@pytest.mark.parametrize("kind", RuleSet)
def test_a_ball_at_rest_out_of_reach_is_dead(kind):
    game = Game(kind)
    assert game.show(2.9, (0.605, 0.3)) + game.show(5, (0.605, 0.3), (0, 0.06)) + game.show(2.9, (0.605, 0.3)) == []
    assert game.show(0.2, (0.605, 0.3), (0, 0.04)) == [Call.DEAD_BALL]
    assert game.referee.fouls == (0, 0)


def test_only_qualification_serves_a_ball_at_rest_in_reach_and_only_tournaments_have_fouls():
    assert Game(RuleSet.QUALIFICATION).show(3.1, (0.53, 0.3)) == [Call.AT_REST]
    assert Game(RuleSet.QUALIFICATION).show(20, (0.53, 0.3), MOVING) == []
    assert Game(RuleSet.FREE).show(20, (0.53, 0.3)) == []


def swing(before, after, *, arrives=True, cameras=False, kind=RuleSet.TOURNAMENT):
    """Red's attack turns `before` degrees up to the ball and `after` beyond it, with the goal open."""
    referee = Referee(Rules(kind), FUZBAI)
    referee.start()
    with Simulator(params(cameras__wrap_angles=True)) as sim:
        sim.set_human(Team.RED)
        lift_rods(sim)
        sim.place_rod(5, 0.5, math.radians(before))
        sim.place_ball(0.905, 0.353)
        sim.command(Team.RED, [Command(4, 0.5, -math.radians(after), turn_speed=0.4)])
        for _ in range(150):
            if arrives and sim.state().rod_angle[5] < np.pi:  # only for the last turn
                sim.place_ball(0.8525, 0.353)
                arrives = False
            sim.step()
            referee.watch(merge(FUZBAI, sim.observe(Team.RED)) if cameras else sim.state())
    return referee


@pytest.mark.parametrize("cameras", [False, True])
@pytest.mark.parametrize(
    ("before", "after", "foul"), [(90, 90, ""), (360, 360, ""), (450, 90, "before"), (90, 450, "after")]
)
def test_spinning_is_a_foul_that_cancels_its_goal(before, after, foul, cameras):
    referee = swing(before, after, cameras=cameras)
    assert (referee.score, referee.fouls) == (((0, 0), (1, 0)) if foul else ((1, 0), (0, 0)))
    assert foul in referee.events[-1].reason


def test_spinning_is_no_foul_away_from_the_ball_or_in_qualification():
    assert swing(900, 900, arrives=False).fouls == (0, 0)
    assert swing(450, 450, kind=RuleSet.QUALIFICATION).score == (1, 0)
