"""What this machine's OpenGL is."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

_GL_RENDERER = 0x1F01


@dataclass(frozen=True)
class Graphics:
    version: tuple[int, int]
    renderer: str

    @property
    def in_software(self) -> bool:
        return any(word in self.renderer.lower() for word in ("llvmpipe", "softpipe", "software", "swiftshader"))


@cache
def graphics() -> Graphics | None:
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return None
    version = context.format().majorVersion(), context.format().minorVersion()
    renderer = str(context.functions().glGetString(_GL_RENDERER))
    context.doneCurrent()
    return Graphics((2, 0) if context.isOpenGLES() else version, renderer)
