"""`fuzbai review`."""

from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.runtime.errors import FuzbaiError


def review(logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG...", help="Match logs.")] = None) -> None:
    """Open the window on logs: one to replay, several to compare, or none for the library."""
    from fuzbai_app.controllers.launch import Launch
    from fuzbai_app.recording.library import describe
    from fuzbai_app.ui.shell.app import open_window

    for path in logs or ():
        if fault := describe(path).fault:
            raise FuzbaiError(fault)
    open_window(Launch(review=tuple(logs or ()), keeps_length=True))
