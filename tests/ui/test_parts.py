import shutil
import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.present.sounds import impact
from fuzbai_app.ui.devices.sound import Speaker
from fuzbai_app.ui.widgets.keys import physical_key
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser
from tests.support import FIXTURES, frame


@pytest.mark.skipif(sys.platform != "linux", reason="X11's key codes")
def test_azertys_z_is_the_key_above_s():
    assert physical_key(QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Z, Qt.KeyboardModifier.NoModifier, 25, 0, 0)) == "W"


def test_the_champion_is_listed_once_and_still_chosen_by_name(qtbot):
    chooser = PlayerChooser(lambda: None, ("Person", "human"))
    chooser.select("champion")
    assert chooser.currentData() == "level11"
    assert sum("Champion" in chooser.itemText(row) for row in range(chooser.count())) == 1


def test_the_first_settings_format_still_opens(home):
    home.mkdir()
    shutil.copy(FIXTURES / "settings-v1.json", Settings.path())
    settings, damage = Settings.load()
    assert (settings.players, settings.keys["left.kick"], damage) == (("pro", "human"), ("X", "X"), "")


@pytest.mark.parametrize(("text", "muted"), [('{"speed": 9, "muted": true}', True), ("{", False), ("[1]", False)])
def test_damaged_settings_keep_what_is_sound_and_the_old_file(home, text, muted):
    home.mkdir()
    Settings.path().write_text(text)
    settings, damage = Settings.load()
    assert (settings.muted, settings.speed) == (muted, 1)
    assert "damaged.json" in damage
    assert (home / "settings.damaged.json").read_text() == text


def test_a_kick_and_a_wall_sound_different_and_rolling_is_silent():
    assert impact(FUZBAI, frame(0, (0.553, 0.349)), frame(0.01, (0.6, 0.349), (5, 0)))[0] == "strike"
    assert impact(FUZBAI, frame(0, (0.553, 0.349)), frame(0.01, (0.57, 0.349), (2, 0)))[0] == "kick"
    assert impact(FUZBAI, frame(0, (0.6, 0.03), (0, -2)), frame(0.01, (0.6, 0.02), (0, 1)))[0] == "wall"
    assert impact(FUZBAI, frame(0, (0.6, 0.3), (1, 0)), frame(0.01, (0.61, 0.3), (0.99, 0))) is None


@pytest.mark.parametrize(("driver", "heard"), [("dummy", True), ("absent", False)])
def test_sound_plays_if_there_is_a_device(monkeypatch, driver, heard):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    speaker = Speaker()
    speaker.play("goal")
    assert (speaker.queued > 0) == heard
    speaker.close()
