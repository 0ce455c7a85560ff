"""pybullet, imported without the banner that it prints on standard error."""

from fuzbai_app.runtime.streams import muted_stderr

with muted_stderr():
    import pybullet as bullet

__all__ = ["STEP", "bullet"]

STEP = 0.001  # seconds
