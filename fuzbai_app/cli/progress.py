"""`fuzbai progress`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options, output
from fuzbai_app.cli.terminal import one_line
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.locations import shareable

if TYPE_CHECKING:
    from fuzbai_app.analysis.advice.results import Progress

_SUFFIXES = (".html", ".pdf", ".png", ".json")


def progress(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A person or an agent, as the logs name them.")],
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Match logs, or folders of them.")],
    file: Annotated[Path | None, typer.Option("--output", "-o", help="A .html, .pdf, .png or .json file.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """One player over many games: what got better, and what to practise."""
    from fuzbai_app.analysis.advice import wording
    from fuzbai_app.analysis.advice.progress import progress_of

    paths = list(_each_log(logs))
    if file:
        options.check_output(file, force, paths, _SUFFIXES)
    with output.progress("Reading") as show:
        page = progress_of(name, paths, show)
    for fault in page.unreadable:
        output.warn(f"{fault} It is left out.")
    if file:
        _write(page, file)
    if as_json:
        print(json.dumps(wording.as_json(page), default=str))
    elif file:
        print(f"Wrote {file}")
    else:
        _print_text(page)


def _each_log(given: list[Path]) -> Iterator[Path]:
    from fuzbai_app.recording.library import describe, log_paths

    for path in given:
        try:
            path.stat()
        except OSError:
            raise FuzbaiError(describe(path).fault) from None
        yield from sorted(log_paths(path)) if path.is_dir() else [path]


def _write(page: "Progress", file: Path) -> None:
    from fuzbai_app.analysis.advice.wording import as_json

    if file.suffix.lower() == ".json":
        with replacing(file) as scratch:
            scratch.write_text(json.dumps(as_json(page), indent=2, default=shareable) + "\n", encoding="utf-8")
    else:
        from fuzbai_app.present.reports.progress_report import write_progress

        write_progress(page, file)


def _print_text(page: "Progress") -> None:
    from fuzbai_app.analysis.advice import wording

    print(one_line(wording.headline(page)))
    sections = {
        "Weaknesses": [f"{finding.text} {finding.advice}" for finding in page.advice.findings],
        "Strengths": [finding.text for finding in page.advice.strengths],
        "Got better": [change.text for change in page.improved],
        "Got worse": [change.text for change in page.worsened],
        "Practise next": [page.practise_next] if page.practise_next else [],
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}", *lines, sep="\n  ")
    print(f"\n{page.advice.basis}")
    if page.rods:
        for header, *rows in (wording.rod_rows(page.rods), wording.coaching_rows(page), wording.series_rows(page)):
            print()
            output.print_table(header, rows)
