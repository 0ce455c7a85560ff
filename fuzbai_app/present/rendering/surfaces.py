"""The textures of the table and the room. Their sides are powers of two, which software samples fastest."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPen, QRadialGradient

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.present.drawing.textures import paint_markings

_STRIPES = 12
_PLANKS = 8


def _blank(width: int, height: int, colour: str) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    return image


def _finished(image: QImage) -> QImage:
    return image.convertToFormat(QImage.Format.Format_RGBA8888)


def _image(colours: Floats) -> QImage:
    pixels = np.full((*colours.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = colours.clip(0, 255)
    return QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


def _noise(size: int, along: float, across: float, seed: int) -> Floats:
    """Noise that tiles, with a deviation of 1 and up to about so many waves each way."""
    white = np.fft.rfft2(np.random.default_rng(seed).standard_normal((size, size), np.float32))
    waves = np.hypot(np.fft.fftfreq(size)[:, None] * size / across, np.fft.rfftfreq(size) * size / along)
    noise = np.fft.irfft2(white / (1 + waves**2).astype(np.float32))
    return np.asarray(noise / noise.std())


def _glow(painter: QPainter, x: float, y: float, radius: float, colour: tuple[int, int, int], opacity: int) -> None:
    gradient = QRadialGradient(QPointF(x, y), radius)
    for share in np.linspace(0, 1, 9).tolist():
        eased = share * share * (3 - 2 * share)
        gradient.setColorAt(share, QColor(*colour, round(opacity * (1 - eased))))
    painter.fillRect(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), gradient)


def _field(table: Table) -> QImage:
    length, width = table.length * 1000, table.width * 1000
    image = QImage(2048, 1024, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        speckle = np.random.default_rng(1).normal(1, 0.02, (256, 256, 1))
        painter.fillRect(image.rect(), QBrush(_image(speckle * (30, 130, 66))))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(image.width() / length, image.height() / width)
        for stripe in range(0, _STRIPES, 2):
            painter.fillRect(QRectF(stripe * length / _STRIPES, 0, length / _STRIPES, width), QColor(150, 255, 130, 20))
        paint_markings(painter, table, QPen(QColor(205, 226, 208), 4))
    return _finished(image)


@cache
def _grain(size: int = 512) -> Floats:
    """Growth rings cut lengthwise, and pores."""
    rings = np.sin(np.arange(size)[:, None] * 2 * np.pi * 14 / size + 3.2 * _noise(size, 1.0, 2.0, 3))
    return np.asarray(0.3 * rings + 0.2 * rings**2 + 0.5 * _noise(size, 4, 70, 4))


def _wood() -> QImage:
    return _image((1 + _grain()[..., None] * (0.11, 0.135, 0.16)) * (112, 72, 44))


def _planks() -> QImage:
    random, size = np.random.default_rng(5), len(_grain())
    shade = 1 + 0.06 * _grain()
    for rows in np.split(np.arange(size), _PLANKS):
        plank = shade[rows] * np.repeat(random.uniform(0.86, 1.12, 2), size // 2)
        plank[0] *= 0.6
        plank[:, :: size // 2] *= 0.7
        shade[rows] = np.roll(plank, random.integers(size), axis=1)
    return _image(shade[..., None] * (72, 61, 58))


def _board() -> QImage:
    """Half of a long wall's inner face."""
    image = _blank(1024, 256, "#272c34")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 186, 1024, 70), QColor("#1c2026"))
        painter.fillRect(QRectF(0, 183, 1024, 4), QColor("#5d6876"))
        font = QFont(painter.font())
        font.setPixelSize(70)
        font.setBold(True)
        font.setItalic(True)
        painter.setFont(font)
        painter.setPen(QColor("#8f9bab"))
        painter.drawText(QRectF(0, 14, 1024, 84), Qt.AlignmentFlag.AlignCenter, "FuzbAI")
    return _finished(image)


def _wall() -> QImage:
    """One bay, from the ceiling to the floor: panelling, a lamp and a picture."""
    image, warm = _blank(256, 512, "#182630"), (255, 196, 120)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 392, 256, 120), QColor("#1c1612"))
        for x in range(0, 256, 8):
            painter.fillRect(QRectF(x + 1, 396, 6, 104), QColor("#3d2c20"))
        painter.fillRect(QRectF(0, 390, 256, 4), QColor("#5a412c"))
        painter.fillRect(QRectF(150, 268, 84, 74), QColor("#0e1216"))
        painter.fillRect(QRectF(154, 272, 76, 66), QColor("#6a6a64"))
        painter.fillRect(QRectF(160, 278, 32, 54), QColor("#6e2e30"))
        painter.fillRect(QRectF(192, 278, 32, 54), QColor("#274a78"))
        painter.setPen(QPen(QColor("#8a8a84"), 2))
        painter.drawEllipse(QPointF(192, 305), 13, 14)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for x in (64, 64 + 256):
            _glow(painter, x, 320, 150, warm, 70)
        _glow(painter, 64, 310, 36, warm, 130)
        _glow(painter, 64, 310, 12, (255, 250, 235), 255)
    return _finished(image)


@lru_cache(2)
def of_table(table: Table) -> dict[str, QImage]:
    """`plain` is for what has no texture, so that one shader draws all that stands still."""
    shared = {"plain": _finished(_blank(2, 2, "#ffffff")), "wood": _wood(), "board": _board()}
    return shared | {"field": _field(table), "planks": _planks(), "wall": _wall()}
