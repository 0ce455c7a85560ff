"""Progress on a terminal, and tables of plain text."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from fuzbai_app.cli.terminal import one_line, unguarded
from fuzbai_app.core.table.events import Event
from fuzbai_app.runtime.stopping import raise_if_stopped


@contextmanager
def progress(title: str, visible: bool = True) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share that is done. It raises `Stopped` once a stop was asked for."""
    if not (visible and sys.stderr.isatty()):
        yield lambda _: raise_if_stopped()
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(file=unguarded(sys.stderr)), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1.0)

        def show(done: float) -> None:
            raise_if_stopped()
            bar.update(task, completed=done)

        yield show


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in header:
        table.add_column(Text(one_line(title)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))  # Text, so that a name is never markup
    Console(width=None if sys.stdout.isatty() else 200, color_system=None, legacy_windows=False).print(table)


def call_line(event: Event) -> str:
    who = "" if event.team is None else f" ({event.team.label})"
    return f"{event.time:6.1f} s  {event.call.capitalize()}{who}. {event.reason}".rstrip()


def warn(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr, flush=True)
