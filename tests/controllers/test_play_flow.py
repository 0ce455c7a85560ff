"""The Play screen's flow, with the real table's process and no window."""

import subprocess
import sys
from unittest.mock import create_autospec

import pytest

from fuzbai_app import Params, Team
from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.controllers.context import SharedModels, Shell
from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.play.cards import Choice
from fuzbai_app.controllers.play.drill import DrillRound, DrillScores
from fuzbai_app.controllers.play.fixture import Fixture, FixtureGame
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.controllers.play_flow import PlayFlow, PlayView
from fuzbai_app.controllers.renaming import rename_log
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.tuning import Tuning
from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.play.drills.catalogue import drill_named
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, until


@pytest.fixture
def flow():
    settings = Settings(players=("level5", "human"))
    models = SharedModels(settings, Bindings(settings), Tuning(Params()), create_autospec(Shell, instance=True))
    flow = PlayFlow(models, Launch(), create_autospec(PlayView, instance=True), Viewpoint())
    flow.new_game()
    yield flow
    flow.session.close()


def reach(flow, mode):
    def reached():
        flow.poll()
        if mode is not PlayMode.PAUSED and flow.mode is PlayMode.PAUSED:  # other programs had taken the cores
            flow.press_start()
        return flow.mode is mode and flow.session.stamp

    until(reached, 60)


def say_yes(flow):
    flow.models.shell.ask.call_args.args[-1]()


def players(flow):
    return tuple(seat.player for seat in flow.session.setup.seats)


def drill(flow):
    return DrillRound(drill_named("goalkeeping", 1), DrillScores(flow.models.settings, flow.models.profiles), 1)


def fixture_game():
    return FixtureGame(Fixture("Final", Setup((Seat("idle"), Seat("human"))), lambda *_: None, lambda *_: None, None))


def finish_a_game(flow):
    flow.choose_rules(Rules(seconds=0.2))
    flow.restart()
    reach(flow, PlayMode.FINISHED)
    log = flow.session.log
    until(lambda: describe(log).finished and describe(log).header)
    return log


def test_the_flow_needs_no_qt():
    script = "import sys, fuzbai_app.controllers.play_flow; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("paused", [False, True])
def test_nothing_abandons_a_game_unasked_and_the_opponent_stays(flow, paused):
    practice = practice_at(load_log(FIXTURES / "log-v1.h5"), 1.5, Params())
    for leave in (
        lambda: flow.play(practice),
        lambda: flow.play(drill(flow)),
        lambda: flow.play(flow.lesson()),
        lambda: flow.play(fixture_game()),
    ):
        flow.restart()
        if paused:
            flow.press_pause()
            reach(flow, PlayMode.PAUSED)
        game = flow.session.setup
        leave()
        reach(flow, PlayMode.PAUSED)
        assert flow.session.setup is game
        say_yes(flow)
        assert flow.mode is PlayMode.WAITING
        assert "level5" not in players(flow)
        flow.end_game()
        assert players(flow) == flow.models.settings.players == ("level5", "human")
    assert flow.models.shell.ask.call_count == 4


def test_another_opponent_waits_for_a_yes_and_nothing_is_asked_between_games(flow):
    flow.choose_player(Team.RED, "level2")
    flow.play(drill(flow))
    flow.end_game()
    flow.models.shell.ask.assert_not_called()
    flow.restart()
    flow.choose_player(Team.RED, "level3")
    assert players(flow) == ("level2", "human")
    say_yes(flow)
    assert players(flow) == flow.models.settings.players == ("level3", "human")


def test_the_lessons_first_game_and_a_change_of_sides_in_practice_are_not_remembered(flow):
    flow.choose(Choice.FIRST_GAME)
    assert players(flow) == ("level1", "human")
    flow.end_game()
    flow.play(practice_at(load_log(FIXTURES / "log-v1.h5"), 1.5, Params()))
    flow.choose_player(Team.RED, "blitz")
    assert players(flow)[0] == "blitz"
    flow.end_game()
    assert players(flow) == ("level5", "human")


def test_going_back_to_games_leaves_a_finished_drill_but_not_a_running_one_or_a_fixture(flow):
    flow.play(drill(flow))
    flow.restart()
    flow.back_to_games()
    assert isinstance(flow.activity, DrillRound)
    reach(flow, PlayMode.FINISHED)
    flow.back_to_games()
    assert isinstance(flow.activity, GameActivity)
    flow.play(fixture_game())
    flow.back_to_games()
    assert isinstance(flow.activity, FixtureGame)


def test_a_typed_name_is_offered_the_results_of_player_and_a_second_name_is_not(flow):
    log, profiles = finish_a_game(flow), flow.models.profiles
    rating = profiles.rating("Player")
    flow.choose_name(Team.BLUE, "Ana")
    assert profiles.names() == ["Player"]
    say_yes(flow)
    assert (profiles.names(), profiles.rating("Ana")) == (["Ana"], rating)
    assert profiles.records("Ana") == {"level5": (0, 1, 0)}
    assert load_log(log).header.names == ("level5", "Ana")
    flow.choose_name(Team.BLUE, "Bor")
    assert flow.models.shell.ask.call_count == 1


def test_renaming_a_log_offers_to_take_the_results_along(flow):
    log = finish_a_game(flow)
    rename_log(flow.models, log, load_log(log).header, ("level5", "Ana"), pytest.fail)
    assert flow.models.profiles.names() == ["Player"]
    say_yes(flow)
    assert flow.models.profiles.names() == ["Ana"]
    assert flow.models.settings.trainee_name == "Ana"
