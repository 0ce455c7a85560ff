"""Countdown, replay, end card and progress, in the window."""

from dataclasses import replace

import pytest

from fuzbai_app import Params, Team
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.play.debrief import debrief
from fuzbai_app.controllers.play.drill import DrillRound
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.play.matches.situation import Situation
from fuzbai_app.play.seats.ladder import LADDER, RATINGS
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.present.scene import Scene
from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.widgets.basic import choose
from tests.support import ROOT, frame
from tests.ui.test_play import Key, pixel_at, tap, wait, wait_mode

OPEN_GOAL = frame(ball=(0.35, FUZBAI.rods[2].figure_y(0.5, 1)), angles={0: 1.5, 1: 1.5})
GOING_IN = frame(ball=(1.17, FUZBAI.middle + 0.06), velocity=(2.0, 0.0))


class OneRally(GameActivity):
    def __init__(self, window, opening):
        super().__init__(window.context.profiles)
        self._opening = opening

    def setup(self, chosen):
        return replace(chosen, task=Situation(self._opening))


def start(window, opening):
    window.play.flow.play(OneRally(window, opening))
    window.play.flow.restart()


def replaying(play):
    return play.captions.task.isVisible() and play.captions.task.text().startswith("Replay")


def test_a_won_game_is_rated_at_once_replayed_and_summed_up(qtbot, open_window):
    window = open_window()
    play = window.play
    start(window, OPEN_GOAL)
    wait(qtbot, lambda: play.captions.shout.text() in ("3", "2", "1"))
    wait_mode(qtbot, window, PlayMode.PLAYING)
    wait(qtbot, lambda: play.view.scene.held == (2,))
    tap(window, Key.Key_Space)
    wait(qtbot, lambda: play.captions.shout.text() == "GOAL!")
    wait(qtbot, lambda: replaying(play))
    assert window.context.profiles.records("Player") == {"idle": (1, 0, 0)}
    assert not play.card.isVisible()

    game = play.session.setup
    tap(window, Key.Key_Return)
    play.refresh()
    assert play.card.isVisible()
    assert play.session.setup is game  # the key that skipped began no rematch
    box = play.card.debrief
    assert box.ratings.text().startswith(f"Rating {LADDER[0].rating:.0f} → ")
    assert box.best.text().startswith("Best goal: Attack shot")

    box.watch.click()
    wait(qtbot, lambda: replaying(play) and play.view.scene.frame.ball_position[0] > 0)
    tap(window, Key.Key_7)  # bound to nothing
    play.refresh()
    assert play.card.isVisible()
    next(each for each in play.card.buttons if each.text().startswith("Next")).click()
    assert play.session.setup.seats[Team.RED].player == "level1"


def test_a_lost_game_leads_to_a_drill_and_slowness_and_help_count(qtbot, open_window):
    window = open_window("club", "human")
    play, lineup = window.play, window.play.panel.lineup
    lineup.speed.setValue(15)
    choose(lineup.assist, Assist.MUCH.value)
    lineup.assist.activated.emit(lineup.assist.currentIndex())
    start(window, GOING_IN)
    wait(qtbot, play.card.isVisible)
    (game,) = window.context.profiles.games("Player")
    assert (game.result.speed, game.result.assist) == (0.75, "much")
    assert game.result.opponent_rating < RATINGS["club"] - 200
    assert game.rating.points < LADDER[0].rating
    assert not play.card.debrief.practise.isVisible()  # one rally is too little to advise from
    play.card.debrief.present(debrief(Analysis(load_log(ROOT / "logs" / "pro-club.h5")), Team.BLUE))
    play.card.debrief.practise.click()
    assert isinstance(play.flow.activity, DrillRound)
    assert play.session.setup.task.drill.name == "goalkeeping"


def test_a_game_with_changed_parameters_is_not_rated(qtbot, open_window):
    window = open_window(rules=Rules(seconds=0.2), params=Params().changed({"floor.restitution": 0.5}), start=True)
    wait(qtbot, window.play.card.isVisible)
    assert window.play.card.debrief.ratings.text() == "This game is not rated, since the parameters were changed."
    assert not window.context.profiles.names()


def test_a_first_game_is_against_the_first_level_and_its_length_is_remembered(open_window):
    window = open_window(None, None, keeps_length=True)
    assert window.play.session.setup.seats[Team.RED].player == "level1"
    goals = window.play.panel.lineup.goals
    choose(goals, 3)
    goals.activated.emit(goals.currentIndex())
    window.close()
    assert open_window(keeps_length=True).play.session.setup.rules == Rules(goals=3)


def test_a_remote_opponent_leaves_the_window_its_size(qtbot, open_window):
    window = open_window(ports=Ports(0, 0, 0))
    size = window.size()
    window.play.flow.choose_player(Team.RED, "remote")
    qtbot.wait(200)
    assert window.size() == size


@pytest.mark.parametrize("angle", [0.0, 1.2])
def test_the_ball_shows_under_a_figure(open_window, angle):
    view, rod = open_window().play.view, FUZBAI.rods[4]
    ball = rod.x, rod.figure_y(0.5, 2)
    view.show_scene(Scene(frame(ball=ball, angles={4: angle})))
    pixel = pixel_at(view, *ball, FUZBAI.ball_radius) * view.devicePixelRatio()
    assert min(view.grabFramebuffer().pixelColor(pixel).getRgb()[:3]) > 170
