"""The table file: reading it, writing it, and finding one by name. docs/reference/tables.md describes it."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pydantic
import tomli_w

from fuzbai_app.core.config import toml_file
from fuzbai_app.core.table.checks import LIMITS, ROD_LIMITS
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.folders import RESOURCES, tables_folder

VERSION = 1
DEFAULT = "fuzbai"


class _Keys(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _RodKeys(_Keys):
    x: float | None = None
    figures: int | None = None
    spacing: float | None = None
    travel: float | None = None
    first_offset: float | None = None


class _TableKeys(_Keys):
    format_version: int = VERSION
    name: str | None = None
    note: str | None = None
    length: float | None = None
    width: float | None = None
    goal_width: float | None = None
    goal_height: float | None = None
    wall_height: float | None = None
    ball_diameter: float | None = None
    ball_mass: float | None = None
    ramps: bool | None = None
    rods: bool = True
    goalkeeper: _RodKeys = _RodKeys()
    defence: _RodKeys = _RodKeys()
    midfield: _RodKeys = _RodKeys()
    attack: _RodKeys = _RodKeys()


_PLAIN_KEYS = ("name", "note", *LIMITS, "ramps")
_ALLOWED = {
    **dict.fromkeys(LIMITS, "a number"),
    **dict.fromkeys(("name", "note"), "text in quotes"),
    **dict.fromkeys(("ramps", "rods"), "true or false"),
    "format_version": "a whole number",
    **{f"{role.label}.{key}": "a number" for role in Role for key in ROD_LIMITS},
    **{f"{role.label}.figures": "a whole number" for role in Role},
}


def table_from_toml(text: str, origin: str = "The table") -> Table:
    return table_from_tree(toml_file.parse(text, origin), origin)


def table_from_tree(tree: dict[str, Any], origin: str, name: str = "Table") -> Table:
    """A missing key takes FuzbAI's value, but figures are centred unless `first_offset` is given."""
    if isinstance(version := tree.get("format_version"), int) and version > VERSION:
        raise FuzbaiError(f"{origin} is a table file of version {version}. Update FuzbAI, which reads {VERSION}.")
    try:
        keys = _TableKeys.model_validate(tree)
    except pydantic.ValidationError as error:
        raise toml_file.explain(error, origin, _ALLOWED) from None
    given = keys.model_dump(exclude_none=True)
    layout = tuple(
        replace(usual, **{"first_offset": None} | given[role.label])
        for role, usual in zip(Role, FUZBAI.layout, strict=True)
    )
    plain: dict[str, Any] = {"name": name} | {key: given[key] for key in _PLAIN_KEYS if key in given}
    try:
        return Table(layout=layout if keys.rods else (), **plain)
    except FuzbaiError as error:
        raise FuzbaiError(f"{origin}: {error}") from None


def table_to_toml(table: Table) -> str:
    return tomli_w.dumps(table_to_tree(table))


def table_to_tree(table: Table) -> dict[str, Any]:
    tree: dict[str, Any] = {"format_version": VERSION} | {key: getattr(table, key) for key in _PLAIN_KEYS}
    if not table.note:
        del tree["note"]
    if not table.has_rods:
        tree["rods"] = False
    for role, rod in zip(Role, table.layout, strict=False):
        tree[role.label] = {key: value for key, value in asdict(rod).items() if value is not None}
    return tree


def save_table(table: Table, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(table_to_toml(table), encoding="utf-8")


def named_tables() -> dict[str, Path]:
    """The shipped tables' files and the user's own, by the name that `--table` takes. FuzbAI's needs no file."""
    folders = tables_folder(), RESOURCES / "tables"
    files = {path.stem.lower(): path for folder in folders for path in folder.glob("*.toml")}
    return {name: files[name] for name in sorted(files) if name != DEFAULT}


def load_table(source: str | Path = DEFAULT) -> Table:
    """By a name, such as `fuzbai` or `three-keeper`, or from a file."""
    path = Path(source)
    if isinstance(source, str) and path.suffix.lower() != ".toml":
        name, known = source.strip().lower(), named_tables()
        if name == DEFAULT:
            return FUZBAI
        if name not in known:
            raise FuzbaiError(f"Unknown table {source!r}. Choose {', '.join((DEFAULT, *known))} or a .toml file.")
        path = known[name]
    return table_from_tree(toml_file.parse_file(path, "table file"), str(path), path.stem[:80])
