"""This computer's cameras, through FFmpeg's capture devices: v4l2, dshow and avfoundation.

FFmpeg tells a camera's modes, and some causes of failure, only in its log. So that is read while a camera is opened.
"""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import av
import av.logging
from av.container import Flags, InputContainer

from fuzbai_app.runtime.errors import FuzbaiError

_OPEN_WITHIN = 10.0  # s
_FAST_ENOUGH = 120  # frames a second. More are not tracked, so a larger picture is worth more
_BEST_WIDTH, _LEAST_WIDTH, _MOST_WIDTH = 1280, 640, 1920  # px
# A V4L2 driver lists no rates through FFmpeg, but gives the mode that is nearest to the one asked for.
_V4L2_WISHES = [
    {"video_size": size, "framerate": str(_FAST_ENOUGH), **coding}
    for coding in ({"input_format": "mjpeg"}, {})
    for size in ("1280x720", "640x480")
]
_LISTED_MODES = {
    "dshow": re.compile(r"max s=(\d+)x(\d+) fps=([\d.]+)"),
    "avfoundation": re.compile(r"(\d+)x(\d+)@\[[\d.]+ ([\d.]+)\]fps"),
}
# avfoundation lists its modes when it is asked for one that it lacks.
_ASKING_FOR_MODES = {"dshow": {"list_options": "true"}, "avfoundation": {"framerate": "1000"}}
_HOW_TO_PERMIT = {
    "v4l2": 'Add your account to the group "video", and log in again.',
    "dshow": "Allow desktop apps to use it in Settings, under Privacy & security, Camera.",
    "avfoundation": "Allow it for FuzbAI or your terminal in System Settings, under Privacy & Security, Camera.",
}

Options = dict[str, str]


class Device(NamedTuple):
    name: str
    address: str  # as FFmpeg takes it
    driver: str


class Mode(NamedTuple):
    width: int
    height: int
    rate: float  # frames a second; 0 if the camera doesn't say

    def __str__(self) -> str:
        return f"{self.width} × {self.height}" + (f" at {self.rate:.0f} frames a second" if self.rate else "")

    @property
    def merit(self) -> tuple[bool, int, int]:
        """The fastest mode wins, among those in which the ball is large enough and a frame is quick to decode."""
        usable = _LEAST_WIDTH <= self.width <= _MOST_WIDTH
        return usable, min(round(self.rate), _FAST_ENOUGH), -abs(self.width - _BEST_WIDTH)


class _ModeRefused(FuzbaiError):
    """The camera may still work in another mode."""


def system_driver() -> str:
    return {"win32": "dshow", "darwin": "avfoundation"}.get(sys.platform, "v4l2")


def list_cameras() -> list[Device]:
    """A camera's number is its place in this list."""
    driver = system_driver()
    if driver == "avfoundation":  # PyAV 15, the last for macOS 13, has no call for this
        cameras = _log_of_asking("", driver, {"list_devices": "true"}).partition("audio devices")[0]
        listed = re.findall(r"^\[(\d+)\] (.+)$", cameras, re.MULTILINE)
        return [Device(name, f"{n}:none", driver) for n, name in listed if not name.startswith("Capture screen")]
    try:
        found = av.enumerate_input_devices(driver)
    except av.FFmpegError:  # as dshow answers where there are none
        return []
    if driver == "dshow":
        return [Device(each.description, f"video={each.name}", driver) for each in found if "video" in each.media_types]
    return sorted((Device(each.description, each.name, driver) for each in found), key=lambda device: device.address)


def choose_camera(wanted: str, address: str = "") -> Device:
    """Takes a number or a name. Of several cameras with that name, the one at `address` comes first."""
    cameras = list_cameras()
    if wanted.isdecimal() and int(wanted) < len(cameras):
        return cameras[int(wanted)]
    if named := [camera for camera in cameras if camera.name == wanted]:
        return max(named, key=lambda camera: camera.address == address)
    if not cameras:
        raise FuzbaiError(why_no_camera())
    listing = "; ".join(f"{number}, {camera.name}" for number, camera in enumerate(cameras))
    raise FuzbaiError(f"There is no camera {wanted[:80]}. Check its cable. The cameras are: {listing}.")


