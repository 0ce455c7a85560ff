"""What is read from a video file is what a player shows, however the file stores it."""

from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.match import import_video
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.index import FrameIndex
from fuzbai_app.importing.video.reading.slow_motion import read_playback
from fuzbai_app.importing.video.reading.source import FrameList, VideoFrame
from fuzbai_app.importing.video.scan import Scan
from tests.filming.rotation import mark_matrix
from tests.filming.variants import (
    ANNOTATIONS,
    BT601,
    BT709,
    CASES,
    HLG,
    PQ,
    pictures_of,
    write,
    write_hdr,
    yuv_frame,
)

OPEN_GOP = {"x264-params": "open-gop=1:keyint=14:b-adapt=0:bframes=3"}
APPLE = {"com.apple.quicktime.make": "Apple"}
INTENT = "com.apple.quicktime.full-frame-rate-playback-intent"
SWATCHES = np.array([[(40, 40, 200), (50, 140, 50)], [(200, 90, 30), (128, 128, 128)]], np.uint8)


@pytest.fixture(scope="module")
def clean():
    return pictures_of(CASES / "plain.mp4")


@pytest.fixture(scope="module")
def clean_log():
    return import_video(CASES / "plain.mp4", ANNOTATIONS).log


def speed(log):
    return np.nanmedian(np.hypot(*log.frames.ball_velocity[:, :2].T))


def assert_shows(path, pictures, times=None):
    """Each frame is the right one, and the same whether it is reached in order or by a jump."""
    with VideoFile(path) as video:
        assert video.times == pytest.approx(np.arange(len(pictures)) / 30 if times is None else times, abs=0.001)
        shown = [frame.pixels for frame in video.frames()]
        assert len(shown) == len(pictures)
        for index in range(len(shown) - 1, -1, -5):
            np.testing.assert_array_equal(video.frame(index).pixels, shown[index])
            nearby = range(max(0, index - 3), min(len(shown), index + 4))
            assert min(nearby, key=lambda other: cv2.norm(shown[index], pictures[other])) == index
            assert cv2.absdiff(shown[index], pictures[index]).mean() < 5


@pytest.mark.parametrize("name", ["b_frames.avi", "mirrored.mp4", "wide_pixels.mp4", "camcorder.mts"])
def test_a_file_is_tracked_as_the_clean_one(clean_log, name):
    imported = import_video(CASES / name, ANNOTATIONS)
    assert imported.account.cautions == []
    assert imported.log.frames.time == pytest.approx(clean_log.frames.time)
    assert np.nanmedian(np.abs(imported.log.video.ball_pixel - clean_log.video.ball_pixel)) < 0.5
    assert speed(imported.log) == pytest.approx(0.31, abs=0.01)


def test_a_file_cut_between_keyframes_starts_with_its_first_whole_frame(clean):
    assert_shows(CASES / "trimmed.mp4", clean[30:])
    imported = import_video(CASES / "trimmed.mp4", replace(ANNOTATIONS, clicks=(Click(187, 125, 0),)))
    assert len(imported.log.frames) == 60
    assert imported.account.cautions == []


@pytest.mark.parametrize("matrix", [m for a in (1, -1) for b in (1, -1) for m in ((a, 0, 0, b), (0, a, b, 0))], ids=str)
@pytest.mark.parametrize("aspect", [Fraction(1), Fraction(4, 3), Fraction(3, 4)], ids=str)
def test_every_display_matrix_with_every_shape_of_pixel(clean, tmp_path, matrix, aspect):
    a, b, c, d = matrix
    stored = [picture[:: d or b, :: a or c] for picture in clean[:3]]
    stored = [picture.transpose(1, 0, 2) if b else picture for picture in stored]
    stored = [cv2.resize(picture, None, fx=float(1 / aspect), fy=1, interpolation=cv2.INTER_AREA) for picture in stored]
    mark_matrix(path := write(tmp_path / "a.mp4", stored, sample_aspect_ratio=aspect), *matrix)
    assert_shows(path, clean[:3])


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_open_groups_of_pictures(clean, tmp_path, suffix):
    assert_shows(write(tmp_path / f"a.{suffix}", clean[:45], options=OPEN_GOP), clean[:45])


