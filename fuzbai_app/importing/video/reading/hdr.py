"""HDR and wide-gamut pictures as an ordinary screen shows them.

The curves are those of ITU-R BT.2100, the reference white is BT.2408's, and the change of primaries is BT.2087's.
FFmpeg's own conversion needs the zscale filter, which PyAV's builds lack.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.reading.source import Image

_PQ, _HLG, _BT2020 = 16, 18, 9  # the codes in ITU-T H.273
_WHITE, _HLG_PEAK = 203.0, 1000.0  # cd/m²
_HLG_GAMMA, _SCREEN_GAMMA = 1.2, 2.4
_KNEE = 0.8  # share of white, above which highlights are compressed
_BRIGHTEST = 4.0  # times white, above which they are clipped
_LEVELS = 2**16
# For blue, green and red, in that order.
_TO_BT709 = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


def tone_mapper(transfer: int, primaries: int) -> Callable[[NDArray[Any]], Image] | None:
    """Returns a function from 16-bit BGR to 8-bit BT.709, or None for a picture that needs no mapping."""
    is_hdr = transfer in (_PQ, _HLG)
    if not is_hdr and primaries != _BT2020:
        return None
    signal = np.linspace(0, 1, _LEVELS)
    to_light = _light(signal, transfer).astype(np.float32)
    gamut = (_TO_BT709 if primaries == _BT2020 else np.eye(3)) * (_LEVELS - 1) / _BRIGHTEST
    light = signal * _BRIGHTEST
    if is_hdr:
        light = np.where(light < _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)))
    to_screen = np.rint(255 * np.minimum(light, 1) ** (1 / _SCREEN_GAMMA)).astype(np.uint8)

    def tone_map(pixels: NDArray[Any]) -> Image:
        return np.asarray(to_screen.take(cv2.transform(to_light.take(pixels), gamut).astype(np.int32), mode="clip"))

    return tone_map


def _light(signal: Floats, transfer: int) -> Floats:
    """Returns linear light as a share of white."""
    if transfer == _HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        # The standard raises the luminance to this gamma. Raising each colour undoes FFmpeg's conversion to HLG too,
        # which would otherwise come out pale, and shows other clips a little more saturated.
        return np.asarray(scene**_HLG_GAMMA * _HLG_PEAK / _WHITE)
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        return np.asarray(nits / _WHITE)
    return np.asarray(signal**_SCREEN_GAMMA)