def why_no_camera() -> str:
    """Linux leaves a camera out of the list if this account may not open it."""
    if system_driver() == "v4l2" and _forbidden_devices():
        return f"You are not permitted to use the camera. {_HOW_TO_PERMIT['v4l2']}"
    return "No camera was found. Plug one in, and check its cable."


def _forbidden_devices() -> list[Path]:
    return [path for path in Path("/dev").glob("video*") if not os.access(path, os.R_OK | os.W_OK)]


def fastest_options(device: Device) -> Options:
    """Returns what asks this camera for its fastest mode, or nothing if it tells of none."""
    offers: list[tuple[Mode, Options]] = []
    if device.driver == "v4l2":
        for wish in _V4L2_WISHES:
            with suppress(_ModeRefused), open_camera(device, wish) as container:
                offers.append((mode_of(container), wish))
    else:
        log = _log_of_asking(device.address, device.driver, _ASKING_FOR_MODES[device.driver])
        for width, height, rate in _LISTED_MODES[device.driver].findall(log):
            wish = {"video_size": f"{width}x{height}", "framerate": rate}
            offers.append((Mode(int(width), int(height), float(rate)), wish))
    return max(offers, key=lambda offer: offer[0].merit)[1] if offers else {}


def mode_of(container: InputContainer) -> Mode:
    stream = container.streams.video[0]
    return Mode(stream.width, stream.height, float(stream.average_rate or 0))


def open_camera(device: Device, options: Options) -> InputContainer:
    """Reading it raises BlockingIOError until there is a new frame, so a camera that freezes holds nothing up."""
    with _ffmpeg_log() as log:
        try:
            return _open(device.address, device.driver, options | {"fflags": f"+{Flags.non_block.value}"})
        except av.FFmpegError as error:
            raise _explained(device, error, "".join(line for _, _, line in log)) from None


def _open(address: str, driver: str, options: Options) -> InputContainer:
    return av.open(address, "r", format=driver, options=options, timeout=(_OPEN_WITHIN, None))


def _explained(device: Device, error: av.FFmpegError, log: str) -> FuzbaiError:
    camera = f"The camera {device.name}"
    if error.errno == errno.EBUSY or "already in use" in log:
        return FuzbaiError(f"{camera} is busy. Close the other program that is using it.")
    if error.errno in (errno.EACCES, errno.EPERM) or re.search("BindToObject|create AV capture input", log):
        return FuzbaiError(f"You are not permitted to use the camera {device.name}. {_HOW_TO_PERMIT[device.driver]}")
    if error.errno in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or re.search("device with name|device index", log):
        return FuzbaiError(f"{camera} is not there. Check its cable.")
    if isinstance(error, av.ExitError):
        return FuzbaiError(f"{camera} sent no picture within {_OPEN_WITHIN:.0f} s. Unplug it, and plug it in again.")
    return _ModeRefused(f"{camera} could not be started: {(log.strip().splitlines() or [str(error.strerror)])[-1]}")


def _log_of_asking(address: str, driver: str, options: Options) -> str:
    """FFmpeg answers these questions in its log, and then fails on purpose."""
    with _ffmpeg_log() as log, suppress(av.FFmpegError):
        _open(address, driver, options).close()
    return "".join(line for _, _, line in log)


@contextmanager
def _ffmpeg_log() -> Iterator[list[tuple[int, str, str]]]:
    level, skips = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_skip_repeated(False)
    av.logging.set_level(av.logging.INFO)
    try:
        with av.logging.Capture(local=False) as log:  # or what other threads log meanwhile would be printed
            yield log
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skips)
