"""Drawn pictures, handed to the real tracker one at a time."""

import queue
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.controllers.review.corrections import check_same
from fuzbai_app.core.table.events import Call
from fuzbai_app.importing.camera.devices import Mode
from fuzbai_app.importing.camera.monitor import CameraMonitor
from fuzbai_app.importing.camera.quality import light_tip, rate_tip
from fuzbai_app.importing.camera.scout import Hints
from fuzbai_app.importing.camera.sources import LiveSource
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import VideoFrame
from fuzbai_app.network.rest.camera_routes import CameraMailbox, camera_port
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.ports import LOOPBACK, listen
from fuzbai_app.network.rest.server import Server
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from tests.importing.test_video import CORNERS, FIELD, SHOT, SIZE, draw, pixel
from tests.served import Caller
from tests.support import ROOT, until

RATE = 30
ROLL = [(0.3 + 0.012 * n, 0.15 + 0.004 * n) for n in range(40)]
TWO_GOALS = SHOT + SHOT[8:]  # the second from a serve


class DrawnCamera(LiveSource):
    name, mode = "Drawn", Mode(*SIZE, RATE)

    def __init__(self):
        self.waiting, self.count = queue.SimpleQueue(), 0

    def close(self):
        pass

    def frames(self, stop):
        while not stop.is_set():
            with suppress(queue.Empty):
                if isinstance(item := self.waiting.get(timeout=0.05), Exception):
                    raise item
                yield item


class Rig:
    """A monitor that has found the table and the ball."""

    def __init__(self):
        self.camera, self.warnings, self.mailbox = DrawnCamera(), [], CameraMailbox(FIELD, ("red", "blue"))
        hints = Hints(CORNERS, Click(*pixel(ROLL[0]), 0))
        self.monitor = CameraMonitor(self.camera, FIELD, hints, self.warnings.append, self.mailbox.post)
        self.play(ROLL)
        until(lambda: self.monitor.scout.ready or self.monitor.scout.lacking)
        assert self.monitor.scout.ready, self.monitor.scout.lacking
        self.monitor.confirmed = True

    def close(self):
        self.monitor.close()

    def show(self, picture):
        """Returns where the ball is reported."""
        camera, time = self.camera, self.camera.count / RATE
        camera.waiting.put((VideoFrame.of(camera.count, picture), time))
        camera.count += 1
        while not (self.monitor.latest and self.monitor.latest.frame.time == time):
            self.monitor.update()
        return self.monitor.latest.frame.ball_position[:2]

    def play(self, places, shift=(0, 0)):
        return np.array([self.show(draw(place, shift)) for place in places])

    def follows_the_ball(self, shift=(0, 0)):
        return (np.hypot(*(self.play(ROLL, shift) - ROLL)[-15:].T) < 0.008).mean() > 0.7


@pytest.fixture
def rig():
    with closing(Rig()) as made:
        yield made


def test_a_covered_frozen_or_knocked_camera_shows_no_stale_ball_and_is_followed_again(rig):
    assert rig.follows_the_ball()
    covered = [rig.show(np.full((SIZE[1], SIZE[0], 3), 8 + n % 2, np.uint8)) for n in range(20)]
    assert np.isnan(covered).all()
    until(lambda: rig.monitor.update() or "Uncover" in "".join(rig.monitor.status().tips))
    assert rig.follows_the_ball()
    frozen = rig.play(SHOT[:27] + [SHOT[26]] * 60)
    assert np.isnan(frozen[37:]).all() and "frozen" in rig.monitor.status().fault
    assert rig.follows_the_ball()
    assert rig.follows_the_ball(shift=(14, -9))
    assert rig.monitor.game.score == (0, 0)


def test_an_unplugged_camera_is_served_as_an_unseen_ball(rig, monkeypatch):
    monkeypatch.setattr("fuzbai_app.importing.camera.capture._RETRY", 0.01)
    with listen(LOOPBACK, 0) as listener, closing(Server({listener: camera_port(rig.mailbox)}, HostGuard())):
        client = Caller(listener.getsockname()[1])
        assert rig.follows_the_ball()
        rig.camera.waiting.put(FuzbaiError("It was unplugged."))
        until(lambda: client.get("/Camera/State")["camDataOK"] == [False, False])
        for camera in client.get("/State")["camData"]:
            assert [camera[key] for key in ("ball_x", "ball_y", "ball_size", "dataValid")] == [-1, -1, 0, False]
        status = until(lambda: rig.monitor.status().fault == "It was unplugged." and rig.monitor.status())
        assert np.isnan(status.frame.ball_position).all()
        assert rig.follows_the_ball() and not rig.monitor.status().fault


