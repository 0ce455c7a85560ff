"""What the window would find on this machine. Run it in a process of its own: Qt aborts where it can't start."""

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.streams import muted_stderr


def probe_graphics(_: Progress) -> str:
    from fuzbai_app.ui.shell.app import start_qt

    with muted_stderr():
        app = start_qt()
    from fuzbai_app.ui.viewport.graphics import graphics

    found = graphics()
    if found is None or found.version < (3, 3):
        raise FuzbaiError(
            "The window needs OpenGL 3.3, and found {}.".format("{}.{}".format(*found.version) if found else "none")
        )
    return "{}.{} on {}, through {}".format(*found.version, found.renderer, app.platformName())


def probe_gamepads(_: Progress) -> str:
    from fuzbai_app.ui.devices.gamepads import Gamepads

    gamepads = Gamepads()
    gamepads.poll()
    return ", ".join(gamepads.names()) or "none"
