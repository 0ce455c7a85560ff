"""Several tracks of one kind, into a folder of logs."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.sheet import Sheet
from fuzbai_app.importing.csv.trace import import_to
from fuzbai_app.runtime.errors import FuzbaiError


class ImportedFiles(NamedTuple):
    logs: list[Path]
    account: str


def _columns(path: Path) -> tuple[int, list[str]]:
    sheet = Sheet(path)
    return sheet.width, [title.lower() for title in sheet.header[: sheet.width]]


def free_name(folder: Path, stem: str) -> Path:
    names = chain([f"{stem}.h5"], (f"{stem}-{n}.h5" for n in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def import_alike(
    paths: Sequence[Path], options: CsvOptions, folder: Path, progress: Callable[[float], None]
) -> ImportedFiles:
    """`options` were chosen for the first. A file that is laid out otherwise, or is bad, is named and left out."""
    logs, faults, accounts, first = [], [], [], _columns(paths[0])
    for done, path in enumerate(paths):
        log = free_name(folder, path.stem)
        try:
            if _columns(path) != first:
                raise FuzbaiError(f"{path.name} has other columns than {paths[0].name}, so import it by itself.")
            account = import_to(path, options, log, lambda part: progress((done + part) / len(paths)))  # noqa: B023
        except FuzbaiError as error:
            faults.append(str(error))
            continue
        logs.append(log)
        if len(paths) == 1:
            accounts += [*account.findings, *account.cautions]
        else:
            accounts += [f"{path.name}: {line}" for line in account.cautions]
    total = [f"Imported {len(logs)} of {len(paths)} files."] if len(paths) > 1 else []
    return ImportedFiles(logs, " ".join(total + faults + accounts))
