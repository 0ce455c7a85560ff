"""From a dropped video to its log, and correcting that log beside the video."""

import shlex
import shutil

import av
import cv2
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.match import import_to
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.reader import load_log
from tests.filming.variants import ANNOTATIONS, CASES
from tests.support import fuzbai

CORNERS = ((60, 45), (423, 45), (423, 255), (60, 255))  # 0.3 pixels a millimetre
FRAMES, LONG = 45, 120_000
LEFT = Qt.MouseButton.LeftButton


def ball_in(frame):
    return 140 + 4 * frame, 90 + 2 * frame


def table_picture(rods):
    picture = np.full((300, 480, 3), (60, 100, 150), np.uint8)
    cv2.rectangle(picture, CORNERS[0], CORNERS[2], (70, 140, 50), -1)
    cv2.circle(picture, (241, 150), 30, (235, 235, 235), 1)
    cv2.line(picture, (241, 45), (241, 255), (235, 235, 235), 1)
    for left in (60, 378):
        cv2.rectangle(picture, (left, 100), (left + 45, 200), (235, 235, 235), 1)
    for rod in rods:
        x = round(60 + 300 * rod.x)
        cv2.line(picture, (x, 20), (x, 280), (190, 190, 190), 3)
        for figure in range(rod.figures):
            y = round(45 + 300 * rod.figure_y(0.5, figure))
            cv2.rectangle(picture, (x - 5, y - 5), (x + 5, y + 5), (200, 90, 30) if rod.team else (30, 30, 200), -1)
    return picture


def film(path, frames=FRAMES, tags=(), rods=FUZBAI.rods):
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as file:
        file.metadata.update(tags)
        stream = file.add_stream("libx264", 30, {"crf": "16", "g": "12"}, width=480, height=300)
        for frame in range(frames):
            picture = cv2.circle(table_picture(rods), ball_in(frame), 5, (0, 220, 255), -1, cv2.LINE_AA)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        file.mux(stream.encode())
    return path


@pytest.fixture
def video(tmp_path):
    return film(tmp_path / "Ana's game & more.mp4")


@pytest.fixture
def log(video):
    import_to(video, Annotations(CORNERS, (Click(*ball_in(3), 3),)), video.with_name("game.h5"))
    return video.with_name("game.h5")


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPoint(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    return window.review()


def in_details(window, log):
    """The guided review stands at the end of a game, and the details at its start."""
    review = drop(window, log)
    review.match.details.click()
    return review


def on_screen(picture, pixel):
    return picture.to_screen.map(QPointF(*pixel)).toPoint()


def wait_for_frame(qtbot, picture, frame):
    qtbot.waitUntil(lambda: picture.still is not None and picture.still.frame == frame, timeout=LONG)


def correct(pane, words):
    pane.fill_menu()
    (offer,) = [action for action in pane.menu.actions() if words in action.text()]
    offer.trigger()


def test_a_dropped_video_is_marked_previewed_and_imported_as_its_command_would(qtbot, open_window, video):
    review = drop(open_window(), video)
    dialog = review.importer.dialog
    picture, marking = dialog.picture, dialog.marking
    qtbot.waitUntil(lambda: dialog.ok.isEnabled() and picture.still is not None, timeout=LONG)
    assert dialog.heading.text() == "Is this right?"
    assert marking.corners == pytest.approx(np.array(CORNERS), abs=4)
    assert marking.ball[:2] == pytest.approx(ball_in(marking.ball.frame), abs=2)

    qtbot.mousePress(picture, LEFT, pos=on_screen(picture, marking.corners[0]))
    qtbot.mouseMove(picture, on_screen(picture, (-10, 20)))
    assert picture.magnified is not None
    qtbot.mouseRelease(picture, LEFT)
    assert marking.corners[0] == pytest.approx((-10, 20), abs=1.5)
    for key, presses in ((Qt.Key.Key_Right, 7), (Qt.Key.Key_Down, 2)):
        for _ in range(presses):
            qtbot.keyClick(picture, key, Qt.KeyboardModifier.ShiftModifier)
    for _ in range(5):
        qtbot.keyClick(picture, Qt.Key.Key_Down)
    assert marking.corners[0] == pytest.approx(CORNERS[0], abs=1.5)

    dialog.field.setText("12 by 7")
    assert "two numbers" in dialog.status.text()
    assert not dialog.ok.isEnabled()
    dialog.field.clear()
    dialog.fps.setValue(60)
    dialog.frame.setValue(3)
    wait_for_frame(qtbot, picture, 3)
    qtbot.mouseClick(picture, LEFT, pos=on_screen(picture, ball_in(3)))
    qtbot.waitUntil(dialog.play.isEnabled, timeout=LONG)
    assert marking.preview.pixel[20] == pytest.approx(ball_in(20), abs=2)

    command = shlex.split(dialog.command.text())
    dialog.ok.click()
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=LONG)
    assert "The ball was seen" in review.notice.words.text()
    shown = review.match.analysis.log
    assert shown.end == pytest.approx((FRAMES - 1) / 60)
    assert fuzbai(*command[1:]).returncode == 0
    np.testing.assert_array_equal(load_log(video.with_suffix(".h5")).video.ball_pixel, shown.video.ball_pixel)


