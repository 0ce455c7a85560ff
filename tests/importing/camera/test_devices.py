"""FFmpeg's capture devices are replaced by a fake, which logs and fails as they do and sends real JPEG packets."""

import errno
import threading
from collections import deque
from fractions import Fraction
from types import SimpleNamespace

import av
import av.logging
import cv2
import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.importing.camera import devices, sources
from fuzbai_app.importing.camera.capture import Capture
from fuzbai_app.importing.camera.sources import open_source
from fuzbai_app.runtime.foreign_clock import ForeignClock
from tests.support import until

LISTS = {
    "v4l2": [("/dev/video2", "Table cam", []), ("/dev/video0", "Lid", [])],
    "dshow": [("@pnp_0", "Lid", ["video"]), ("@mic", "Microphone", ["audio"]), ("@pnp_1", "Table cam", ["video"])],
}
MAC_LIST = (
    "AVFoundation video devices:\n[0] Lid\n[1] Table cam\n[2] Capture screen 0\nAVFoundation audio devices:\n[0] Mic\n"
)
MODES = (1920, 1080, 30), (1280, 720, 60), (640, 480, 60), (320, 240, 120)


def ffmpeg_error(code):
    kind = av.error.BlockingIOError if code == errno.EAGAIN else av.error.OSError
    return kind(code, "refused")


class FakeDriver:
    def __init__(self, monkeypatch, driver):
        self.driver, self.listed = driver, LISTS.get(driver, [])
        self.refusal, self.unplugged, self.opened, self.waiting = None, False, [], deque()
        monkeypatch.setattr(devices, "system_driver", lambda: driver)
        monkeypatch.setattr(devices, "_forbidden_devices", list)
        monkeypatch.setattr(av, "open", self.open)
        monkeypatch.setattr(av, "enumerate_input_devices", self.enumerate, raising=False)

    def enumerate(self, driver):
        found = [] if self.unplugged else self.listed
        return [SimpleNamespace(name=name, description=text, media_types=kinds) for name, text, kinds in found]

    def open(self, address, mode, format, options, timeout):
        if "list_devices" in options:
            self.fail(errno.EIO, MAC_LIST)
        if self.refusal:
            self.fail(*self.refusal)
        if "list_options" in options:
            self.fail(errno.EIO, *(f"  vcodec=mjpeg  min s={w}x{h} fps=5 max s={w}x{h} fps={r}\n" for w, h, r in MODES))
        if options.get("framerate") == "1000":
            self.fail(errno.EIO, *(f"  {w}x{h}@[1.000000 {r}.000000]fps\n" for w, h, r in MODES))
        width, height, rate = next(mode for mode in MODES if options["video_size"] == "{}x{}".format(*mode))
        if format == "v4l2" and "input_format" not in options:
            rate = 10  # uncompressed
        self.opened.append(address)
        return FakeContainer(self, width, height, rate)

    def fail(self, code, *lines):
        for line in lines:
            av.logging.log(av.logging.INFO, self.driver, line)
        raise ffmpeg_error(code)

    def send(self, *pictures):
        """Each is a time and a grey level, or None for a broken picture."""
        packets = []
        for time, level in pictures:
            jpeg = cv2.imencode(".jpg", np.full((72, 128, 3), level or 0, np.uint8))[1].tobytes()
            packets.append(packet := av.Packet(b"broken" if level is None else jpeg))
            packet.pts, packet.time_base = round(time * 1e6), Fraction(1, 10**6)
        self.waiting.extend(packets)


class FakeContainer:
    def __init__(self, driver, width, height, rate):
        self._driver, decoder = driver, av.CodecContext.create("mjpeg", "r")
        sizes = {"width": width, "height": height, "average_rate": rate, "sample_aspect_ratio": None}
        self.streams = SimpleNamespace(video=[SimpleNamespace(codec_context=decoder, **sizes)])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def close(self):
        pass

    def demux(self, stream):
        while self._driver.waiting:
            yield self._driver.waiting.popleft()
        raise ffmpeg_error(errno.ENODEV if self._driver.unplugged else errno.EAGAIN)


