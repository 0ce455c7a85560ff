"""A hand and its arm over the table, painted onto a rendered picture."""

import cv2
import numpy as np

_SKIN, _SLEEVE = (214, 160, 128), (58, 64, 84)
_ARM = 0.55  # m from the fingertips to where the arm leaves the picture
# Each part runs between two points, in m from the fingertips: toward the shoulder, sideways and up. Then its radius.
_PARTS = (
    ((0.27, 0.0, 0.13), (_ARM, 0.03, 0.25), 0.042, _SLEEVE),
    ((0.13, 0.0, 0.07), (0.27, 0.0, 0.13), 0.030, _SKIN),
    ((0.075, 0.0, 0.055), (0.11, 0.0, 0.065), 0.039, _SKIN),
    ((0.09, -0.035, 0.05), (0.01, -0.022, 0.01), 0.010, _SKIN),
    *(((0.06, side, 0.055), (0.004, side + 0.012, 0.02), 0.009, _SKIN) for side in (-0.008, 0.011, 0.03)),
)
_SHADOW, _SHADOW_SHIFT = 0.7, (0.03, 0.02, 0.0)  # the share of the light that is left, and where it falls in m


def paint_hand(picture, phone, tips, side):
    """`tips` is where the fingers hold a ball. `side` is -1 for an arm that comes over the wall at y = 0, else 1."""
    axes = np.array([(0, side, 0), (1, 0, 0), (0, 0, 1)])
    shade, painted, cover = np.zeros(picture.shape[:2], np.uint8), picture.copy(), np.zeros(picture.shape[:2], np.uint8)
    for start, end, radius, colour in _PARTS:
        ends = tips + np.array([start, end]) @ axes
        _capsule(shade, phone, ends * (1, 1, 0) + _SHADOW_SHIFT, radius, 255)
        _capsule(cover, phone, ends, radius, 255)
        for share, light in ((1.0, 0.7), (0.75, 0.88), (0.4, 1.0)):
            _capsule(painted, phone, ends, share * radius, [light * level for level in colour])
    light = 1 - (1 - _SHADOW) * cv2.blur(shade, (15, 15)).astype(np.float32) / 255
    shaded = cv2.multiply(picture, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    return cv2.copyTo(cv2.blur(painted, (3, 3)), cover, shaded)


def _capsule(picture, phone, ends, radius, colour):
    start, end, beside = phone.pixels(np.vstack([ends, ends[0] + (radius, 0, 0)]))
    width = max(1, round(2 * np.linalg.norm(beside - start)))
    cv2.line(picture, start.round().astype(int).tolist(), end.round().astype(int).tolist(), colour, width)
