"""Drawn clips of a flat table, whose truth is known by construction, and real footage where it is at hand."""

import os
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Team
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.video.annotations import Annotations, Click, GoalCorrection, read_click, read_corners
from fuzbai_app.importing.video.calls import annotations_of, with_annotations
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.match import import_to, import_video, preview, track_on
from fuzbai_app.importing.video.reading import file
from fuzbai_app.importing.video.reading import index as frame_index
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.recording.reader import load_log
from tests.filming.rotation import mark_rotation
from tests.support import fuzbai

FOOTAGE = Path(os.environ.get("FUZBAI_FOOTAGE", Path(__file__).parents[3] / "shared" / "footage"))
FIELD = Table.bare(1.2, 0.68)
SIZE, SCALE = (480, 288), 350  # px, px/m
CORNERS = ((30.0, 25.0), (450.0, 25.0), (450.0, 263.0), (30.0, 263.0))
SHOT = [(0.31 + 0.03 * n, 0.2 + 0.0045 * n) for n in range(30)] + [None] * 30


def pixel(place):
    return np.array(CORNERS[0]) + np.array(place) * SCALE


def draw(place, shift=(0, 0)):
    """A white ball on white lines, under rods, one of which has a white figure."""
    image = np.full((SIZE[1], SIZE[0], 3), (50, 120, 50), np.uint8)
    white = (235, 235, 235)
    for box in ((30, 25, 420, 238), (30, 90, 70, 108), (380, 90, 70, 108), (30, 25, 210, 238)):
        cv2.rectangle(image, box, white, 2)
    for spot in np.random.default_rng(1).uniform((40, 35), (440, 255), (50, 2)).astype(int):
        cv2.drawMarker(image, spot, (30, 70, 30), markerSize=6)
    if place is not None:
        cv2.circle(image, (16 * pixel(place)).round().astype(int), 16 * 6, white, -1, cv2.LINE_AA, 4)
    for x in range(60, 450, 52):
        cv2.line(image, (x, 0), (x, SIZE[1]), (110, 110, 110), 3)
    cv2.rectangle(image, (107, 200, 11, 11), white, -1)
    return cv2.warpAffine(image, np.array([[1, 0, shift[0]], [0, 1, shift[1]]], float), SIZE)


def write(path, images, stamps=None, codec="h264", pixels="yuv420p", rotation=0):
    with av.open(str(path), "w", options={"movflags": "faststart"}) as video:
        options = {"preset": "ultrafast", "crf": "18", "g": "20", "x265-params": "log-level=none"}
        stream = video.add_stream(codec, 30, options=options)
        stream.height, stream.width = images[0].shape[:2]
        stream.pix_fmt, stream.codec_context.time_base = pixels, Fraction(1, 600)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "bgr24")
            frame.pts, frame.time_base = 20 * index if stamps is None else stamps[index], Fraction(1, 600)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    mark_rotation(path, rotation)
    return path


def marks(place=SHOT[0], **more):
    return Annotations(CORNERS, (Click(*pixel(place), 0),), FIELD, **more)


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    return write(tmp_path_factory.mktemp("video") / "shot.mp4", [draw(place) for place in SHOT])


def test_the_command_tracks_a_shot_and_calls_its_goal(shot, tmp_path):
    done = fuzbai("import", shot, "-o", tmp_path / "a.h5", "--field", "1200x680", *marks().arguments())
    log = load_log(tmp_path / "a.h5")
    errors = np.hypot(*(log.video.ball_pixel[:30] - pixel(SHOT[:30])).T)
    assert (errors < 2).mean() > 0.85
    assert np.isnan(log.video.ball_pixel[30:]).all()
    assert log.score == (1, 0)
    assert int(re.search(r"The ball was seen (\d+)%", done.stdout)[1]) > 65  # half the clip comes after the goal
    assert log.video.find(log.path).samefile(shot)
    assert Annotations.from_json(log.video.marks, FIELD) == marks()
    assert log.video.corners[5, 0] == pytest.approx(CORNERS[0], abs=0.5)


