"""What a video player does to a decoded frame: colours, interlacing, the pixels' shape, turning and mirroring."""

import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.reading.hdr import tone_mapper
from fuzbai_app.importing.video.reading.source import Image, Size, VideoFrame

_BT709, _UNSPECIFIED, _BT601 = 1, 2, 5  # the codes in ITU-T H.273
_LUMA_WEIGHTS = {_BT709: (0.2126, 0.0722), _BT601: (0.299, 0.114), 6: (0.299, 0.114)}  # of red and blue, by code
_HD_WIDTH, _SD_HEIGHT = 1280, 576  # px


class Display:
    """Set up from a stream's first frame. With `rotate_only`, mirroring and the pixels' shape are ignored."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame, rotate_only: bool) -> None:
        # The display matrix shows the stored pixel x, y at a x + c y, b x + d y (ISO 14496-12).
        angle = np.radians(first.rotation)
        a, b, c, d = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        if not rotate_only and (matrix := first.side_data.get("DISPLAYMATRIX")):
            a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        self._transposed = abs(b) > abs(a)
        self._flip_x, self._flip_y = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        width = first.width if rotate_only else max(1, round(first.width * (stream.sample_aspect_ratio or 1)))
        self.size = (first.height, width) if self._transposed else (width, first.height)
        # Where a file names no colour matrix, players take BT.709 for HD and BT.601 for smaller pictures.
        is_hd = first.width >= _HD_WIDTH or first.height > _SD_HEIGHT
        self._matrix = Colorspace.ITU709 if is_hd and first.colorspace == _UNSPECIFIED else None
        self._unnamed_matrix = _BT709 if is_hd else _BT601
        self._tone_map = tone_mapper(stream.codec_context.color_trc, stream.codec_context.color_primaries)
        self._of_thread = threading.local()  # each has its own converter, so that none waits for another
        changed = self._transposed or self._flip_x or self._flip_y or self._tone_map or first.interlaced_frame
        self._as_stored = not changed and width == first.width

    def frame(self, index: int, frame: av.VideoFrame) -> VideoFrame:
        return VideoFrame(index, self.size, partial(self.show, frame), frame if self._as_stored else None)

    def show(self, frame: av.VideoFrame, size: Size) -> Image:
        width, height = size[::-1] if self._transposed else size
        pixels = self._halved(frame) if (2 * width, 2 * height) == (frame.width, frame.height) else None
        if pixels is None:
            pixels = self._converted(frame, width, height)
        if self._transposed:
            pixels = cv2.transpose(pixels)
        if self._flip_x:
            pixels = cv2.flip(pixels, 1)
        if self._flip_y:
            pixels = cv2.flip(pixels, 0)
        return np.ascontiguousarray(pixels, np.uint8)

    def _converted(self, frame: av.VideoFrame, width: int, height: int) -> NDArray[Any]:
        rows = frame.height if frame.interlaced_frame else height  # scaling would blend the two fields
        pixel_format = "bgr48le" if self._tone_map else "bgr24"
        method = "BICUBIC" if width > frame.width else "AREA"
        converter = vars(self._of_thread).setdefault("converter", VideoReformatter())
        converted = converter.reformat(frame, width, rows, pixel_format, self._matrix, interpolation=method)
        pixels: NDArray[Any] = converted.to_ndarray()
        if self._tone_map:
            pixels = self._tone_map(pixels)
        if frame.interlaced_frame:
            pixels = cv2.resize(_deinterlaced(pixels), (width, height), interpolation=cv2.INTER_AREA)
        return pixels

    def _halved(self, frame: av.VideoFrame) -> NDArray[Any] | None:
        """Most videos store their colours at half size. Using those planes as they are is four times as fast."""
        code = self._unnamed_matrix if frame.colorspace == _UNSPECIFIED else frame.colorspace
        is_usual = frame.format.name in ("yuv420p", "yuvj420p") and code in _LUMA_WEIGHTS
        if not is_usual or self._tone_map or frame.interlaced_frame:
            return None
        stored: Sequence[Any] = frame.planes  # PyAV's stubs don't say that a plane is a buffer
        y, u, v = (np.frombuffer(one, np.uint8).reshape(one.height, -1)[:, : one.width] for one in stored)
        full_range = frame.color_range == ColorRange.JPEG or frame.format.name == "yuvj420p"
        planes = cv2.merge([cv2.resize(y, u.shape[::-1], interpolation=cv2.INTER_AREA), u, v])
        return cv2.transform(planes, _to_bgr(*_LUMA_WEIGHTS[code], full_range))


@cache
def _to_bgr(red: float, blue: float, full_range: bool) -> Floats:
    """Returns the matrix from Y, U, V and 1, for these weights of red and blue in Y (ITU-T H.273)."""
    green = 1 - red - blue
    u, v = 2 * (1 - blue), 2 * (1 - red)
    matrix = np.array([[1, u, 0], [1, -u * blue / green, -v * red / green], [1, 0, v]])
    if not full_range:
        matrix *= 255 / np.array([219, 224, 224])
    return np.column_stack([matrix, -matrix @ (0 if full_range else 16, 128, 128)])


def _deinterlaced(pixels: Image) -> Image:
    """Shows the moment of the top field. The other field's rows are kept only as far as they fit between its rows."""
    above, below = pixels[:-2:2], pixels[2::2]
    pixels[1:-1:2] = np.clip(pixels[1:-1:2], np.minimum(above, below), np.maximum(above, below))
    return pixels
