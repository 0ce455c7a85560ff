from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from fuzbai_app import Params, load_table
from fuzbai_app.controllers.tuning import Tuning, named_sets, set_path
from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.screens.calibrate.dialogs import AddDialog
from fuzbai_app.ui.screens.calibrate.import_dialog import ImportDialog
from tests.calibration.recordings import rolled_by_hand
from tests.importing.test_import import LAB
from tests.importing.test_misreads import TRACKS
from tests.importing.test_tables import SHOT
from tests.planted import stripped_log


def test_a_drag_is_undone_in_one_step():
    tuning = Tuning(Params())
    for value in (0.5, 0.6, 0.7):
        tuning.set("wall.restitution", value, dragging=True)
    tuning.set("floor.drag", 0.3)
    tuning.undo()
    tuning.undo()
    assert (tuning.params, tuning.name) == (Params(), "Defaults")
    tuning.redo()
    assert (tuning.params.wall.restitution, tuning.params.floor.drag) == (0.7, 0.1)


def test_a_sets_name_stays_a_name(home):
    Params().save(set_path("../Žoga: 50%"))
    assert named_sets()["../Žoga: 50%"].parent == home / "parameters"
    assert Params.load(named_sets()["lab-v2"]).cameras.delay == 0.055


def test_from_a_pixel_track_to_a_game_on_the_fit(qtbot, open_window, tmp_path):
    np.savetxt(tmp_path / "t.csv", rolled_by_hand(16).frames.ball_position[:, :2] * 500, "%.2f", ",")
    window = open_window()
    screen = window.calibrate()
    screen.import_trace(tmp_path / "t.csv")
    dialog = screen.findChild(ImportDialog)
    assert "frame rate" in dialog.account.text() and not dialog.ok.isEnabled()
    dialog.fps.setValue(60)
    dialog.extent.setText("1000 x 700")
    dialog.field.setText("2000x1400")
    dialog.accept()
    qtbot.waitUntil(lambda: len(screen.session.errors) == 16, timeout=60_000)

    screen.segments.worst_first()
    worst, before = screen.overlay.case, screen.overlay.pair.simulated
    assert screen.session.errors[worst] == max(screen.session.errors.values())
    screen.panel.dials["floor.drag"].slider.setValue(400)
    assert np.abs(screen.overlay.pair.simulated - before).max() > 0.05
    screen.panel.undo.click()
    screen.segments.currentItem().setCheckState(0, Qt.CheckState.Unchecked)
    screen.add_segment()
    adding = screen.findChild(AddDialog)
    adding.start.setValue(0.1)
    adding.end.setValue(0.9)
    adding.accept()
    screen.overlay.tabs.setCurrentIndex(1)
    slowing = screen.overlay.behaviour_plots[-1].twin
    before = slowing.yData.copy()
    screen.panel.dials["floor.rolling_deceleration"].number.setValue(0.23)
    assert slowing.yData - before == pytest.approx(0.2)
    screen.panel.undo.click()
    screen.overlay.tabs.setCurrentIndex(2)
    screen.log_name.setText("no such log")
    assert all(row.isHidden() for row in screen.segments.rows.values())
    screen.log_name.setText("T.H5")
    assert not any(row.isHidden() for row in screen.segments.rows.values())

    screen.fit(["floor.rolling_deceleration", "floor.drag"])
    qtbot.waitUntil(lambda: screen.fitted is not None, timeout=90_000)
    assert len(screen.fitted.dataset.cases) == 16 == len(screen.session.dataset.cases) - 1
    assert screen.panel.dials["floor.drag"].number.value() == pytest.approx(0.25, abs=0.03)
    assert "Fitted, held out" in screen.overlay.fit.toPlainText()
    screen.panel.save(tmp_path / "kept.toml", "kept")
    assert "#   floor.drag = 0.2" in (tmp_path / "kept.toml").read_text(encoding="utf-8")
    window.show_play()
    window.play.flow.restart()
    played = window.play.session.setup.params
    assert played.floor == screen.fitted.params.floor
    assert window.play.session.setup.played_table.has_rods


