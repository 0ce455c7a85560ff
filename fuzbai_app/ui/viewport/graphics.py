"""What this machine's OpenGL is."""

import re
from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

from fuzbai_app.present.quality import in_software

_GL_RENDERER, _GL_VERSION = 0x1F01, 0x1F02


@dataclass(frozen=True)
class Graphics:
    version: tuple[int, int]
    renderer: str

    @property
    def in_software(self) -> bool:
        return in_software(self.renderer)


@cache
def graphics() -> Graphics | None:
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return None
    # Through EGL, Qt may give the version that it asked for, and not the one that it got.
    renderer, version = (str(context.functions().glGetString(name)) for name in (_GL_RENDERER, _GL_VERSION))
    context.doneCurrent()
    numbers = re.match(r"(\d+)\.(\d+)", version)  # OpenGL ES, which won't do, begins with its name
    return Graphics((int(numbers[1]), int(numbers[2])) if numbers else (2, 0), renderer)
