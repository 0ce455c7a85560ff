import shutil
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.controllers.play.cards import Choice
from fuzbai_app.controllers.play.drill import DrillRound, DrillScores
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.lesson import InputDevice, Lesson, how_to
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.drills.catalogue import STANDARD, drill_named
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.profiles.store import Profiles
from tests.ui.test_play import tap, wait, wait_mode


def press(window, words):
    next(each for each in window.play.card.buttons if each.isVisible() and words in each.text()).click()


def test_a_round_has_a_cue_a_hint_a_result_that_is_kept_and_a_log(qtbot, open_window):
    window = open_window()
    play, context = window.play, window.context
    play.flow.play(
        DrillRound(drill_named("goalkeeping", 1), DrillScores(context.settings, context.profiles), attempts=2)
    )
    tap(window, Qt.Key.Key_Return)
    wait(qtbot, lambda: play.captions.cue.isVisible() and play.flow.activity.marks(play.session))
    wait(qtbot, lambda: "You stood still" in play.captions.hint.text())
    wait(qtbot, lambda: play.card.isVisible() and play.card.title.text() == "0 of 2")
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)
    assert play.card.title.text() == "idle against Player"
    window.show_drills()
    screen = window.current
    assert screen.cards["goalkeeping"].bests[1].text().startswith("0 of")
    screen.rounds.itemActivated.emit(screen.rounds.topLevelItem(0), 0)
    assert window.current is window.review()
    wait(qtbot, lambda: context.settings.recent == [Profiles().rounds("Player")[0].log])


def test_a_level_is_started_from_the_drills_screen_with_a_clock(qtbot, open_window):
    window = open_window("club", "pro")
    window.show_drills()
    window.current.cards["shooting"].buttons[3].click()
    assert window.play.card.title.text() == "Shooting, level 3"
    tap(window, Qt.Key.Key_Return)
    assert window.play.session.people
    wait(qtbot, lambda: window.play.captions.clock.text() in ("7 s", "6 s", "5 s"))
    window.play.flow.choose(Choice.DRILLS)
    assert "shooting" in window.current.cards


def test_the_first_releases_best_results_still_show(open_window):
    Settings.path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "first-release" / "settings.json", Settings.path())
    window = open_window()
    window.settings.names = "Guest", "Žan"
    window.show_drills()
    assert window.current.cards["shooting"].bests[STANDARD].text() == "7 of 10"


def test_the_level_after_the_highest_passed_is_suggested():
    scores = DrillScores(Settings(), Profiles())
    scores.profiles.add_round("Player", "passing/2", 6, 10)
    scores.profiles.add_round("Player", "passing/3", 5, 10)
    scores.profiles.add_round("Player", "passing/4", 9, 10, counts=False)
    assert scores.next_level("passing", FUZBAI).level == 3
    assert scores.next_level("shooting", FUZBAI).level == 1


def test_a_first_start_offers_the_lesson_which_leads_to_a_game(qtbot, open_window):
    window = open_window()
    play = window.play
    press(window, "lesson")
    press(window, "Skip")
    assert "Press Space" in play.card.detail.text()
    tap(window, Qt.Key.Key_Return)
    wait_mode(qtbot, window, PlayMode.PLAYING)
    tap(window, Qt.Key.Key_Space)
    wait(qtbot, lambda: play.card.isVisible() and "Block" in play.card.title.text())
    assert window.settings.lesson_done == ["kick"]
    tap(window, Qt.Key.Key_Return)
    assert play.flow.activity.step.name == "block"

    window.take_lesson(len(STEPS) - 1)
    press(window, "Skip")
    assert isinstance(play.flow.activity, GameActivity)
    assert [seat.player for seat in play.session.setup.seats] == ["level1", "human"]
    wait_mode(qtbot, window, PlayMode.PLAYING)


def test_enter_on_a_first_start_plays_a_game_and_the_offer_is_not_repeated(qtbot, open_window):
    window = open_window()
    tap(window, Qt.Key.Key_Return)
    assert not isinstance(window.play.flow.activity, Lesson)
    wait(qtbot, lambda: window.play.session.running)
    window.play.flow.end_game()
    assert not any("lesson" in each.text() for each in window.play.card.buttons)


def test_the_lesson_names_the_players_own_keys_and_buttons():
    bindings = Bindings(Settings())
    bindings.bind("left.kick", "G", "G")
    bindings.bind_button("kick", "rightstick")
    assert "Keep G down" in how_to("power", InputDevice.KEYS, bindings)
    assert "Keep Right stick press down" in how_to("power", InputDevice.GAMEPAD, bindings)
    assert "Keep the left button down" in how_to("power", InputDevice.MOUSE, bindings)
    assert "A and D" in how_to("slide", InputDevice.KEYS, bindings, end_on=True)
    assert all(how_to(step.name, device, bindings) for step in STEPS for device in InputDevice)
