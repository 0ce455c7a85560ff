"""Pictures of scenes without a window, and on Linux without a screen."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from PySide6.QtGui import QGuiApplication, QImage, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from fuzbai_app.present.quality import Quality
from fuzbai_app.present.scene import Scene
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.streams import muted_stderr

# From EGL 1.5, and its extensions EGL_MESA_platform_surfaceless and EGL_EXT_platform_device.
_SURFACELESS, _DEVICE, _OPENGL_API = 0x31DD, 0x313F, 0x30A2
_CORE_3_3 = 0x3098, 3, 0x30FB, 3, 0x30FD, 1, 0x3038
_MOST_DEVICES = 8


class NoOpenGLError(FuzbaiError):
    def __init__(self) -> None:
        super().__init__("Drawing in 3D needs OpenGL 3.3. On Linux, install Mesa: libegl1 and libgl1-mesa-dri.")


@contextmanager
def _qt_context() -> Iterator[None]:
    wanted = QSurfaceFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(wanted)
    surface.setFormat(wanted)
    surface.create()
    if not (context.create() and context.makeCurrent(surface) and context.format().version() >= (3, 3)):
        raise NoOpenGLError
    try:
        yield
    finally:
        context.doneCurrent()


def _egl_displays(egl: ctypes.CDLL) -> Iterator[ctypes.c_void_p]:
    """Mesa's, which falls back on software, and then each graphics card's, as NVIDIA's driver needs."""
    pointer = ctypes.c_void_p
    egl.eglGetPlatformDisplay.restype = egl.eglGetProcAddress.restype = pointer
    yield pointer(egl.eglGetPlatformDisplay(_SURFACELESS, None, None))
    if address := egl.eglGetProcAddress(b"eglQueryDevicesEXT"):
        devices, count = (pointer * _MOST_DEVICES)(), ctypes.c_int()
        query = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, pointer, pointer)(address)
        query(_MOST_DEVICES, devices, ctypes.byref(count))
        for device in devices[: count.value]:
            yield pointer(egl.eglGetPlatformDisplay(_DEVICE, pointer(device), None))


@contextmanager
def _egl_context() -> Iterator[None]:
    """Qt makes no context without a display server, but EGL does."""
    try:
        egl = ctypes.CDLL("libEGL.so.1")
    except OSError:
        raise NoOpenGLError from None
    egl.eglCreateContext.restype = ctypes.c_void_p
    attributes = (ctypes.c_int * len(_CORE_3_3))(*_CORE_3_3)
    with muted_stderr():  # Mesa lists every driver that it didn't find
        for display in _egl_displays(egl):
            if egl.eglInitialize(display, None, None) and egl.eglBindAPI(_OPENGL_API):
                context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, attributes))
                if context and egl.eglMakeCurrent(display, None, None, context):
                    break
        else:
            raise NoOpenGLError
    try:
        yield
    finally:
        egl.eglMakeCurrent(display, None, None, None)
        egl.eglDestroyContext(display, context)


@contextmanager
def opengl_context() -> Iterator[None]:
    """Makes a context of its own current. Needs a QGuiApplication."""
    screenless = sys.platform == "linux" and QGuiApplication.platformName() == "offscreen"
    with _egl_context() if screenless else _qt_context():
        yield


class OffscreenTable:
    """Needs a QGuiApplication, and raises `NoOpenGLError` where there is no OpenGL 3.3."""

    def __init__(self) -> None:
        with ExitStack() as stack:
            stack.enter_context(opengl_context())
            try:  # PyOpenGL must be imported after Qt has chosen its platform.
                from fuzbai_app.present.rendering.gpu import Canvas, renderer_name
                from fuzbai_app.present.rendering.renderer import Renderer
            except (ImportError, AttributeError):  # how it says that a library is missing
                raise NoOpenGLError from None
            self.name = renderer_name()
            self._renderer, self._canvas = Renderer(), Canvas()
            stack.callback(self._renderer.release)
            stack.callback(self._canvas.release)
            self.close = stack.pop_all().close

    def picture(self, scene: Scene, size: tuple[int, int], quality: Quality, still: bool = True) -> QImage:
        """The scene must have a camera. A `still` one gets the smoothest picture, which costs more the first time."""
        assert scene.camera is not None
        self._canvas.resize(size)
        draw = partial(self._renderer.draw, scene, scene.camera.matrices(size[0] / size[1]), quality, self._canvas.id)
        draw(size)
        while still and not self._renderer.settled:
            draw(size)
        return self._canvas.image()
