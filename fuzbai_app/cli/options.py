"""Options that several commands share."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.core.config import table_file
from fuzbai_app.core.config.params import Params, table_to_play
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table.table import Table
from fuzbai_app.runtime.claims import claimed
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, check_file_name

AGENTS = "level1 (Beginner) to level11 (Champion), champion, rookie, club, blitz, pro, idle, or a .py or .npz file"
ParamsFile = Annotated[Path | None, typer.Option("--params", metavar="F", help="A parameter file (TOML).")]
TableName = Annotated[
    str | None,
    typer.Option("--table", metavar="NAME|F.toml", help="fuzbai, three-keeper, compact, one of your own, or a file."),
]
Seconds = Annotated[float, typer.Option(help="Playing time of a game.")]
Goals = Annotated[int, typer.Option(help="Goals that end a game; 0 for no limit.")]
RulesName = Annotated[RuleSet, typer.Option("--rules", case_sensitive=False, help="The rule set.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Record = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder to record games into.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the output file.")]
Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="Match logs.")]
MAX_SEED = 2**62
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="The first game's seed.")]
Jobs = Annotated[int, typer.Option(help="Processes to play in. Results don't depend on it.")]
Start = Annotated[bool, typer.Option("--start", help="Kick off at once.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="A port of the REST API; 0 for any that is free.")]
Host = Annotated[str, typer.Option(help="The address of the team ports. 0.0.0.0 opens them to the network.")]

claims = ExitStack()  # on the running command's outputs, until it ends


def load_params(path: Path | None) -> Params:
    return Params.load(path) if path else Params()


def load_table(source: str | None, params: Params | None = None) -> Table:
    """The one that --table names, or else the one that the parameters were made for."""
    return table_to_play(params or Params(), None if source is None else table_file.load_table(source))


def table_or_field(name: str | None, field: str | None) -> Table:
    from fuzbai_app.importing.csv.options import CsvOptions, read_size

    return CsvOptions(field=read_size(field, "field"), table=None if name is None else load_table(name)).chosen_table


def params_and_table(path: Path | None, source: str | None) -> tuple[Params, Table]:
    params = load_params(path)
    return params, load_table(source, params)


def table_path(source: str | None) -> Path | None:
    """The file that `--table` reads, if any."""
    return None if source is None else table_file.named_tables().get(source.strip().lower(), Path(source))


def check_output(path: Path, force: bool, inputs: Sequence[Path | None], suffixes: tuple[str, ...] = ()) -> None:
    """Call it before any work is done, with every file that the command reads. It reserves the name until the end."""
    check_file_name(path)
    if suffixes and path.suffix.lower() not in suffixes:
        raise FuzbaiError(f"Cannot tell the format of {path}: its name must end in {' or '.join(suffixes)}.")
    claims.enter_context(claimed(path))
    try:
        taken = path.exists()
    except OSError as error:
        raise FuzbaiError(f"Cannot write {path}: {cause(error)}.") from None
    if path.is_dir():
        raise FuzbaiError(f"{path} is a folder. Name a file.")
    if taken:
        from fuzbai_app.recording.outputs import check_not_an_input

        check_not_an_input(path, filter(None, inputs))
        if not force:
            raise FuzbaiError(f"{path} exists. Add --force to overwrite it.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise FuzbaiError(f"Cannot write {path}: {folder} is {'read-only' if folder.is_dir() else 'not a folder'}.")
