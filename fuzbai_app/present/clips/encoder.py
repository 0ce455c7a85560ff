"""Writes an MP4 that phones and messengers play: H.264 in yuv420p and BT.709, AAC, and the index first."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from PySide6.QtGui import QImage

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present import sounds
from fuzbai_app.present.sounds import Sound
from fuzbai_app.runtime.files import replacing

_INDEX_FIRST = {"movflags": "faststart"}  # so that it plays while it loads
_BT709, _LIMITED_RANGE = 1, 1  # FFmpeg's codes
# At this rate, the longest clip of a goal stays under 10 MB.
_H264 = {"preset": "veryfast", "crf": "20", "maxrate": "5M", "bufsize": "4M"}
_AUDIO_BITS = 128_000  # a second

# RGBX, and the sounds that begin from then on, in seconds from this picture
Picture = tuple[QImage, Iterable[Sound]]


def write_mp4(pictures: Iterable[Picture], path: Path, size: tuple[int, int], rate: int) -> None:
    """A picture that is the same object as the last is not converted again."""
    samples_each = sounds.RATE // rate
    # FFmpeg would take a relative path's text before a colon for a protocol.
    with replacing(path) as scratch, av.open(str(scratch.absolute()), "w", format="mp4", options=_INDEX_FIRST) as file:
        video = file.add_stream("h264", rate, options=_H264)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        codec = video.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        audio = file.add_stream("aac", sounds.RATE, layout="stereo", bit_rate=_AUDIO_BITS)
        converter, converted, sounding = VideoReformatter(), None, np.zeros(0)
        for number, (image, heard) in enumerate(pictures):
            if image is not converted:
                frame, converted = _video_frame(image, converter), image
            frame.pts = number
            file.mux(video.encode(frame))
            waves = ((sound.time, sounds.wave(sound.name) * sounds.VOLUME * sound.loudness) for sound in heard)
            sounding = sounds.mixed([(0.0, sounding), (0.0, np.zeros(samples_each)), *waves])
            file.mux(audio.encode(_audio_frame(sounding[:samples_each], number * samples_each)))
            sounding = sounding[samples_each:]
        file.mux(video.encode())
        file.mux(audio.encode())


def _video_frame(image: QImage, converter: VideoReformatter) -> av.VideoFrame:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    frame = av.VideoFrame.from_ndarray(pixels, "rgba")
    return converter.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=_LIMITED_RANGE)


def _audio_frame(samples: Floats, first: int) -> av.AudioFrame:
    channels = np.tile(np.tanh(1.3 * samples), (2, 1)).astype(np.float32)  # limited softly where sounds pile up
    frame = av.AudioFrame.from_ndarray(channels, "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = sounds.RATE, Fraction(1, sounds.RATE), first
    return frame