def test_a_slider_acts_during_a_game(qtbot, open_window):
    window = open_window("idle", "idle", start=True)
    window.play.toggle_sliders()
    field = window.play.sliders.dials["table.tilt_x"].number
    field.selectAll()
    qtbot.keyClicks(field, "0,04\r")
    qtbot.waitUntil(lambda: window.play.session.frame.time > 1.2, timeout=20_000)
    log = window.play.session.log
    window.shut_down()
    assert [change[1:] for change in load_log(log).changes] == [("table.tilt_x", 0.04)]


def test_the_import_dialog_asks_and_warns_as_the_command_does(open_window, tmp_path):
    (tmp_path / "lab.csv").write_text(LAB.replace(";0.125", ";-32"))
    screen = open_window().calibrate()
    screen.import_trace(tmp_path / "lab.csv")
    screen.import_trace(TRACKS / "dlc.csv")
    lab, dlc = screen.findChildren(ImportDialog)
    assert "Which unit are the rod angles in" in lab.account.text() and not lab.ok.isEnabled()
    dlc.fps.setValue(60)
    dlc.extent.setText("460x800")
    assert not dlc.preview() and dlc.account.text().endswith("Swap x and y.")
    dlc.extent.setText("800x460")
    dlc.origin.setText("20, 10")
    assert dlc.preview() and dlc.options.origin == (20, 10)
    assert "the ball in 2 rows with a confidence below 0.5, first on line 18" in dlc.warnings.text()
    dlc.reject()
    lab.reject()


def test_the_import_dialog_takes_a_table_or_a_fields_size(open_window, tmp_path):
    (tmp_path / "t.csv").write_text(SHOT)
    screen = open_window().calibrate()
    screen.import_trace(tmp_path / "t.csv")
    dialog = screen.findChild(ImportDialog)
    dialog.table.select("three-keeper")
    assert dialog.preview()
    assert dialog.options.table.name == "Three-figure goalkeeper"
    assert "red 1, blue 0" in dialog.account.text()
    dialog.field.setText("1300x700")
    assert dialog.preview()
    assert not dialog.options.chosen_table.has_rods
    dialog.reject()


def test_the_verdicts_follow_the_sliders_and_a_kicks_dot_opens_its_moment(qtbot, open_window, tmp_path):
    log = Path(stripped_log(Params(), 45, 1, tmp_path))
    window = open_window()
    screen = window.calibrate()
    screen.open([log])
    kicks = screen.verdicts.cards[-1]
    qtbot.waitUntil(lambda: kicks.title.text() == "Kicks: good", timeout=90_000)
    screen.panel.dials["figure.restitution"].number.setValue(0.1)
    qtbot.waitUntil(lambda: kicks.title.text() == "Kicks: poor", timeout=90_000)
    assert kicks.experiment.isVisible() and "Don't rely on" in screen.verdicts.summary.text()

    screen.overlay.tabs.setCurrentWidget(screen.overlay.kicks)
    dots = screen.overlay.kick_plots[0].dots
    dots.sigClicked.emit(dots, dots.points()[3:4], None)
    kick = screen.overlay.case
    assert np.hypot(*kick.leaving) == pytest.approx(dots.getData()[0][3])
    screen.overlay.replay.click()
    review = window.current
    qtbot.waitUntil(lambda: review is not screen and review.navigation.details, timeout=60_000)
    assert review.match.playhead.time == pytest.approx(kick.segment.moment, abs=0.02)


def test_play_with_these_goes_to_the_logs_table(qtbot, open_window, tmp_path):
    log = stripped_log(Params(), 5, 1, tmp_path, table=load_table("compact"))
    window = open_window()
    screen = window.calibrate()
    screen.open([log])
    qtbot.waitUntil(lambda: bool(screen.session.paths), timeout=60_000)
    screen.play()
    assert window.play.session.setup.table.name == "Compact"
