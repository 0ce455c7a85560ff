import math

import pytest

from fuzbai_app import Team, load_table
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.rod import RIVAL_INDICES
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.situation import Situation
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.play.seats.person.seat import Input, Person, Press, Scheme
from fuzbai_app.play.seats.player import Player
from tests.support import frame


class Rally:
    """A ball near red's midfield, with blue's feet up."""

    def __init__(self, person=None, table=FUZBAI, ahead=0.1, beside=0.005, vx=-0.8):
        self.person, self.rod = person or Person(), table.own_rods[2]
        lifted = dict.fromkeys(RIVAL_INDICES, 1.57)
        opening = frame(ball=(self.rod.x + ahead, table.middle + beside), velocity=(vx, 0), angles=lifted)
        setup = Setup((Seat("human"), Seat("idle")), task=Situation(opening), table=table)
        self.match = Match(setup, [self.person, Player()])
        self.match.referee.start()
        while self.match.referee.mode is not PlayMode.PLAYING:
            self.match.tick()

    @property
    def hand(self):
        return self.person.hands[-1]

    @property
    def ball(self):
        return self.match.frame.ball_position

    def do(self, *actions, ticks):
        """Returns the ball's greatest speed."""
        for action in actions:
            self.person.handle_input(Input(1, action))
        fastest = 0.0
        for _ in range(ticks):
            self.match.tick()
            fastest = max(fastest, math.hypot(*self.match.frame.ball_velocity[:2]))
        return fastest

    def stopped(self):
        self.do(Grip(stop=True), Grip(), ticks=180)
        assert self.hand.holding
        return self


@pytest.mark.parametrize("scheme", Scheme)
@pytest.mark.parametrize("name", ["fuzbai", "compact", "three-keeper"])
def test_stop_move_aim_and_shoot_along_the_marker(name, scheme):
    rally = Rally(Person(scheme), load_table(name)).stopped()
    assert rally.do(ticks=50) < 0.04
    before = rally.ball[1]
    rally.do(Grip(slide=1, stop=True), ticks=55)
    rally.do(Grip(), ticks=150)
    assert 0.08 < rally.ball[1] - before < 0.25
    rally.do(Grip(slide=-1), ticks=25)
    rally.do(Grip(wind=True), Press.KICK, ticks=45)
    assert rally.hand.power == 1
    (x0, y0), (x1, y1) = rally.hand.marker
    rally.do(Grip(), ticks=1)
    while rally.ball[0] < x0 + 0.2:
        assert rally.do(ticks=1) < 8 and rally.match.frame.time < 8
    assert (rally.ball[1] - y0) / (rally.ball[0] - x0) == pytest.approx((y1 - y0) / (x1 - x0), abs=0.035)
    rally.do(ticks=10)
    assert rally.hand.deeds._asdict() == {"stops": 1, "moves": 1, "aimed": 1, "passes": 0, "shots": 1, "misses": 0}


def test_a_longer_press_kicks_harder():
    tap, full = Rally().stopped(), Rally().stopped()
    full.do(Grip(wind=True), Press.KICK, ticks=45)
    assert 2.5 < tap.do(Press.KICK, ticks=25) < 0.75 * full.do(Grip(), ticks=25)


def test_the_next_rod_stops_a_pass():
    rally = Rally().stopped()
    rally.do(Press.PASS, ticks=150)
    assert rally.hand.holding
    assert rally.hand.rod == FUZBAI.own_rods[3].index


def test_the_ball_rolls_under_feet_that_kicked_at_nothing():
    calm, hasty = (Rally(Person(Scheme.MANUAL), ahead=0.22, vx=-0.65) for _ in range(2))
    calm.do(ticks=55)
    hasty.do(Press.KICK, ticks=55)
    assert hasty.ball[0] < hasty.rod.x - 0.08 < calm.rod.x < calm.ball[0]
    assert hasty.hand.deeds.misses == 1
    assert hasty.hand.recovering > 0


@pytest.mark.parametrize(("assist", "hits"), [(Assist.MUCH, 1), (Assist.SOME, 0), (Assist.NONE, 0)])
def test_more_help_lines_up_from_further(assist, hits):
    rally = Rally(Person(assist=assist), ahead=0.02, beside=0.044, vx=0.0)
    rally.do(Press.KICK, ticks=50)
    assert rally.hand.deeds.shots == hits


def test_on_motors_stop_only_tilts_the_feet():
    rally = Rally(Person(on_motors=True), ahead=0.2)
    rally.match.sim.set_human(Team.RED, False)
    rally.do(Grip(stop=True), ticks=60)
    assert not rally.hand.holding
    assert rally.do(ticks=10) < 0.2
    assert abs(rally.ball[0] - rally.rod.x) < rally.rod.reach


def test_blues_hand_is_told_in_reds_view():
    told = HandState(5, marker=((0.85, 0.1),)).in_reds_view(Team.BLUE, FUZBAI)
    assert told.rod == 2
    assert told.marker[0] == pytest.approx((0.36, 0.6))
