import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.drills.own_drills import Conceded, Wasted, balls_had, balls_let_through
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.recording.reader import load_log
from tests.support import ROOT


@pytest.fixture(scope="module")
def analysis():
    return Analysis(load_log(ROOT / "logs" / "pro-club.h5"))


def successes(drill, player, attempts):
    setup = Setup((Seat(player), Seat("idle")), Rules(RuleSet.FREE), task=DrillTask(drill, attempts=attempts))
    with Match(setup, [make_agent(player), make_agent("idle")]) as match:
        match.play()
    return match.referee.score[Team.RED]


def test_a_conceded_ball_comes_again_on_the_line_on_which_it_came(analysis):
    log, table = analysis.log, analysis.log.table
    goals = [goal for goal in analysis.goals if goal.team is Team.RED]
    balls = balls_let_through(log, Team.BLUE, Role.GOALKEEPER, [goal.time for goal in goals])
    assert len(balls) == len(goals) > 1
    for ball, goal in zip(balls, goals, strict=True):
        assert ball.vx < 0
        x, y = table.mirror.point(*log.frames.ball_position[log.frames.span(goal.kick.time, goal.time), :2].T)
        arrival = (x < 0.2).argmax()
        assert ball.y_at(x[arrival]) == pytest.approx(y[arrival], abs=0.01)


def test_a_goalkeeper_that_moves_blocks_more_of_them_than_one_that_stands(analysis):
    times = [goal.time for goal in analysis.goals if goal.team is Team.RED]
    drill = Conceded(balls=tuple(balls_let_through(analysis.log, Team.BLUE, Role.GOALKEEPER, times)))
    assert successes(drill, "pro", 8) > successes(drill, "idle", 8)


@pytest.mark.parametrize("role", [Role.MIDFIELD, Role.ATTACK])
def test_a_wasted_ball_lies_at_its_rod_again_and_can_be_played(analysis, role):
    rod = analysis.log.table.own_rods[role - 1]
    times = [shot.time for shot in analysis.shots if shot.rod == rod.index]
    balls = balls_had(analysis.log, Team.RED, role, times)
    assert len(balls) == len(times) > 0
    assert all(rod.reaches(ball.x, ball.y) for ball in balls)
    drill = Wasted(role=role, balls=tuple(balls))
    assert successes(drill, "idle", 1) == 0 < successes(drill, "pro", 3)
