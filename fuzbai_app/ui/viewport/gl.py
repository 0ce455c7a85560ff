"""PyOpenGL, on the platform that Qt chose and without its slow check after every call."""

import os

import OpenGL
from PySide6.QtGui import QGuiApplication

_PLATFORMS = {"xcb": "glx", "wayland": "egl"}
if platform := _PLATFORMS.get(QGuiApplication.platformName()):
    os.environ.setdefault("PYOPENGL_PLATFORM", platform)
OpenGL.ERROR_CHECKING = False
OpenGL.ERROR_LOGGING = False

from OpenGL import GL  # noqa: E402

__all__ = ["GL"]
