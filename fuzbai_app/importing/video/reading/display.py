"""What a video player does to a decoded frame: colours, interlacing, the pixels' shape, turning and mirroring."""

import threading
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from fuzbai_app.importing.video.reading.hdr import tone_mapper
from fuzbai_app.importing.video.reading.source import Image, Size

_UNSPECIFIED = 2  # the code in ITU-T H.273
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
        self._tone_map = tone_mapper(stream.codec_context.color_trc, stream.codec_context.color_primaries)
        self._converter, self._converting = VideoReformatter(), threading.Lock()

    def show(self, frame: av.VideoFrame, size: Size) -> Image:
        width, height = size[::-1] if self._transposed else size
        rows = frame.height if frame.interlaced_frame else height  # scaling would blend the two fields
        pixel_format = "bgr48le" if self._tone_map else "bgr24"
        method = "BICUBIC" if width > frame.width else "AREA"
        with self._converting:  # the rods are read on another thread
            converted = self._converter.reformat(frame, width, rows, pixel_format, self._matrix, interpolation=method)
        pixels: NDArray[Any] = converted.to_ndarray()
        if self._tone_map:
            pixels = self._tone_map(pixels)
        if frame.interlaced_frame:
            pixels = cv2.resize(_deinterlaced(pixels), (width, height), interpolation=cv2.INTER_AREA)
        if self._transposed:
            pixels = cv2.transpose(pixels)
        if self._flip_x:
            pixels = cv2.flip(pixels, 1)
        if self._flip_y:
            pixels = cv2.flip(pixels, 0)
        return np.ascontiguousarray(pixels, np.uint8)


def _deinterlaced(pixels: Image) -> Image:
    """Shows the moment of the top field. The other field's rows are kept only as far as they fit between its rows."""
    above, below = pixels[:-2:2], pixels[2::2]
    pixels[1:-1:2] = np.clip(pixels[1:-1:2], np.minimum(above, below), np.maximum(above, below))
    return pixels