def test_b_frames_in_avi_packed_or_not(clean, tmp_path):
    assert_shows(write(tmp_path / "a.avi", clean[:45], "mpeg4", {"bf": "2"}), clean[:45])
    assert_shows(CASES / "packed_b_frames.avi", clean[:88])  # Xvid never wrote its last two


def test_an_edit_list_hides_the_frames_before_the_cut(clean, tmp_path):
    assert_shows(write(tmp_path / "a.mp4", clean[:40], stamps=range(-7, 33)), clean[7:40])


@pytest.mark.parametrize("start", [150_000, 2**33 // 3000 - 20], ids=["late", "wrapping"])
def test_a_transport_stream_counts_from_its_own_start(clean, tmp_path, start):
    path = write(tmp_path / "a.m2ts", clean[:45], stamps=range(start, start + 45))
    assert_shows(path, clean[:45])
    with VideoFile(path) as video:
        assert not video.cut_short


def test_recordings_joined_end_to_end_are_refused_by_cause(tmp_path):
    (tmp_path / "a.mts").write_bytes(2 * (CASES / "camcorder.mts").read_bytes())
    with pytest.raises(FuzbaiError, match="several recordings joined"):
        VideoFile(tmp_path / "a.mts")


def test_an_interlaced_frame_shows_one_moment(tmp_path):
    woven = np.zeros((6, 96, 128, 3), np.uint8)
    woven[:, 0::2, 20:40] = woven[:, 1::2, 80:100] = 255
    with VideoFile(write(tmp_path / "a.mts", list(woven), options={"flags": "+ilme+ildct"})) as video:
        assert len(video) == 6
        for picture in (video.frame(3).pixels, video.frame(3).resized((64, 48)).repeat(2, 1)):
            assert picture[2:-2, 24:36].min() > 220
            assert picture[2:-2, 84:96].max() < 35


def test_two_fields_with_a_stamp_each_are_one_frame():
    index = FrameIndex(np.array([0, 1800, 3600, 7200, 9000, 10800]), np.array([0]), np.array([0]), False, False)
    index.join_fields(3600)
    assert index.stamps.tolist() == [0, 3600, 7200, 10800]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_a_variable_frame_rate_is_no_damage(clean, tmp_path, suffix):
    kept = [n for n in range(45) if n % 10 < 7]
    pictures = [clean[n] for n in kept]
    assert_shows(write(tmp_path / f"a.{suffix}", pictures, stamps=kept), pictures, np.array(kept) / 30)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "libx264"), ("a.webm", "libvpx"), ("a.ts", "libx264"), ("a.avi", "libx264")]
)
def test_damage_is_reported_and_later_frames_keep_their_times(clean, clean_log, tmp_path, name, codec):
    path = write(tmp_path / name, clean, codec, {"deadline": "realtime"})
    with av.open(str(path)) as file:
        places = [packet.pos for packet in file.demux(video=0)]
    data = bytearray(path.read_bytes())
    data[places[36] : places[42]] = bytes(places[42] - places[36])
    path.write_bytes(data)
    imported = import_video(path, ANNOTATIONS)
    assert "frames are damaged" in " ".join(imported.account.warnings)
    assert "No frames were left out." not in imported.account.lines
    assert imported.log.video.time == pytest.approx(clean_log.video.time, abs=0.002)
    assert np.nanmedian(np.abs(imported.log.video.ball_pixel - clean_log.video.ball_pixel)[60:]) < 0.5


