"""The tracker as a camera uses it: one frame after another, on drawn pictures whose truth is known."""

import cv2
import numpy as np
import pytest

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.ball.placing import Placer
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import median_picture
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import FrameList, VideoFrame
from fuzbai_app.importing.video.scan import Scan
from fuzbai_app.importing.video.tracker import Tracker
from tests.importing.test_video import CORNERS, FIELD, SIZE, draw, pixel, write

CAMERA = Camera.from_corners(CORNERS, FIELD, SIZE)
TURN = 2.0  # rad/s at which the ball circles


def circling(time):
    return np.array([0.6 + 0.35 * np.cos(TURN * time), 0.34 + 0.15 * np.sin(TURN * time)])


def true_place(time):
    """The drawing is flat, and the tracker allows for the height of a ball's middle."""
    return CAMERA.to_table(pixel(circling(time)), FIELD.ball_radius)


def frames_of(pictures):
    return FrameList([VideoFrame.of(0, picture) for picture in pictures], np.arange(len(pictures)) / 15)


@pytest.fixture(scope="module")
def first_seconds():
    return frames_of([draw(circling(n / 15)) for n in range(20)])


@pytest.fixture
def tracker(first_seconds):
    return Tracker(first_seconds, CORNERS, FIELD, Click(*pixel(circling(4 / 15)), 4))


def follow(tracker, times, picture=lambda time: draw(circling(time))):
    seen = [tracker.step(VideoFrame.of(0, picture(time)), time) for time in times]
    return seen, np.array([np.hypot(*(one.place - true_place(one.time))) for one in seen])


def test_frames_may_be_dropped_and_unevenly_timed(tracker):
    times = 100 + np.cumsum(np.random.default_rng(0).choice([0.012, 0.017, 0.035, 0.05], 80))
    seen, errors = follow(tracker, times)
    assert np.isfinite(errors).mean() > 0.9
    assert np.nanmedian(errors) < 0.002
    true = np.array([(circling(time + 1e-4) - circling(time)) / 1e-4 for time in times])
    assert np.nanmedian(np.hypot(*(np.array([one.velocity for one in seen]) - true).T)) < 0.1


def test_the_whole_floor_is_seldom_searched_while_the_ball_is_in_plain_sight(tracker):
    seen, errors = follow(
        tracker,
        np.arange(60) / 60,
        lambda time: cv2.rectangle(draw(circling(time)), (105, 198, 15, 15), (50, 120, 50), -1),
    )
    assert np.isfinite(errors).mean() > 0.9
    assert np.mean([one.whole for one in seen]) < 0.5


def test_a_knocked_camera_is_followed_at_once(tracker):
    follow(tracker, np.arange(20) / 60)
    seen, errors = follow(tracker, np.arange(20, 40) / 60, lambda time: draw(circling(time), shift=(18, -11)))
    assert seen[0].corners == pytest.approx(np.add(CORNERS, (18, -11)), abs=1)
    assert np.isfinite(errors).mean() > 0.8
    assert np.nanmax(errors) < 0.01


def test_a_covered_camera_sees_nothing_until_it_is_uncovered(tracker):
    follow(tracker, np.arange(10) / 60)
    seen, errors = follow(tracker, np.arange(10, 20) / 60, lambda _: np.full((*SIZE[::-1], 3), 12, np.uint8))
    assert np.isnan(errors).all()
    assert not any(one.table_found for one in seen)
    assert np.nanmedian(follow(tracker, np.arange(20, 35) / 60)[1]) < 0.002


def test_the_light_may_fade_to_half(tracker):
    def fading(time):
        return cv2.convertScaleAbs(draw(circling(time)), alpha=1 - time / 4)

    errors = follow(tracker, np.arange(60) / 30, fading)[1][-20:]
    assert np.isfinite(errors).mean() > 0.9
    assert np.nanmedian(errors) < 0.002


def test_a_new_spot_of_light_becomes_floor_and_a_resting_ball_does_not(tracker):
    ball, spot = (0.46, 0.3), (0.76, 0.5)
    picture = VideoFrame.of(0, cv2.circle(draw(ball), pixel(spot).astype(int), 6, (110, 160, 110), -1))
    seen = [tracker.step(picture, time) for time in (*np.arange(10) / 30, *np.arange(1, 22, 0.5))]
    at_spot = [np.hypot(*(one.candidates["place"] - spot).T) < 0.02 for one in (seen[0], seen[-1])]
    assert at_spot[0].any() and not at_spot[1].any()
    assert seen[-1].candidates["score"][0] == pytest.approx(seen[0].candidates["score"][0], rel=0.05)


def test_it_starts_on_an_empty_table_and_learns_the_ball_later(first_seconds):
    empty = frames_of([draw(None)] * 5)
    tracker = Tracker(empty, CORNERS, FIELD)
    seen, errors = follow(tracker, np.arange(3) / 30)
    assert seen[-1].table_found and np.isnan(errors).all()
    assert not tracker.learn_ball(empty) and not tracker.knows_ball
    assert tracker.learn_ball(first_seconds, Click(*pixel(circling(4 / 15)), 4))
    assert np.nanmedian(follow(tracker, np.arange(3, 20) / 30)[1]) < 0.002


def test_a_hand_of_the_balls_colour_is_no_ball():
    def hand(n):
        picture, tip = draw(None), 40 + 3 * n
        cv2.rectangle(picture, (275, 0), (335, tip), (235, 235, 235), -1)
        for x in (281, 297, 313, 329):
            cv2.line(picture, (x, tip), (x, tip + 14), (235, 235, 235), 12)
        return picture

    pictures = [*(draw(circling(n / 15)) for n in range(30)), *map(hand, range(12))]
    scan = Scan(frames_of(pictures), Annotations(CORNERS, (Click(*pixel(circling(4 / 15)), 4),), FIELD))
    scan.scan()
    seen = np.isfinite(scan.track().place[:, 0])
    assert seen[:30].mean() > 0.9
    assert not seen[30:].any()


def test_a_ball_down_in_the_goal_is_not_put_back_on_the_field():
    camera, placer = Camera.from_corners(CORNERS, FUZBAI, SIZE), Placer()
    behind = [(0.0, -0.05), (0.1, 0.01), (0.6, 0.004), (0.7, -0.003), (2.0, -0.6), (3.0, -0.003)]  # s, and m
    places = [placer.place(camera, np.array([FUZBAI.length + x, FUZBAI.middle]), time) for time, x in behind]
    assert np.isnan(places)[:, 0].tolist() == [False, False, False, True, False, False]


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p"])
def test_a_frame_at_half_size_has_the_colours_of_the_whole_one(tmp_path, pixels):
    picture = cv2.resize(np.random.default_rng(0).integers(20, 235, (6, 10, 3), np.uint8), SIZE)
    with VideoFile(write(tmp_path / "a.mp4", [picture] * 2, pixels=pixels)) as clip:
        frame = clip.frame(0)
        half = frame.resized((SIZE[0] // 2, SIZE[1] // 2))
        assert cv2.absdiff(half, cv2.resize(frame.pixels, None, fx=0.5, fy=0.5)).mean() < 2


@pytest.mark.parametrize("count", [1, 2, 9, 36])
def test_the_median_picture_is_numpys(count):
    pictures = np.random.default_rng(count).integers(0, 256, (count, 5, 7, 3), np.uint8)
    assert np.array_equal(median_picture(list(pictures)), np.median(pictures, axis=0).astype(np.uint8))
