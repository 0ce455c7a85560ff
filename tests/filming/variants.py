"""One drawn clip, stored in the many ways in which cameras and editors store video."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Annotations, Click

CASES = Path(__file__).parents[1] / "fixtures" / "videos"
ANNOTATIONS = Annotations(((30, 25), (450, 25), (450, 263), (30, 263)), (Click(82, 95, 0),), Table.bare(1.2, 0.68))
BT709, BT601, BT2020, PQ, HLG = 1, 6, 9, 16, 18  # the codes in ITU-T H.273
_RED_AND_BLUE = {BT601: (0.299, 0.114), BT709: (0.2126, 0.0722), BT2020: (0.2627, 0.0593)}
_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])


def pictures_of(path):
    with av.open(str(path)) as file:
        return [frame.to_ndarray(format="bgr24") for frame in file.decode(video=0)]


def write(path, pictures, codec="libx264", options=(), stamps=None, tags=(), **settings):
    """`pictures` are BGR arrays or frames, `stamps` are in 30ths of a second, and `settings` are the encoder's."""
    frames = [av.VideoFrame.from_ndarray(p.copy(), "bgr24") if isinstance(p, np.ndarray) else p for p in pictures]
    usual = {"preset": "superfast", "crf": "14", "g": "15"} if codec == "libx264" else {"g": "15", "b": "2M"}
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as file:
        file.metadata.update(tags)
        stream = file.add_stream(codec, 30, usual | dict(options), width=frames[0].width, height=frames[0].height)
        for name, value in settings.items():
            setattr(stream.codec_context, name, value)
        for frame, stamp in zip(frames, stamps or range(len(frames)), strict=True):
            frame.pts, frame.time_base = stamp, Fraction(1, 30)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def yuv_frame(rgb, matrix, full_range=False, ten_bit=False):
    """From red, green and blue between 0 and 1, by the standards' formulas and not by FFmpeg's."""
    red, blue = _RED_AND_BLUE[matrix]
    luma = rgb @ [red, 1 - red - blue, blue]
    chroma = (rgb[..., 2] - luma) / (2 - 2 * blue), (rgb[..., 0] - luma) / (2 - 2 * red)
    black, span, reach = (0, 255, 255) if full_range else (16, 219, 224)
    halved = (cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for plane in chroma)
    planes = black + span * luma, *(128 + reach * plane for plane in halved)
    frame = av.VideoFrame(*luma.shape[::-1], "yuv420p10le" if ten_bit else "yuv420p")
    for stored, plane in zip(frame.planes, planes, strict=True):
        rows = np.frombuffer(stored, np.uint16 if ten_bit else np.uint8).reshape(stored.height, -1)
        rows[:, : stored.width] = np.rint(4 * plane) if ten_bit else np.rint(plane).clip(0, 255)
    return frame


def write_hdr(path, pictures, transfer, as_ffmpeg=False):
    """With white at 203 cd/m², as ITU-R BT.2408 puts SDR into HDR. FFmpeg applies HLG's gamma to each colour."""

    def coded(picture):
        nits = 203 * (picture[..., ::-1] / 255) ** 2.4 @ _TO_BT2020.T + 1e-9
        if transfer == PQ:
            power = (nits / 10_000) ** (2610 / 16384)
            return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
        level = nits if as_ffmpeg else (nits @ [0.2627, 0.678, 0.0593])[..., None]
        scene = nits / 1000 * (level / 1000) ** (-0.2 / 1.2)
        upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)

    frames = [yuv_frame(coded(picture), BT2020, ten_bit=True) for picture in pictures]
    return write(path, frames, pix_fmt="yuv420p10le", colorspace=BT2020, color_primaries=BT2020, color_trc=transfer)