def swatches_shown(path):
    with VideoFile(path) as video:
        width, height = video.size
        return video.frame(0).pixels[height // 4 :: height // 2, width // 4 :: width // 2]


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", [BT601, BT709])
def test_tagged_colours(tmp_path, matrix, full_range):
    frames = [yuv_frame(SWATCHES.repeat(32, 0).repeat(32, 1)[..., ::-1] / 255, matrix, full_range) for _ in range(2)]
    path = write(tmp_path / "a.mp4", frames, colorspace=matrix, color_range=2 if full_range else 1)
    assert cv2.absdiff(swatches_shown(path), SWATCHES).max() <= 3


@pytest.mark.parametrize(("matrix", "size"), [(BT601, (640, 480)), (BT709, (1280, 720))])
def test_untagged_colours_go_by_the_pictures_size(tmp_path, matrix, size):
    picture = cv2.resize(SWATCHES, size, interpolation=cv2.INTER_NEAREST)[..., ::-1] / 255
    path = write(tmp_path / "a.mp4", [yuv_frame(picture, matrix) for _ in range(2)])
    assert cv2.absdiff(swatches_shown(path), SWATCHES).max() <= 3


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_is_shown_in_the_colours_of_sdr(tmp_path, transfer):
    path = write_hdr(tmp_path / "a.mp4", [SWATCHES.repeat(32, 0).repeat(32, 1)] * 2, transfer, as_ffmpeg=True)
    assert cv2.absdiff(swatches_shown(path), SWATCHES).max() <= 6


def test_slow_motion_that_gives_its_rate_has_real_speeds():
    imported = import_video(CASES / "slow_motion.mp4", ANNOTATIONS)
    assert speed(imported.log) == pytest.approx(2.5, abs=0.08)
    said = " ".join(imported.account.lines)
    assert "filmed at 240 frames a second" in said
    assert "Film at 60" not in said


def test_a_file_that_may_be_slow_motion_is_asked_about(clean, tmp_path):
    stamps = [*range(20), *range(21, 31)]
    path = write(tmp_path / "a.mov", [clean[n] for n in stamps], stamps=stamps, tags=APPLE)
    with pytest.raises(FuzbaiError, match=r"may be slow motion.*--fps 240.*--fps 30"):
        import_video(path, ANNOTATIONS)
    assert import_video(path, replace(ANNOTATIONS, fps=120)).log.end == pytest.approx(29 / 120)
    assert import_video(path, replace(ANNOTATIONS, fps=30)).log.end == pytest.approx(1)


@pytest.mark.parametrize(
    ("tags", "rate", "metadata_track", "filmed", "asks"),
    [
        ({}, 30, False, None, False),
        ({"COM.ANDROID.CAPTURE.FPS": "120.0"}, 30, False, 120, False),
        ({"com.android.capture.fps": "240.0"}, 239.7, False, None, False),
        ({"com.android.capture.fps": "30.0"}, 15, False, None, False),
        ({"com.android.capture.fps": "60.0"}, 30, False, None, True),
        ({"com.android.capture.fps": "6.0"}, 30, False, 6, False),
        ({"com.android.capture.fps": "nan"}, 30, False, None, False),
        ({"com.android.capture.fps": "0"}, 30, False, None, False),
        (APPLE, 30, False, None, True),
        ({"handler_name": "Core Media Video"}, 29.97, False, None, True),
        (APPLE, 30, True, None, False),
        (APPLE, 60, False, None, False),
        (APPLE | {INTENT: "1"}, 30, False, None, False),
        (APPLE | {INTENT: "0"}, 60, True, None, True),
        (APPLE | {INTENT: "0"}, 240, True, None, False),
    ],
)
def test_what_a_phones_tags_say_of_its_speed(tags, rate, metadata_track, filmed, asks):
    assert read_playback(tags, rate, metadata_track) == (rate, filmed, asks)


def test_the_tracker_needs_no_file(clean, clean_log):
    frames = [VideoFrame.of(0, picture) for picture in clean[:30]]
    scan = Scan(FrameList(frames, 5 + np.arange(30) / 30), ANNOTATIONS)
    scan.scan()
    assert np.nanmedian(np.abs(scan.track().pixel - clean_log.video.ball_pixel[:30])) < 0.5
