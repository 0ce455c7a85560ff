"""The options that every environment takes, checked when it is made."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from fuzbai_app.core.config.params import Params, specs, table_to_play
from fuzbai_app.core.config.table_file import load_table
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.runtime.errors import FuzbaiError

Ranges = Mapping[str, tuple[float, float]]
Folder = str | Path
METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 50}


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise FuzbaiError(f"render_mode is 'rgb_array' or None, not {mode!r}. To watch a game, record it for Review.")
    return mode


def setup_of(
    seats: tuple[Seat, Seat],
    params: Params | str | Path | None,
    table: Table | str | Path | None,
    rules: str,
    seconds: float,
    goals: int,
    record: Folder | None,
) -> Setup:
    if rules not in list(RuleSet):
        raise FuzbaiError(f"Unknown rules {rules!r}. Choose {', '.join(RuleSet)}.")
    if isinstance(params, str | Path):
        params = Params.load(Path(params).expanduser())
    if not isinstance(params, Params | None):
        raise FuzbaiError(f"params is a Params or the path of a parameter file, not a {type(params).__name__}.")
    if isinstance(table, str | Path):
        table = load_table(table)
    limits, folder = Rules(RuleSet(rules), seconds, goals), Path(record).expanduser() if record else None
    params = params or Params()
    return Setup(seats, limits, params, record=folder, unpaced=True, table=table_to_play(params, table))


class Randomiser:
    """Draws each episode's parameters. A range that could have no effect is refused."""

    def __init__(self, params: Params, ranges: Ranges | None) -> None:
        self._params = params
        self.ranges = {key: _checked_range(key, span) for key, span in (ranges or {}).items()}

    def draw(self, random: np.random.Generator) -> Params:
        if not self.ranges:
            return self._params
        return self._params.changed({key: float(random.uniform(*span)) for key, span in self.ranges.items()})


def _checked_range(key: str, span: Any) -> tuple[float, float]:
    def refusal(why: str) -> FuzbaiError:
        return FuzbaiError(f"Cannot randomise {key}: {why}.")

    if key not in specs():
        raise refusal("there is no such parameter")
    spec = specs()[key]
    if spec.is_switch:
        raise refusal("it is a switch, which has no range. Set it in params")
    if key in ("table.length", "table.width"):
        raise refusal("a game takes its size from its table. Choose one with table=")
    if key.startswith("drives.human."):
        raise refusal("no person plays here. The motors are drives.goalkeeper, .defence, .midfield and .attack")
    if not (isinstance(span, tuple | list | np.ndarray) and len(span) == 2 and all(isinstance(n, Real) for n in span)):
        raise refusal(f"a range is two numbers, (low, high), not {span!r}")
    low, high = map(float, span)
    if low > high:
        raise refusal(f"the low end comes first, but {low:g} is above {high:g}")
    if not spec.low <= low <= high <= spec.high:
        raise refusal(f"each end must be {spec.allowed}, not {low:g} and {high:g}")
    return low, high
