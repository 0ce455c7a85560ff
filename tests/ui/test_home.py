"""The home screen, its pages and the pause menu, by keys and gamepads."""

from dataclasses import replace

from fuzbai_app import Team
from fuzbai_app.controllers.bindings import Controller, InputDevice
from fuzbai_app.controllers.play.duel import Duel
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.play.matches.situation import Situation
from fuzbai_app.play.profiles.store import Profiles, RatedGame
from fuzbai_app.play.seats.ladder import LADDER
from fuzbai_app.runtime.folders import logs_folder
from tests.ui.drivers import DOWN, RIGHT, GamepadUser, KeyboardUser
from tests.ui.test_journey import play_out
from tests.ui.test_moments import GOING_IN
from tests.ui.test_play import Key, wait


def at_home(open_window, **settings):
    Settings(names=("Guest", "Ana"), quality="low", **settings).save()
    return open_window(None, None, home=True)


def test_a_game_plays_behind_the_menu_and_leaves_no_trace(qtbot, open_window):
    window = at_home(open_window)
    wait(qtbot, lambda: window.home.view.scene.frame.time > 1)
    assert not window.menuBar().isVisible()
    assert not list(logs_folder().glob("*.h5")) and not Profiles().names()


def test_the_ladder_opens_after_the_last_win_and_locks_nothing(qtbot, open_window):
    Profiles().add_game("Ana", RatedGame("level3", 1000, 5, 1))
    window = at_home(open_window)
    user = KeyboardUser(qtbot, window)
    assert window.home.main.first.detail == "Level 4: Trapper"
    user.choose("The ladder")
    card, seen = window.home.page.opponent, []
    for _ in LADDER[3:]:
        seen.append(card.name.text())
        user.step(RIGHT)
    assert seen == [rung.name for rung in LADDER[3:]]
    assert window.home.page.steps[2].card.record == (1, 0, 0)
    user.enter()
    assert window.play.session.running and window.play.session.setup.titles == ("Champion", "Ana")


def test_a_hint_goes_once_used_and_a_gamepad_changes_a_setting_in_the_pause(qtbot, open_window, plug_pad):
    window = at_home(open_window, speed=0.25)
    play, user = window.play, GamepadUser(qtbot, window, plug_pad(window))
    user.choose("Quick game")
    user.choose("Start")
    hint = play.captions.keys[Team.BLUE]
    wait(qtbot, hint.isVisible)
    assert hint.caps == ((["Stick ↕"], "Slide the rod"),) and play.view.width() == window.width()
    user.slide(DOWN, 0.01)
    wait(qtbot, lambda: not hint.isVisible() or hint.caps[0][1] != "Slide the rod")

    user.tap(b"start")
    user.choose("Settings")
    wait(qtbot, play.panel.isVisible)
    user.press(play.panel.preferences.clips)
    user.step(DOWN)
    user.enter()
    assert window.settings.upright_clips
    user.back()
    user.choose("Home")
    user.choose("Continue")
    user.back()
    wait(qtbot, lambda: play.session.running)
    assert not play.panel.isVisible()


def test_two_players_join_with_their_own_devices_and_play_best_of_three(qtbot, open_window, plug_pad, monkeypatch):
    usual = Duel.setup
    monkeypatch.setattr(Duel, "setup", lambda *given: replace(usual(*given), task=Situation(GOING_IN)))
    monkeypatch.setattr("fuzbai_app.controllers.play.between_rallies._replay_of", lambda *_: [])
    window = at_home(open_window)
    play, keys, pad = window.play, KeyboardUser(qtbot, window), GamepadUser(qtbot, window, plug_pad(window))
    keys.choose("Two players")
    assert not keys.button("Start")
    keys.tap(Key.Key_M)
    pad.enter()
    joined = window.home.page.lobby.controllers
    assert (joined[Team.RED].device, joined[Team.BLUE]) == (InputDevice.GAMEPAD, Controller(InputDevice.RIGHT_KEYS))
    pad.choose("Guest")
    pad.choose("New player")
    pad.spell("Žan")
    pad.press(window.home.page.length)
    pad.choose("Start")
    play_out(keys, lambda: None)
    keys.choose("Next game")
    play_out(keys, lambda: None)
    assert play.card.title.text() == "Žan wins the match"
    assert Profiles().records("Žan") == {"human": (2, 0, 0)}

    def rods(team):
        return [play.session.frame.rod_position[index] for index in TEAM_INDICES[team]]

    red = rods(Team.RED)  # a first gamepad is otherwise blue's
    pad.pad.axis(3, 1)
    wait(qtbot, lambda: max(abs(now - was) for now, was in zip(rods(Team.RED), red, strict=True)) > 0.2)
