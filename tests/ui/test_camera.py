import pickle

import pytest
from PySide6.QtCore import Qt

from fuzbai_app.controllers.camera import CameraSession, CameraStage
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.spectator_sources import WindowSources
from fuzbai_app.importing.camera.devices import Device
from fuzbai_app.recording.reader import load_log
from tests.importing.camera.clips import SLOW_GOAL, slow_goal
from tests.importing.test_video import CORNERS, FIELD, pixel

CAMERAS = [Device("Lid", "a", "v4l2"), Device("<b>Table</b>", "b", "v4l2")]


@pytest.fixture(autouse=True)
def fake_cameras(monkeypatch):
    monkeypatch.setattr("fuzbai_app.ui.screens.live.camera_page.list_cameras", lambda: CAMERAS)


def test_a_video_is_set_up_scored_replayed_corrected_and_recorded(qtbot, open_window, tmp_path):
    window = open_window()
    live = window.live()
    live.camera_offer.click()
    page, session = live.camera, live.camera.session

    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=90_000)

    page.tables.show_table(FIELD, "field")
    page.open(slow_goal(tmp_path))
    wait(lambda: session.stage in (CameraStage.SEARCHING, CameraStage.CHECKING))
    page.setup.mark.click()
    for corner in CORNERS:
        session.click(*corner)
    wait(lambda: session.stage is CameraStage.CHECKING and abs(session.status.camera.corners - CORNERS).max() < 2)
    session.click(*pixel(SLOW_GOAL[0]))
    wait(lambda: page.setup.confirm.isVisible() and page.setup.confirm.isEnabled())
    session.set_players(("Ana+Bo", "Cy"), 5)
    session.toggle_recording()
    page.setup.confirm.click()
    wait(lambda: session.log and page.strip.score == session.status.board.score)
    assert page.strip.score == (1, 0) and session.replays.goal
    assert page.picture.isVisible() and page.view.isVisible()
    log = load_log(session.log)
    assert (log.score, log.header.names) == ((1, 0), ("Ana+Bo", "Cy")) and log.video.find(log.path)
    (shown,) = WindowSources("live", window.play.session, False, live.session, None).tables()[-1:]
    assert shown.board.score == (1, 0) and len(pickle.dumps(shown)) < len(session.replays.live.jpeg)
    qtbot.keyClick(page.view, Qt.Key.Key_B)
    wait(lambda: page.strip.score == (1, 1))
    qtbot.keyClick(page.view, Qt.Key.Key_Backspace)
    wait(lambda: page.strip.score == (1, 0))
    wait(lambda: Settings.load()[0].camera.names == ("Ana+Bo", "Cy"))


def test_the_camera_and_its_corners_are_remembered_until_another_is_chosen(qtbot, open_window, monkeypatch):
    sent = []
    monkeypatch.setattr("fuzbai_app.controllers.camera.ParentEnd", lambda *_: None)
    monkeypatch.setattr(CameraSession, "send", lambda _, order: sent.append(order))
    settings = Settings()
    settings.camera.name, settings.camera.corners = CAMERAS[1].name, CORNERS
    settings.save()
    page = open_window().live().use_camera()
    assert page.cameras.currentText() == "<b>Table</b>"
    page.start.click()
    assert (sent[0].source, sent[0].hints.expected) == (CAMERAS[1], CORNERS)
    page.open(CAMERAS[0])
    assert sent[2].hints.expected is None
    qtbot.waitUntil(lambda: Settings.load()[0].camera.name == "Lid")
