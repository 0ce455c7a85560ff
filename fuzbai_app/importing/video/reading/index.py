"""Which frames a video file holds, found from its packets without decoding them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from fuzbai_app.runtime.errors import FuzbaiError

Stamps = NDArray[np.int64]  # timestamps, in the unit of the stream's time base
MAX_MINUTES = 60
MAX_FRAMES = 216_000
_GAP = 1.5  # usual steps between two frames, above which a frame may be missing
_RARE_GAPS = 0.05  # share of the steps. A stream with more gaps has a variable frame rate
_BLOCK_HEADERS = 100  # bytes that Matroska may put between two packets
_PLACEHOLDER = 19  # bytes. Xvid follows packed B-frames with empty packets, and flags some of those as keyframes
_END_SLACK = 0.2  # s by which a whole file may end before the duration that it states


@dataclass
class FrameIndex:
    stamps: Stamps  # of each frame, in the order in which they are shown
    keys: Stamps  # of each keyframe
    seek_to: Stamps  # for each keyframe. A transport stream is searched by decoding time
    cut_short: bool
    has_holes: bool  # data was lost, so a gap in time stands for frames and not for a change of rate

    def start_at(self, stamp: int) -> None:
        self.stamps = self.stamps[self.stamps >= stamp]

    def delay(self, frames: int) -> None:
        """AVI stamps only its packets. With B-frames, a frame is shown when a later packet pushes it out."""
        step = int(np.median(np.diff(self.stamps)))
        self.stamps = np.r_[self.stamps, self.stamps[-1] + step * np.arange(1, frames + 1)][frames:]

    def join_fields(self, frame_step: float) -> None:
        """A camcorder may store the two fields of an interlaced frame as two packets, each with a stamp."""
        kept = [self.stamps[0]]
        for stamp in self.stamps[1:]:
            if stamp - kept[-1] > 0.75 * frame_step:
                kept.append(stamp)
        self.stamps = np.array(kept)

    def restore_lost_frames(self) -> None:
        """Give the frames that damage removed their numbers, so that the others keep theirs."""
        steps = np.diff(self.stamps)
        usual = steps[steps < _GAP * np.median(steps)].mean()
        counts = np.where(steps < _GAP * usual, 1, np.rint(steps / usual))
        numbers = np.r_[0, np.cumsum(counts)]
        if numbers[-1] < MAX_FRAMES:
            self.stamps = np.interp(np.arange(numbers[-1] + 1), numbers, self.stamps).round().astype(np.int64)


def stamp_of(packet: "av.Packet[Any]", container: InputContainer) -> int | None:
    """AVI stores no presentation times, and those that FFmpeg guesses are out of order if it has B-frames."""
    return packet.dts if container.format.name == "avi" or packet.pts is None else packet.pts


def read_index(container: InputContainer, stream: av.VideoStream, name: str) -> FrameIndex:
    stamps, keys, packets, end = [], {}, 0, 0.0
    is_ts = container.format.name == "mpegts"
    read_to, skipped_bytes, corrupt = None, False, False
    with suppress(av.FFmpegError):  # what came before the damage is still good
        for packet in container.demux():
            if (stamp := stamp_of(packet, container)) is None:
                continue
            end = max(end, float((stamp + (packet.duration or 0)) * packet.time_base))
            if (position := packet.pos) is not None:
                skipped_bytes |= read_to is not None and position - read_to > _BLOCK_HEADERS
                read_to = max(position, read_to or 0) + packet.size  # laced packets share one position
            if packet.stream_index != stream.index:
                continue
            packets += 1
            corrupt |= packet.is_corrupt
            if packet.is_keyframe and packet.size > _PLACEHOLDER:
                keys[stamp] = packet.dts if is_ts and packet.dts is not None else stamp
            if not packet.is_discard:  # an edit list hides the others
                stamps.append(stamp)
            if max(packets, stream.frames) > MAX_FRAMES:
                raise FuzbaiError(f"{name} has over {MAX_FRAMES:,} frames, the limit. Cut it into games.")
    shown, tick = np.unique(stamps), float(stream.time_base or 0)
    if not keys or (shown >= min(keys)).sum() < 2:
        raise FuzbaiError(f"{name} has fewer than two frames that can be read.")
    if (shown[-1] - shown[0]) * tick > 60 * MAX_MINUTES:
        raise FuzbaiError(f"{name} lasts over {MAX_MINUTES} minutes, the limit. Cut it into games.")
    if "mov" in container.format.name:  # in one that starts between keyframes, FFmpeg's search misses the first
        keys[min(keys)] = min(shown[0], *keys) - round(1 / tick)
    has_holes = skipped_bytes and "matroska" in container.format.name
    if is_ts:
        if np.diff(stamps).min() * tick < -1:
            raise FuzbaiError(f"{name} is several recordings joined, and its clock starts again. Import each alone.")
        steps = np.diff(shown)
        has_holes = corrupt or (steps > _GAP * np.median(steps)).mean() < _RARE_GAPS
    stated = (container.duration or 0) / av.time_base
    if stream.frames:
        cut_short = packets < stream.frames and (shown[-1] - shown[0]) * tick + _END_SLACK < stated
    else:
        cut_short = not is_ts and end + _END_SLACK < stated
    key_stamps, seek_to = np.array(sorted(keys.items())).T
    return FrameIndex(shown, key_stamps, seek_to, cut_short, has_holes)
