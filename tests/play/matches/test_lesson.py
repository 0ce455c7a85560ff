import pytest

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.seat import Input, Press
from fuzbai_app.play.seats.roster import HUMAN

NAMED = {step.name: step for step in STEPS}
TAKE = [(Grip(stop=True), 10), (Grip(), 120)]
WIND = [(Grip(wind=True), 0), (Press.KICK, 60), (Grip(), 0)]
# What each step's words ask for, as inputs and the ticks for which each lasts.
AS_TOLD = {
    "slide": [(Grip(point=FUZBAI.middle + 0.07), 0)],
    "kick": [(Press.KICK, 0)],
    "stop": [(Grip(stop=True), 0)],
    "move": [(Grip(stop=True), 100), (Grip(slide=1, stop=True), 0)],
    "aim": [*TAKE, (Grip(point=FUZBAI.middle + 0.03), 50), (Press.KICK, 0)],
    "power": [*TAKE, *WIND],
    "pass": [*TAKE, (Press.PASS, 0)],
}


def outcome(step, inputs):
    setup = Setup((Seat(HUMAN), Seat("club")), task=DrillTask(step, attempts=1, coached=True))
    players = [seat_player(seat) for seat in setup.seats]
    with Match(setup, players) as match:
        match.start()
        while match.referee.mode is PlayMode.SERVE:
            match.tick()
        for action, ticks in inputs:
            players[0].handle_input(Input(0, action))
            for _ in range(ticks):
                match.tick()
        while match.referee.running:
            match.tick()
    return next(event for event in match.referee.events if event.call is Call.GOAL).reason


@pytest.mark.parametrize("name", AS_TOLD)
def test_doing_as_the_lesson_says_passes_the_step(name):
    assert outcome(NAMED[name], AS_TOLD[name]) in ("Done", "Scored", "Received")


@pytest.mark.parametrize("name", NAMED)
def test_no_step_passes_by_itself(name):
    assert outcome(NAMED[name], []).startswith(("Not yet. ", "Conceded. ", "Too slow. ", "Missed. ", "Lost. "))


@pytest.mark.parametrize(
    ("name", "inputs", "hint"),
    [
        ("block", [], "You stood still"),
        ("block", [(Grip(lift=True), 0)], "Your feet were up"),
        ("aim", [*TAKE, (Press.KICK, 0)], "cm wide"),
        ("power", [*TAKE, (Press.KICK, 0)], "wind the kick up"),
        ("stop", [(Grip(point=FUZBAI.middle + 0.07), 0)], "7 cm from your figure"),
    ],
)
def test_a_hint_says_what_really_happened(name, inputs, hint):
    assert hint in outcome(NAMED[name], inputs)