@pytest.mark.parametrize(
    ("driver", "address"), [("v4l2", "/dev/video2"), ("dshow", "video=@pnp_1"), ("avfoundation", "1:none")]
)
def test_cameras_are_listed_by_name_and_opened_in_their_fastest_usable_mode(monkeypatch, driver, address):
    fake = FakeDriver(monkeypatch, driver)
    assert [camera.name for camera in devices.list_cameras()] == ["Lid", "Table cam"]
    for wanted in ("1", "Table cam"):
        with open_source(wanted) as source:
            assert (str(source.mode), fake.opened[-1]) == ("1280 × 720 at 60 frames a second", address)
    with pytest.raises(FuzbaiError, match=r"no camera 2\..*0, Lid; 1, Table cam"):
        open_source("2")


@pytest.mark.parametrize(
    ("driver", "refusal", "words"),
    [
        ("v4l2", (errno.EBUSY,), "is busy"),
        ("v4l2", (errno.EACCES,), "not permitted.*group"),
        ("v4l2", (errno.ENOENT,), "is not there"),
        ("v4l2", (errno.EINVAL, "Not a video capture device.\n"), "could not be started: Not a video capture"),
        ("dshow", (errno.EIO, "Could not run graph (sometimes caused by a device already in use by other"), "is busy"),
        ("dshow", (errno.EIO, "Unable to BindToObject for Lid\n"), "not permitted.*Settings"),
        ("avfoundation", (errno.EIO, "Failed to create AV capture input device: Cannot use Lid\n"), "not permitted"),
    ],
)
def test_a_camera_that_cannot_be_opened_is_told_with_the_cause(monkeypatch, driver, refusal, words):
    FakeDriver(monkeypatch, driver).refusal = refusal
    with pytest.raises(FuzbaiError, match=words):
        open_source("0")


def test_no_camera_is_told_from_one_that_linux_hides(monkeypatch):
    FakeDriver(monkeypatch, "v4l2").unplugged = True
    with pytest.raises(FuzbaiError, match="No camera was found"):
        open_source("0")
    monkeypatch.setattr(devices, "_forbidden_devices", lambda: ["video0"])
    with pytest.raises(FuzbaiError, match="not permitted"):
        open_source("0")


def test_only_the_newest_picture_is_decoded_and_it_keeps_the_cameras_time(monkeypatch):
    fake = FakeDriver(monkeypatch, "v4l2")
    monkeypatch.setattr("fuzbai_app.runtime.foreign_clock._TOLERANCE", 100)  # the machine may be busy
    with open_source("0") as source:
        frames = source.frames(threading.Event())
        fake.send((500.0, 10))
        assert next(frames)[1] == 0
        fake.send((500.02, 50), (500.04, None), (500.06, 200))
        frame, time = next(frames)
    assert (frame.index, time) == (3, pytest.approx(0.06))
    assert frame.pixels.mean() == pytest.approx(200, abs=3)


def test_capture_resumes_after_an_unplugging_a_broken_picture_and_a_freeze(monkeypatch):
    fake = FakeDriver(monkeypatch, "v4l2")
    monkeypatch.setattr("fuzbai_app.importing.camera.capture._RETRY", 0.01)
    monkeypatch.setattr(sources, "SILENT_FOR", 1000)

    def shows(level):
        fake.send((1.0, level))
        captured = capture.take(30)
        assert captured.frame.pixels.mean() == pytest.approx(level, abs=3)
        return captured.time

    with Capture(open_source("Table cam")) as capture:
        capture.start()
        first = shows(40)
        fake.unplugged = True
        until(lambda: "cable" in capture.fault)
        fake.listed, fake.unplugged = [("/dev/video4", "Table cam", [])], False
        assert shows(90) > first and not capture.fault and fake.opened[-1] == "/dev/video4"
        fake.send((1.0, None))
        monkeypatch.setattr(sources, "SILENT_FOR", 0.05)
        until(lambda: "frozen" in capture.fault)
        shows(160)


def test_a_foreign_clock_keeps_its_own_steps_until_it_jumps():
    clock = ForeignClock()
    stamps, arrivals = (7.0, 7.02, 7.04, 0.0, 0.02, np.nan, 9.0), (1.0, 1.035, 1.041, 3.0, 3.03, 3.05, 3.07)
    assert list(map(clock.time_of, stamps, arrivals)) == pytest.approx([1.0, 1.02, 1.04, 3.0, 3.02, 3.05, 3.07])
