"""The tables that the window offers, and where one that a person has measured is kept."""

import re
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from fuzbai_app.core.config.table_file import DEFAULT, load_table, named_tables, save_table
from fuzbai_app.core.table.table import Table
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import tables_folder


def table_titles() -> dict[str, str]:
    """By the name that `--table` takes. A damaged file is listed too, so that choosing it says what is wrong."""
    titles = {}
    for name in (DEFAULT, *named_tables()):
        try:
            titles[name] = load_table(name).name
        except FuzbaiError:
            titles[name] = name
    return titles


def name_of(table: Table) -> str | None:
    """Under which a table of these dimensions is offered, if one is."""
    for name in (DEFAULT, *named_tables()):
        with suppress(FuzbaiError):
            if load_table(name).same_as(table):
                return name
    return None


def offered_name(table: Table) -> str:
    """Its name among the tables that are offered. One that isn't offered yet is added to the user's own."""
    if name := name_of(table):
        return name
    stem, taken = _stem(table.name) or "table", {DEFAULT, *named_tables()}
    name = next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
    save_table(table, tables_folder() / f"{name}.toml")
    return name


def _stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:40]


def lasting_source(source: str) -> str:
    """A table's name or file, spelt so that it still leads there from another folder."""
    return str(Path(source).absolute()) if Path(source).suffix.lower() == ".toml" else source.strip().lower()


def is_own(name: str) -> bool:
    path = named_tables().get(name)
    return path is not None and path.parent == tables_folder()


def own_table_file(title: str) -> Path:
    """Where a table of this title is saved. The file's stem is its name for `--table`."""
    name = _stem(title)
    if not name:
        raise FuzbaiError("Give the table a name with a letter or a digit in it.")
    known = named_tables()
    if is_own(name):
        return known[name]
    if name == DEFAULT or name in known:
        raise FuzbaiError(f"A table that comes with FuzbAI is called {name}. Choose another name.")
    return tables_folder() / f"{name}.toml"
