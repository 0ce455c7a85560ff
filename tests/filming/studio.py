"""The window's own renderer, off screen, in other colours and with nothing drawn that a camera wouldn't see."""

from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from fuzbai_app.present.drawing import colours, textures
from fuzbai_app.present.scene import Scene


@dataclass(frozen=True)
class Colours:
    """None keeps the window's."""

    floor: str | None = None
    lines: str = "#e2f0e4"
    ball: str = "#ffffff"
    teams: tuple[str, str] | None = None  # each figure in one colour, from head to foot


OURS = Colours()
CLUB = Colours("#2c5d9b", "#f2f2f2", "#ff9a2e", ("#f0d23c", "#1d1d20"))
PINK = Colours("#3d5245", "#e0e0e0", "#f0907e", ("#f56a1c", "#1c46b4"))  # the ball is much like one team
GREY = Colours("#8a8d90", "#f08a30", "#f08a30", ("#a4a7aa", "#6e7174"))  # figures much like the floor


def _floor(table, paint):
    image = textures.field_image(table, 1024)
    if paint.floor is None:
        return image
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    line = np.clip((pixels[..., :1] - 62.0) / 150, 0, 1)
    ground = np.multiply(colours.rgb(paint.floor), np.minimum(pixels[..., 1:2] / 138, 1.05))
    pixels[..., :3] = np.clip(255 * (ground * (1 - line) + line * colours.rgb(paint.lines)), 0, 255)
    return QImage(pixels.tobytes(), image.width(), image.height(), image.format()).copy()


class Studio:
    """Needs a running QGuiApplication."""

    def __init__(self, table, size, paint):
        wanted = QSurfaceFormat()
        wanted.setVersion(3, 3)
        wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        self._context, self._surface = QOpenGLContext(), QOffscreenSurface()
        self._context.setFormat(wanted)
        self._surface.setFormat(wanted)
        self._surface.create()
        assert self._context.create()
        assert self._context.makeCurrent(self._surface)
        # PyOpenGL must be imported after Qt has chosen its platform.
        from fuzbai_app.ui.viewport import renderer

        self._gl, self._table, self._size = renderer.GL, table, size
        self._buffer = QOpenGLFramebufferObject(*size, QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
        self._buffer.bind()
        self._gl.glViewport(0, 0, *size)
        parts = {name: mesh.copy() for name, mesh in renderer._parts(table).items()}
        parts["ball"][:, 6:9] = colours.rgb(paint.ball)
        for rod in table.rods if paint.teams else ():
            parts["figures", rod.index][:, 6:9] = colours.rgb(paint.teams[rod.team])
        self._renderer = drawer = renderer.Renderer(high_quality=False)
        drawer._table = table
        drawer._parts.fill(parts)
        drawer._upload(drawer._grass, _floor(table, paint), self._gl.GL_CLAMP_TO_EDGE)
        drawer._draw_see_through = lambda *_: None

    def picture(self, frame, phone):
        """RGB."""
        width, height = self._size
        self._renderer.draw(Scene(frame, self._table), phone)
        pixels = np.empty((height, width, 4), np.uint8)
        self._gl.glReadPixels(0, 0, width, height, self._gl.GL_RGBA, self._gl.GL_UNSIGNED_BYTE, pixels)
        return cv2.flip(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), 0)

    def close(self):
        self._renderer.release()
        self._buffer.release()
        del self._buffer
        self._context.doneCurrent()