@pytest.fixture(scope="module")
def no_goal(shot):
    return import_video(shot, marks(goals=(GoalCorrection(None, 35),))).log


def test_a_click_changes_the_track_only_from_there_until_it_is_right_again(shot, no_goal):
    wrong = no_goal.frames.ball_position.copy()
    wrong[:10, 1] += 0.04
    wrong[10:, 1] += 0.002
    log = replace(no_goal, frames=replace(no_goal.frames, ball_position=wrong))
    clicked = replace(marks(), clicks=(*marks().clicks, Click(*pixel(SHOT[5]), 5)))
    after = track_on(log, shot, clicked, 5).log.frames.ball_position
    assert after[5:10] == pytest.approx(no_goal.frames.ball_position[5:10], abs=0.002)
    for kept in (slice(5), slice(10, None)):
        np.testing.assert_allclose(after[kept], wrong[kept], atol=1e-6)


def test_goals_are_corrected_and_the_correction_undone(no_goal):
    log = no_goal
    assert log.score == (0, 0)
    assert with_annotations(log, replace(annotations_of(log), goals=(GoalCorrection(Team.BLUE, 35),))).score == (0, 1)
    assert with_annotations(log, replace(annotations_of(log), goals=())).score == (1, 0)


def test_a_ball_at_rest_is_there_while_the_camera_drifts(tmp_path):
    images = [draw((0.46, 0.3), shift=(0.4 * n, -0.2 * n)) for n in range(40)]
    log = import_video(write(tmp_path / "a.mp4", images), marks((0.46, 0.3))).log
    assert np.ptp(log.frames.ball_position[:, :2], axis=0).max() < 0.003
    assert log.video.ball_pixel[-1] - log.video.ball_pixel[0] == pytest.approx((15.6, -7.8), abs=1)


