"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.referee.rules import RuleSet
from fuzbai_app.table.params import Params

ParamsFile = Annotated[Path | None, typer.Option("--params", metavar="F", help="A parameter file (TOML).")]
Seconds = Annotated[float, typer.Option(help="Playing time of a game.")]
Goals = Annotated[int, typer.Option(help="Goals that end a game; 0 for no limit.")]
RulesName = Annotated[RuleSet, typer.Option("--rules", case_sensitive=False, help="The rule set.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
MAX_SEED = 2**62


def load_params(path: Path | None) -> Params:
    return Params.load(path) if path else Params()
