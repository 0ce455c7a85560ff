"""Whether a file plays at the speed at which it was filmed, as far as its tags say."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from fuzbai_app.importing.video.annotations import MAX_FPS, MIN_FPS

_OTHER_SPEED = 1.5  # ratio of two rates, from which they aren't the same rate unevenly kept
_HIGH_SPEED = 90  # frames a second, from which a phone calls it slow motion
_EXPORT_RATES = 23, 31  # frames a second, between which phones save slow motion
_APPLE = "com.apple.quicktime."


class Playback(NamedTuple):
    rate: float  # frames a second at which the file plays
    filmed_rate: float | None = None  # if the file says that it was filmed at another rate
    may_be_slowed: bool = False  # if it may be slow motion, and doesn't say

    @property
    def note(self) -> str:
        if self.filmed_rate is None:
            return ""
        kind = "slow motion" if self.filmed_rate > self.rate else "a time-lapse"
        return (
            f"The video is {kind}: it says that it was filmed at {self.filmed_rate:g} frames a second, and it plays "
            f"at {self.rate:.0f}. Times and speeds are the real ones."
        )


def read_playback(tags: Mapping[str, str], rate: float, has_metadata_track: bool) -> Playback:
    """`tags` are the file's and its video stream's."""
    tags = {key.lower(): value.strip() for key, value in tags.items()}  # Matroska's are upper case
    is_export_rate = _EXPORT_RATES[0] < rate < _EXPORT_RATES[1]
    with suppress(KeyError, ValueError):
        filmed = float(tags["com.android.capture.fps"])
        if rate * _OTHER_SPEED < filmed < _HIGH_SPEED:  # a phone that is set to 60 also films at 30 in dim light
            return Playback(rate, may_be_slowed=is_export_rate)
        if MIN_FPS <= filmed <= MAX_FPS and max(filmed / rate, rate / filmed) > _OTHER_SPEED:
            return Playback(rate, filmed)
    # An iPhone's original has real times. Its export of slow motion has slowed times, and no tag gives the true rate.
    if (full_rate := tags.get(_APPLE + "full-frame-rate-playback-intent")) in ("0", "1"):
        return Playback(rate, may_be_slowed=full_rate == "0" and rate < _HIGH_SPEED)
    by_apple = any(key.startswith(_APPLE) for key in tags) or "Core Media" in tags.get("handler_name", "")
    from_camera = has_metadata_track or any(key.startswith(_APPLE + "camera.") for key in tags)
    return Playback(rate, may_be_slowed=by_apple and is_export_rate and not from_camera)
