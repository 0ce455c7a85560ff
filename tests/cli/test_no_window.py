"""Commands that open no window need no screen, and load nothing of ui."""

import os
import re

import pytest

from tests.support import FIXTURES, SAMPLE, fuzbai

SHORT_LOG = FIXTURES / "log-v1.h5"
SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def imported_by(*arguments, cwd):
    """By the command and by its child processes."""
    environment = {key: value for key, value in os.environ.items() if key not in SCREEN_VARIABLES}
    done = fuzbai(*arguments, cwd=cwd, env=environment | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stderr[-2000:]
    return set(re.findall(r"^import time:.*\| +([\w.]+)$", done.stderr, re.MULTILINE))


@pytest.mark.parametrize(
    "arguments",
    [
        ("report", SHORT_LOG, "-o", "out.pdf"),
        ("export", SHORT_LOG, "--end", 0.1, "-o", "out.mp4"),
        ("calibrate", SAMPLE, "--free", "floor.drag", "--jobs", 1, "--report", "out.html"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_pictures_are_drawn_without_ui(tmp_path, arguments):
    modules = imported_by(*arguments, cwd=tmp_path)
    assert (tmp_path / arguments[-1]).stat().st_size > 1000
    assert "fuzbai_app.present.drawing" in modules
    assert not modules & {"fuzbai_app.ui", "OpenGL", "sdl2"}


@pytest.mark.parametrize("arguments", [("report", SHORT_LOG), ("export", SHORT_LOG, "-o", "out.csv")], ids=len)
def test_text_needs_no_qt(tmp_path, arguments):
    modules = imported_by(*arguments, cwd=tmp_path)
    assert "fuzbai_app.recording" in modules
    assert "PySide6" not in modules
