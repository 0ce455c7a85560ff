"""`--watch`, which several commands share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli.output import warn

if TYPE_CHECKING:
    from fuzbai_app.spectators.broadcast import Broadcast

Watch = Annotated[
    int | None,
    typer.Option(metavar="PORT", min=0, max=65535, help="Serve the spectators' page here; 0 for any free port."),
]
WatchHost = Annotated[str, typer.Option(help="The address of the spectators' page. 0.0.0.0 lets phones in.")]


@contextmanager
def spectators_page(host: str, port: int | None) -> Iterator["Broadcast | None"]:
    if port is None:
        yield None
        return
    from fuzbai_app.spectators.broadcast import Broadcast

    with closing(Broadcast(host, port, warn)) as page:
        yield page


def print_address(page: "Broadcast | None") -> None:
    if page:
        print(page.address_line, flush=True)
