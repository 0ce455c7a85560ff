"""A camera's frames as a video file that survives a kill."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from fuzbai_app.importing.video.reading.source import Size, VideoFrame
from fuzbai_app.runtime.closing import Closable

_TIME_BASE = Fraction(1, 90_000)  # s
_KEYFRAME_EVERY = 0.5  # s. Each begins a fragment, and a kill loses only the fragment that is being made
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}
_QUICK = {"preset": "ultrafast", "tune": "zerolatency", "crf": "25", "threads": "1"}
_BT601 = 6  # the code in ITU-T H.273 of the matrix that PyAV converts with


class VideoWriter(Closable):
    """Writes H.264 in fragmented MP4, each frame at its own time. Disk trouble is an OSError."""

    def __init__(self, path: Path, size: Size, rate: float) -> None:
        self.path = path
        self._file = path.open("xb")
        self._container = av.open(self._file, "w", "mp4", _FRAGMENTED)
        self._stream = stream = self._container.add_stream("libx264", max(1, round(rate)), _QUICK)
        stream.width, stream.height = size
        stream.pix_fmt = "yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p"
        stream.codec_context.time_base, stream.codec_context.colorspace = _TIME_BASE, _BT601
        self._converter, self._last_keyframe = VideoReformatter(), 0.0

    def write(self, picture: VideoFrame, time: float) -> None:
        frame, context = picture.stored, self._stream.codec_context
        if frame is None or frame.format.name != self._stream.pix_fmt:
            frame = av.VideoFrame.from_numpy_buffer(picture.pixels, "bgr24")
            frame = self._converter.reformat(frame, format=self._stream.pix_fmt)
        elif not context.is_open:  # converting there and back would cost more than the encoding
            context.colorspace, context.color_range = frame.colorspace, frame.color_range
        frame.pict_type = av.video.frame.PictureType.NONE
        frame.pts, frame.time_base = round(time / _TIME_BASE), _TIME_BASE
        if time - self._last_keyframe >= _KEYFRAME_EVERY:
            frame.pict_type, self._last_keyframe = av.video.frame.PictureType.I, time
        self._container.mux(self._stream.encode(frame))
        self._file.flush()

    def close(self) -> None:
        with self._file, self._container:
            self._container.mux(self._stream.encode())

    def abandon(self) -> None:
        """Leaves the file as it is, after a failure."""
        with suppress(OSError, av.FFmpegError), self._file:
            self._container.close()
