import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from fuzbai_app import FuzbaiError, Params, load_table
from fuzbai_app.controllers.play.drill import score_key
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.widgets.table_chooser import TableChooser
from fuzbai_app.ui.widgets.table_editor import TableEditor
from tests.support import FIXTURES


def pick(chooser, text):
    index = chooser.findText(text)
    assert index >= 0
    chooser.setCurrentIndex(index)
    chooser.activated.emit(index)


def wait_for_table(qtbot, window, table):
    qtbot.waitUntil(lambda: window.play.view.scene.table == table, timeout=30_000)


def test_a_measured_table_is_played_on_found_by_name_and_remembered(qtbot, open_window):
    window = open_window()
    pick(window.play.panel.lineup.tables, "Make your own…")
    editor = window.findChild(TableEditor)
    editor.name.setText("Club room")
    editor.boxes[Role.MIDFIELD, "travel"].setValue(400)
    assert "midfield's figures would go" in editor.fault.text()
    assert not editor.ok.isEnabled()
    editor.boxes[Role.MIDFIELD, "travel"].setValue(130)
    editor.ok.click()
    table = load_table("club-room")
    assert table.layout[2].travel == 0.13
    wait_for_table(qtbot, window, table)
    window.close()
    assert open_window().play.session.setup.table == table


def test_ones_own_table_is_changed_in_place_and_a_shipped_name_is_refused(qtbot):
    chooser = TableChooser()
    qtbot.addWidget(chooser)
    pick(chooser, "Make your own…")
    editor = chooser.findChild(TableEditor)
    editor.name.setText("compact")
    assert "Choose another name" in editor.fault.text()
    editor.name.setText("../Mine")
    editor.ok.click()
    pick(chooser, "Change this table…")
    editor = chooser.findChildren(TableEditor)[-1]
    editor.boxes[None, "goal_width"].setValue(180)
    with qtbot.waitSignal(chooser.changed):
        editor.ok.click()
    assert chooser.table == load_table("mine")
    assert chooser.table.goal_width == 0.18


def test_a_remembered_table_that_is_gone_is_reported(open_window):
    Settings(table="sold").save()
    play = open_window().play
    assert "Unknown table 'sold'" in play.notice.words.text()
    assert play.session.setup.table == FUZBAI


def test_play_from_here_is_on_the_logs_table(qtbot, open_window, tmp_path):
    compact = load_table("compact")
    game = Setup((Seat("idle"), Seat("idle")), Rules(seconds=0.1), record=tmp_path, table=compact)
    log, window = load_log(play_game(game).log), open_window()
    window.play_activity(practice_at(log, log.end, Params()))
    window.play.flow.restart()
    qtbot.waitUntil(lambda: window.play.session.board.mode is PlayMode.PLAYING, timeout=30_000)
    wait_for_table(qtbot, window, compact)
    assert not window.play.panel.lineup.tables.isVisible()
    window.play.flow.end_game()
    wait_for_table(qtbot, window, FUZBAI)


def test_drill_scores_follow_a_tables_dimensions_and_old_ones_are_fuzbais():
    compact = load_table("compact")
    assert score_key("passing", FUZBAI) == "passing"
    assert score_key("passing", compact) == score_key("passing", replace(compact, name="Mine"))
    assert len({score_key("passing", table) for table in (FUZBAI, compact, replace(compact, goal_width=0.2))}) == 3


def test_settings_that_may_not_be_read_are_left_as_they_are(home, monkeypatch):
    def forbidden(*_):
        raise PermissionError(13, "Permission denied")

    home.mkdir()
    shutil.copy(FIXTURES / "settings-v1.json", Settings.path())
    with monkeypatch.context() as patch:  # file modes don't bind root
        patch.setattr(Path, "open", forbidden)
        settings, damage = Settings.load()
    assert "permission denied" in damage
    with pytest.raises(FuzbaiError, match="Cannot read"):
        settings.save()
    assert Settings.load()[0].players == ("pro", "human")


def test_loading_a_fit_changes_to_its_table_or_says_why_not(qtbot, open_window):
    window, club = open_window(), load_table(FIXTURES / "table-v1.toml")
    tuning = window.context.tuning
    tuning.replace(Params().tied_to(club), "Fitted")
    assert window.chosen_table() == club
    tuning.replace(Params().changed({"table.length": 3.0, "table.width": 2.0}), "An older fit")
    assert window.chosen_table() == club
    assert "3000 × 2000 mm. Its rods are unknown, so you play on Club table" in window.play.notice.words.text()