def test_repeated_frames_do_not_stop_the_ball(tmp_path):
    images = [draw(SHOT[n // 2]) for n in range(50)]
    log = import_video(write(tmp_path / "a.mp4", images), marks()).log
    assert len(log.video.ball_pixel) == 50
    assert np.nanpercentile(log.frames.ball_velocity[:, 0], [15, 85]) == pytest.approx(0.44, abs=0.05)


def test_a_phones_file_is_upright_and_keeps_its_own_times(tmp_path):
    images, stamps = [draw(place) for place in SHOT[:25]], np.cumsum([0] + [20, 10, 35] * 8)
    sideways = [np.rot90(image) for image in images]
    path = write(tmp_path / "a.MOV", sideways, stamps.tolist(), "hevc", "yuv420p10le", rotation=-90)
    with VideoFile(path) as clip:
        assert clip.times == pytest.approx(stamps / 600)
        for index in (22, 3, 19, 20, 24):
            assert cv2.absdiff(clip.frame(index).pixels, images[index]).mean(axis=-1).max() < 90
    with VideoFile(path, fps=240) as clip:
        assert clip.times[-1] == pytest.approx(0.1)


def test_a_truncated_video_gives_what_it_has(shot, tmp_path):
    (tmp_path / "a.mp4").write_bytes(shot.read_bytes()[: shot.stat().st_size * 6 // 10])
    imported = import_video(tmp_path / "a.mp4", marks())
    assert 10 < len(imported.log.frames) < len(SHOT)
    assert "cut short" in imported.account.warnings[0]


def test_a_preview_reads_only_its_seconds(shot):
    track = preview(shot, marks(), seconds=0.5)
    assert np.isfinite(track.pixel[:15, 0]).sum() > 12
    assert np.isnan(track.corners[16:]).all()


def test_a_cancel_leaves_no_file(shot, tmp_path):
    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_to(shot, marks(), tmp_path / "a.h5", cancel)
    assert not list(tmp_path.iterdir())


def test_no_table_and_no_ball_are_refused_by_cause(shot, tmp_path):
    noise = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 255, (288, 480, 3), np.uint8), (0, 0), 2)
    with pytest.raises(FuzbaiError, match="No table is seen"):
        import_video(write(tmp_path / "a.mp4", [noise] * 5), marks())
    with pytest.raises(FuzbaiError, match="No ball is seen"):
        import_video(write(tmp_path / "b.mp4", [draw(None)] * 5), marks((0.46, 0.3)))
    with pytest.raises(FuzbaiError, match="frames run from 0 to 59"):
        import_video(shot, Annotations(CORNERS, (Click(100, 100, 60),)))


def test_a_list_of_other_files_is_no_video(shot):
    listing = shot.with_name("list.mp4")
    listing.write_text(f"ffconcat version 1.0\nfile {shot.name}\n")
    with pytest.raises(FuzbaiError, match="is no video"):
        VideoFile(listing)


@pytest.mark.parametrize("limit", ["MAX_FRAMES", "MAX_SIDE", "MAX_BYTES", "MAX_MINUTES"])
def test_limits_are_enforced(shot, monkeypatch, limit):
    monkeypatch.setattr(file if hasattr(file, limit) else frame_index, limit, 0)
    with pytest.raises(FuzbaiError, match="limit"):
        VideoFile(shot)


def test_bad_marks_are_named():
    with pytest.raises(FuzbaiError, match="anticlockwise"):
        Annotations(CORNERS[::-1], (Click(1, 1, 0),))
    with pytest.raises(FuzbaiError, match="eight numbers"):
        read_corners("1,2,3")
    with pytest.raises(FuzbaiError, match="a pixel and a frame"):
        read_click("1,2")


def test_the_camera_is_recovered_from_the_corners_at_a_slant():
    eye, focal = np.array([-0.4, 0.3, 1.0]), 1300

    def shown(x, y, z):
        ahead, right = np.array([1, 0, -1]) / 2**0.5, np.array([0, 1, 0])
        ray, down = np.array([x, y, z]) - eye, np.array([-1, 0, -1]) / 2**0.5
        return focal * np.array([ray @ right, ray @ down]) / (ray @ ahead) + (639.5, 359.5)

    corners = [shown(x, y, 0) for x, y in ((0, 0), (1.21, 0), (1.21, 0.7), (0, 0.7))]
    camera = Camera.from_corners(corners, FUZBAI, (1280, 720))
    assert camera.position == pytest.approx(eye, abs=0.03)
    assert camera.to_table(shown(1.0, 0.2, 0.085), 0.085) == pytest.approx((1.0, 0.2), abs=0.002)


def footage(name):
    if not (FOOTAGE / name).exists():
        pytest.skip(f"{name} is other people's footage, and is not in the folder that FUZBAI_FOOTAGE names")
    return FOOTAGE / name


def test_the_toy_tables_ball_is_where_its_labels_say():
    labels = np.loadtxt(footage("toy-labels.csv"), delimiter=",", skiprows=1)
    given = Annotations(((82, -8), (535, 32), (508, 350), (62, 312)), (Click(382, 320, 0),), Table.bare(0.46, 0.31))
    seen = import_video(footage("toy.mp4"), given).log.video.ball_pixel[labels[:, 0].astype(int)]
    radii = np.hypot(*(seen - labels[:, 1:3]).T) / (labels[:, 3] / 2)
    assert (radii <= 1).mean() >= 0.9
    assert (radii > 1).mean() <= 0.03


def test_the_goal_through_a_wide_lens_is_called():
    given = Annotations(((520, 190), (1325, 232), (1308, 682), (498, 660)), (Click(557, 431, 0),))
    log = import_video(footage("wide-angle.mp4"), given).log
    assert log.score == (0, 1)
    assert log.video.bend < -0.2
