"""PyOpenGL, on the platform that Qt chose and without its slow check after every call.

Import this only once the application exists.
"""

import os
import sys

import OpenGL
from PySide6.QtGui import QGuiApplication

_PLATFORMS = {"xcb": "glx", "wayland": "egl", "offscreen": "egl"}
if sys.platform == "linux" and (platform := _PLATFORMS.get(QGuiApplication.platformName())):
    os.environ["PYOPENGL_PLATFORM"] = platform  # a job inherits the window's, which may not be its own
OpenGL.ERROR_CHECKING = False
OpenGL.ERROR_LOGGING = False

from OpenGL import GL  # noqa: E402

__all__ = ["GL"]
