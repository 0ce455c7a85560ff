import pytest

from fuzbai_app import Params, Simulator, Team
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_games, series
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import make_agent
from tests.support import lift_rods, params


def games(one, other, count, rules):
    """A rough check; benchmarks/ladder.py plays enough games for a figure."""
    return list(play_games(series(Setup((Seat(one), Seat(other)), rules), count, swap=True)))


@pytest.mark.parametrize(("better", "worse"), [("pro", "club"), ("club", "rookie"), ("blitz", "rookie")])
def test_each_level_beats_the_one_below(better, worse):
    results = games(better, worse, 2, Rules(RuleSet.QUALIFICATION))
    assert sum((r.score[0] - r.score[1]) * (1 if r.red == better else -1) for r in results) >= 3


def test_club_games_flow():
    results = games("club", "club", 2, Rules(RuleSet.TOURNAMENT))
    assert sum(sum(r.score) for r in results) / 2 >= 4
    assert sum(r.dead_balls for r in results) / 2 <= 4


def play(sim, agent, seconds, team=Team.RED):
    for _ in range(round(seconds * 100)):
        sim.command(team, agent.act(sim.observe(team)))
        sim.step()
        yield sim.state()


@pytest.mark.parametrize("level", ["rookie", "club", "pro", "blitz"])
@pytest.mark.parametrize("ahead", [-0.05, -0.04, -0.025, 0.0, 0.04])
def test_the_ball_is_brought_forward_from_anywhere_near_a_rod(level, ahead):
    with Simulator() as sim:
        lift_rods(sim)
        sim.place_rod(1, 0.5, 0)
        sim.place_ball(0.23 + ahead, 0.27)
        assert any(state.ball_position[0] > 0.45 for state in play(sim, make_agent(level), 8))


def test_blitz_shoots_sooner_and_harder_than_club():
    def shot(level):
        with Simulator() as sim:
            lift_rods(sim)
            sim.place_rod(5, 0.5, 0)
            sim.place_ball(0.85, 0.35)
            return next(s for s in play(sim, make_agent(level), 5) if s.ball_position[0] > 1.0)

    blitz, club = shot("blitz"), shot("club")
    assert blitz.time < club.time
    assert blitz.ball_velocity[0] > club.ball_velocity[0]


def test_front_rods_lift_for_a_shot_from_behind():
    with Simulator() as sim:
        sim.place_ball(0.25, 0.3)
        struck = next(s for s in play(sim, make_agent("club"), 5) if s.ball_position[0] > 0.3)
    assert min(abs(struck.rod_angle[[3, 5]])) > 1


@pytest.mark.parametrize("team", Team)
def test_a_slow_shot_at_the_corner_is_saved(team):
    with Simulator(Params()) as sim:
        lift_rods(sim)
        sim.place_ball(0.605 - 0.16 * team.forward, 0.35, -0.9 * team.forward, 0.14)
        assert all((s.ball_position[0] - 0.605) * team.forward > -0.6 for s in play(sim, make_agent("pro"), 0.8, team))


@pytest.mark.parametrize("delay", [0.02, 0.07])
def test_the_delay_is_found_from_the_cameras(delay):
    agent = make_agent("pro")
    with Simulator(params(cameras__delay=delay, cameras__wrap_angles=True)) as sim:
        sim.place_ball(0.25, 0.3)
        list(play(sim, agent, 3))
    assert agent.tactic.estimator.lag == round(delay * 100)


@pytest.mark.parametrize("speed", [-1.5, 0.4])
def test_pro_keeps_a_ball_that_would_roll_past(speed):
    with Simulator() as sim:
        sim.place_ball(0.83 + (0.14 if speed < 0 else -0.08), 0.12, speed)
        states = list(play(sim, make_agent("pro"), 0.6))
    assert any(abs(s.ball_velocity[0]) < 0.25 and abs(s.ball_position[0] - 0.83) < 0.06 for s in states)


@pytest.mark.parametrize(("keeper", "side"), [(0.3, 1), (0.7, -1)])
def test_pro_shoots_past_where_the_goalkeeper_stands(keeper, side):
    with Simulator() as sim:
        lift_rods(sim)
        sim.place_rod(7, keeper, 0)
        sim.place_ball(0.85, 0.35 - 0.02 * side)
        crossing = next(s for s in play(sim, make_agent("pro"), 3) if s.ball_position[0] > 1.2)
    assert -0.01 < (crossing.ball_position[1] - 0.35) * side < 0.1