def test_the_dialog_asks_only_for_what_was_not_found(qtbot, open_window, tmp_path):
    dialog = drop(open_window(), film(tmp_path / "a.mp4", rods=FUZBAI.rods[::2])).importer.dialog
    assert dialog.stop.isVisible()
    qtbot.waitUntil(lambda: dialog.heading.text() == "Where is the floor?", timeout=LONG)
    assert dialog.marking.corners == pytest.approx(np.array(CORNERS), abs=3)
    assert not dialog.ok.isEnabled()
    dialog.confirm.click()
    assert dialog.heading.text() == "Looking for the ball…"
    dialog.stop.click()
    assert dialog.heading.text() == "Where is the ball?"
    assert not dialog.confirm.isVisible()
    qtbot.mouseClick(dialog.picture, LEFT, pos=on_screen(dialog.picture, ball_in(0)))
    assert dialog.heading.text() == "Is this right?"
    assert dialog.ok.isEnabled()
    dialog.reject()


def test_a_video_that_may_be_slow_motion_is_asked_about_in_place(qtbot, open_window, tmp_path):
    export = film(tmp_path / "a.mov", tags={"com.apple.quicktime.make": "Apple"})
    dialog = drop(open_window(), export).importer.dialog
    qtbot.waitUntil(lambda: "slow motion" in dialog.status.text(), timeout=LONG)
    assert "may be slow motion" in dialog.rate_advice.text()
    assert not dialog.ok.isEnabled()
    dialog.normal_speed.click()
    assert dialog.ok.isEnabled()
    assert "--fps 30" in dialog.command.text()
    assert not dialog.rate_advice.isVisible()
    dialog.reject()


@pytest.mark.parametrize("name", ["mirrored.mp4", "wide_pixels.mp4"])
def test_the_pane_shows_the_picture_that_was_tracked(qtbot, open_window, tmp_path, name):
    import_to(CASES / name, ANNOTATIONS, tmp_path / "a.h5")
    review = in_details(open_window(), tmp_path / "a.h5")
    review.match.playhead.step(40)
    wait_for_frame(qtbot, review.video.picture, 40)
    with VideoFile(CASES / name) as video:
        np.testing.assert_array_equal(review.video.picture.still.pixels, video.frame(40).pixels)


def test_an_old_log_is_shown_on_the_picture_that_it_was_tracked_on(qtbot, open_window, tmp_path):
    shutil.copy(CASES / "wide_pixels.mp4", tmp_path)
    old = shutil.copy(CASES.parent / "second-release" / "video-wide-pixels.h5", tmp_path)
    review = in_details(open_window(), old)
    wait_for_frame(qtbot, review.video.picture, 0)
    assert review.video.picture.still.pixels.shape == (288, 360, 3)


def test_a_file_that_is_no_video_is_refused_in_place(qtbot, open_window, tmp_path):
    (tmp_path / "a.MOV").write_text("not a video")
    review = drop(open_window(), tmp_path / "a.MOV")
    qtbot.waitUntil(lambda: review.importer.dialog is None, timeout=LONG)
    assert "no video that can be read" in review.notice.words.text()


def test_the_video_keeps_step_and_corrections_lose_nothing(qtbot, open_window, log):
    rename_players(log, "Ana", "Bor")
    review = in_details(open_window(), log)
    pane, head = review.video, review.match.playhead
    for frames, frame in ((30, 30), (-1, 29), (-20, 9), (11, 20)):
        head.step(frames)
        wait_for_frame(qtbot, pane.picture, frame)
        x, y = ball_in(frame)
        assert pane.picture.still.pixels[y, x - 3 : x + 4] == pytest.approx(np.tile((0, 220, 255), (7, 1)), abs=50)

    review.match.bookmarks.note.setText("Look")
    review.match.bookmarks.add()
    for words, score in (("for red", (1, 0)), ("to blue", (0, 1)), ("Remove", (0, 0)), ("for blue", (0, 1))):
        correct(pane, words)
        assert review.match.analysis.log.score == score

    def click_the_ball():
        wait_for_frame(qtbot, pane.picture, 20)
        pane.ball.click()
        qtbot.mouseClick(pane.picture, LEFT, pos=on_screen(pane.picture, ball_in(20)))
        assert review.jobs.busy

    before = log.read_bytes()
    click_the_ball()
    review.jobs.cancel()
    assert log.read_bytes() == before
    click_the_ball()
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=LONG)
    after = review.match.analysis.log
    assert [click.frame for click in Annotations.from_json(after.video.marks, FUZBAI).clicks] == [3, 20]
    assert after.score == (0, 1)
    assert after.header.names == ("Ana", "Bor")
    assert [mark.note for mark in after.bookmarks] == ["Look"]


def test_a_log_opens_without_its_video_and_takes_only_the_right_one(qtbot, open_window, log, video, tmp_path):
    moved = shutil.move(video, tmp_path / "moved.mp4")
    review = in_details(open_window(), log)
    assert review.video.absence.isVisible()
    assert video.name in review.video.absence.text()
    review.video.use(film(tmp_path / "other.mp4", 10))
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=LONG)
    assert "isn't this log's video" in review.notice.words.text()
    review.video.use(moved)
    wait_for_frame(qtbot, review.video.picture, 0)
    assert load_log(log).video.find(log) == moved
    review.library.open_sample()
    assert not review.video.isVisible()
