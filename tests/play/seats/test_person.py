import itertools
import random

import pytest

from fuzbai_app import Team
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.situation import Situation
from fuzbai_app.play.matches.task import Task
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.seat import Input, Person, Press, Scheme
from fuzbai_app.play.seats.roster import make_agent
from tests.support import frame


def seated(scheme=Scheme.AUTO, situation=None, against="idle", seed=0, assist=DEFAULT_ASSIST):
    person = Person(scheme, assist)
    task = Situation(situation) if situation else Task()
    match = Match(Setup((Seat("human"), Seat(against)), seed=seed, task=task), [person, make_agent(against)])
    if situation:
        match.referee.start()
        while match.referee.mode is not PlayMode.PLAYING:
            match.tick()
    return person, match


def run(match, ticks):
    for _ in range(ticks):
        match.tick()
    return match.frame


def test_a_tap_is_fine_and_a_hold_is_fast():
    moved = []
    for ticks in (0, 7, 30):
        person, match = seated(Scheme.MANUAL)
        person.handle_input(Input(0, Press.ROD_BACK))
        person.handle_input(Input(0, Grip(slide=1)))
        run(match, ticks)
        person.handle_input(Input(0, Grip()))
        moved.append((run(match, 30).rod_position[1] - 0.5) * FUZBAI.own_rods[1].travel)
    assert 0 < moved[0] < 0.003 < moved[1] < 0.015
    assert moved[2] > 0.14


@pytest.mark.parametrize(("press", "low", "high"), [(Press.KICK, 4, 9), (Press.PASS, 0.4, 1.5)])
def test_a_kick_near_the_ball_lines_itself_up(press, low, high):
    person, match = seated(situation=frame(ball=(0.54, 0.38), angles={4: 1.5}))
    person.handle_input(Input(0, press))
    assert low < max(run(match, 1).ball_velocity[0] for _ in range(40)) < high


def test_other_rods_get_out_of_the_way_only_when_assisted():
    for scheme, lifted in ((Scheme.AUTO, True), (Scheme.TWO_HANDED, False)):
        _, match = seated(scheme, frame(ball=(0.27, 0.35)))
        assert all((abs(angle) > 1) == lifted for angle in run(match, 80).rod_angle[[3, 5]])


def test_a_held_turn_goes_round_and_comes_upright_the_short_way():
    person, match = seated()
    person.handle_input(Input(0, Grip(turn=1)))
    run(match, 80)
    person.handle_input(Input(0, Grip()))
    assert run(match, 80).rod_angle[3] == pytest.approx(-6.283, abs=0.01)


def test_two_hands_never_hold_one_rod():
    person = Person(Scheme.TWO_HANDED)
    person.handle_input(Input(0, Press.ROD_FORWARD))
    assert person.held == [3, 2]


def novice_game(seed):
    """A model of a beginner: sees the ball 0.3 s late and 2 cm off, and presses kick when it looks near."""
    person, match = seated(against="rookie", seed=seed, assist=Assist.MUCH)
    chance, seen, held = random.Random(seed), [], []
    match.referee.start()
    while match.referee.running:
        seen.append(run(match, 1).ball_position)
        held.append(person.held[0])
        x, y, _ = seen[max(0, len(seen) - 30)]
        if len(seen) % 15 == 0 and x == x:
            rod = FUZBAI.own_rods[held[-1]]
            position = match.frame.rod_position[rod.index]
            way = float(rod.position_for(y + chance.gauss(0, 0.02), position) - position) * rod.travel
            person.handle_input(Input(0, Grip(slide=(way > 0.025) - (way < -0.025))))
            if abs(x - rod.x) < 0.08 and chance.random() < 0.4:
                person.handle_input(Input(0, Press.KICK))
    return match.referee.score, held


def test_a_modelled_beginner_with_much_help_beats_rookie_and_the_rod_does_not_flicker():
    won = (held for score, held in map(novice_game, range(3)) if score[Team.RED] > score[Team.BLUE])
    wins = list(itertools.islice(won, 2))
    assert len(wins) == 2
    for held in wins:
        spells = [len(list(spell)) for _, spell in itertools.groupby(held)]
        assert len(spells) > 10
        assert min(spells[:-1]) >= 25