def test_each_game_is_recorded_with_its_video_names_and_corrections(rig, tmp_path):
    monitor = rig.monitor
    rig.play(ROLL[:5])
    assert not monitor.recorder.logs
    monitor.recorder.folder = tmp_path
    rig.play(TWO_GOALS)
    monitor.set_players(("Ana+Bo", "Cy"), 5)
    assert monitor.game.score == (2, 0)
    monitor.game.take_back_goal()
    monitor.next_game()
    rig.play(ROLL[:10])
    monitor.game.add_goal(Team.BLUE)
    rig.close()
    first, second = map(load_log, monitor.recorder.logs)
    assert (first.score, second.score, first.header.names) == ((1, 0), (0, 1), ("Ana+Bo", "Cy"))
    assert [event.call for event in first.events][-1] is Call.OUT
    assert [goal.scorer for goal in Annotations.from_json(first.video.marks, FIELD).goals] == [None]
    with VideoFile(file := first.video.find(first.path)) as clip:
        check_same(first.video, clip, file)
        assert not first.video.cut_off and clip.times == pytest.approx(first.frames.time, abs=1e-4)
        shown = first.video.index_at(12 / RATE)
        assert np.abs(clip.frame(shown).pixels.astype(int) - draw(SHOT[12])).mean() < 6
    assert not rig.warnings


def test_a_full_disk_stops_the_recording_and_not_the_tracking(rig, tmp_path):
    resource = pytest.importorskip("resource")
    rig.monitor.recorder.folder = tmp_path
    rig.play(ROLL)
    log = until(lambda: next(tmp_path.glob("*.h5"), None))
    until(lambda: len(load_log(log).frames) > 20)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.with_suffix(".mp4").stat().st_size, limits[1]))
    try:
        rig.play(ROLL)
        until(lambda: rig.warnings)
        assert rig.follows_the_ball() and not rig.monitor.status().recording
        rig.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (warning,) = rig.warnings
    assert "cannot write" in warning and "Tracking goes on" in warning
    with VideoFile(load_log(log).video.find(log)) as clip:
        assert len(clip) >= 15


def record_until_killed(folder):
    rig = Rig()
    rig.monitor.recorder.folder = Path(folder)
    rig.play(TWO_GOALS)
    rig.monitor.game.take_back_goal()
    rig.play(ROLL)
    rig.monitor.recorder._open._thread.submit(print, flush=True)
    sys.stdin.read()


def test_a_kill_loses_at_most_the_last_second_of_log_and_video(tmp_path):
    code = f"from tests.importing.camera.test_monitor import *; record_until_killed({str(tmp_path)!r})"
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline()
        child.kill()
    log, seconds = load_log(next(tmp_path.glob("*.h5"))), (len(TWO_GOALS) + len(ROLL)) / RATE
    assert log.end > seconds - 1 and log.score == (1, 0) and log.video.cut_off
    assert Annotations.from_json(log.video.marks, FIELD).goals
    with VideoFile(file := log.video.find(log.path)) as clip:
        check_same(log.video, clip, file)
        assert clip.times[-1] > seconds - 1


@pytest.mark.parametrize(("gain", "words"), [(1, ""), (0.25, "too dark"), (0.01, "Uncover"), (3, "too bright")])
def test_poor_light_is_named(gain, words):
    picture = (draw(None) * float(gain)).clip(0, 255).astype(np.uint8)
    tip = light_tip(VideoFrame.of(0, picture), None)
    assert words in tip and bool(tip) == bool(words)


@pytest.mark.parametrize(
    ("promised", "rates", "words"),
    [(60, (60, 58), ""), (120, (120, 60), ""), (60, (20, 20), "add light"), (60, (60, 25), "Close"), (30, None, "60")],
)
def test_a_poor_rate_is_named_with_its_cause(promised, rates, words):
    tip = rate_tip(promised, rates)
    assert words in tip and bool(tip) == bool(words)
