"""The recorder on its own."""

import numpy as np
import pytest

from fuzbai_app.importing.camera.capture import Captured
from fuzbai_app.importing.camera.recording import GameRecorder
from fuzbai_app.importing.camera.tracked import TrackedFrame
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import VideoFrame
from fuzbai_app.recording.reader import load_log
from tests.importing.test_video import CORNERS, FIELD, SIZE, draw


@pytest.mark.parametrize(("rate", "missed", "pictures"), [(60, None, 20), (60, 5, 12), (30, 5, 19)])
def test_the_video_gives_way_to_a_tracker_that_misses_frames_but_keeps_30_a_second(tmp_path, rate, missed, pictures):
    indices, camera = np.setdiff1d(range(20), [missed or -1]).tolist(), Camera.from_corners(CORNERS, FIELD, SIZE)
    with GameRecorder(rate, pytest.fail) as recorder:
        recorder.folder = tmp_path
        for index in indices:
            recorder.add(TrackedFrame.blank(Captured(VideoFrame.of(index, draw(None)), index / rate, 0.0)), camera)
    log = load_log(recorder.logs[0])
    assert (len(log.frames), len(log.video.time)) == (len(indices), pictures)
