"""Starting Qt, and saying so when this machine can't show the table."""

import os
import signal
import sys
import threading
from typing import TYPE_CHECKING

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import stop_signals

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_NO_GL = (
    "FuzbAI needs OpenGL 3.3, and {found}. Update the graphics driver, or on Linux install Mesa "
    "(libgl1-mesa-dri), which also draws without a graphics card. `fuzbai simulate` needs no OpenGL."
)


def start_qt() -> "QApplication":
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise FuzbaiError("There is no screen to open the window on. `fuzbai simulate` plays without one.")
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise FuzbaiError(f"Qt cannot load: {error}. packaging/bootstrap.py installs its libraries.") from None
    from fuzbai_app.present.drawing import theme

    prepare_qt()
    theme.apply(app := QApplication(["fuzbai"]))
    return app


def open_window(launch: Launch) -> None:
    app = start_qt()
    _require_opengl()

    from PySide6.QtCore import QEvent, QTimer

    from fuzbai_app.controllers.compiling_ahead import CompilingAhead
    from fuzbai_app.ui.shell.crash_dialog import CrashReporter
    from fuzbai_app.ui.shell.window import MainWindow

    window = MainWindow(launch)
    if launch.watch and (page := window.spectators().page):
        print(page.address_line, flush=True)
    sys.excepthook = CrashReporter(window).report
    threading.excepthook = lambda caught: sys.excepthook(
        caught.exc_type, caught.exc_value or Exception(), caught.exc_traceback
    )
    compiler, timer = CompilingAhead(), QTimer(interval=round(1000 * CompilingAhead.PERIOD))
    timer.timeout.connect(compiler.poll)
    try:
        timer.start()
        for number in stop_signals():
            # Through the event loop, since an exit that is asked for before it runs is forgotten.
            signal.signal(number, lambda *_: QTimer.singleShot(0, app.exit))
        window.show()
        window.activateWindow()
        app.exec()
    finally:
        sys.excepthook = sys.__excepthook__
        timer.stop()
        compiler.close()
        # Left to the interpreter's exit, a showing window would send events to half-destroyed objects.
        window.shut_down()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def prepare_qt() -> None:
    """What must be set before the application exists."""
    from PySide6.QtCore import QCoreApplication, Qt
    from PySide6.QtGui import QGuiApplication, QSurfaceFormat

    surface = QSurfaceFormat()
    surface.setVersion(3, 3)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setDepthBufferSize(24)
    surface.setStencilBufferSize(8)
    QSurfaceFormat.setDefaultFormat(surface)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    # On Windows, Qt could otherwise fall back on a renderer of its own, which PyOpenGL's calls would not reach.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_UseDesktopOpenGL)
    QCoreApplication.setApplicationName("FuzbAI")
    QGuiApplication.setDesktopFileName("fuzbai")


def _require_opengl() -> None:
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QGuiApplication
    from PySide6.QtWidgets import QMessageBox

    from fuzbai_app.ui.viewport.graphics import graphics

    found = graphics()
    if found is not None and found.version >= (3, 3):
        return
    text = _NO_GL.format(found="found none" if found is None else "found only {}.{}".format(*found.version))
    # Started from a desktop icon, there is no terminal to read.
    if not sys.stderr.isatty() and QGuiApplication.platformName() not in ("offscreen", "minimal"):
        box = QMessageBox(QMessageBox.Icon.Critical, "FuzbAI", text)
        QTimer.singleShot(10_000, box.accept)
        box.exec()
    raise FuzbaiError(text)
