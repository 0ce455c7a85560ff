"""What the command line asks of the window."""

from dataclasses import dataclass, field
from pathlib import Path

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.network.rest.ports import Ports


@dataclass(frozen=True)
class Launch:
    players: tuple[str | None, ...] = (None, None)  # None keeps who played last
    rules: Rules = field(default_factory=Rules)
    params: Params = field(default_factory=Params)
    seed: int | None = None
    start: bool = False
    record: Path | None = None  # None for the library
    review: tuple[Path, ...] | None = None  # open the Review screen, on these logs
    ports: Ports = field(default_factory=Ports)  # for remote seats
    table: str | None = None  # as `--table` takes it; None keeps the one that was played on last
    keeps_length: bool = False  # the goals and time last chosen in the window, in place of those of `rules`
    home: bool = False  # open on the home screen
    watch: tuple[str, int] | None = None  # the host and port of the spectators' page
