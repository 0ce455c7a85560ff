"""Every parameter of the twin, declared once with its unit, range, default, source and help."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from pathlib import Path
from typing import Any

import pydantic
import tomli_w

from fuzbai_app.core.config import toml_file
from fuzbai_app.core.config.table_file import table_from_tree, table_to_tree
from fuzbai_app.core.table.checks import LIMITS
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.names import plain


def _number(default: Any, unit: str, low: float, high: float, source: str, text: str) -> Any:
    extra: dict[str, Any] = {"unit": unit, "source": source, "low": low, "high": high}
    return pydantic.Field(default, ge=low, le=high, description=text, json_schema_extra=extra)


def _switch(default: bool, source: str, text: str) -> Any:
    extra: dict[str, Any] = {"unit": "", "source": source, "low": 0, "high": 1}
    return pydantic.Field(default, description=text, json_schema_extra=extra)


class _Group(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class TableParams(_Group):
    length: float = _number(FUZBAI.length, "m", *LIMITS["length"], "v1, v2", "Field length. A game takes its table's")
    width: float = _number(FUZBAI.width, "m", *LIMITS["width"], "v1, v2", "Field width. A game takes its table's")
    ramps: bool = _switch(True, "v1, v2", "Whether the sides and corners have ramps")
    tilt_x: float = _number(0.0, "rad", -0.05, 0.05, "ours", "Slope; positive rolls the ball toward +x")
    tilt_y: float = _number(0.0, "rad", -0.05, 0.05, "ours", "Slope; positive rolls the ball toward +y")


class Floor(_Group):
    rolling_deceleration: float = _number(0.03, "m/s²", 0, 1, "ours", "Slowing of a rolling ball at any speed")
    drag: float = _number(0.1, "1/s", 0, 3, "ours", "Further slowing, in proportion to speed")
    friction: float = _number(0.2, "", 0, 1.5, "v1", "Friction of a ball that slides on the floor")
    spin_friction: float = _number(
        0.001, "m", 0, 0.01, "ours", "Torque against spin about the vertical, over the ball's weight"
    )
    restitution: float = _number(0.3, "", 0, 1, "ours", "Bounce off the floor and ramps")


class Wall(_Group):
    restitution: float = _number(0.56, "", 0, 1, "v1", "Speed away from a wall over speed toward it")
    friction: float = _number(0.1, "", 0, 1.5, "ours", "Friction between ball and wall")


class FigureParams(_Group):
    restitution: float = _number(0.6, "", 0, 1, "ours", "Bounce off a figure, before its rod gives way")
    friction: float = _number(0.5, "", 0, 1.5, "ours", "Friction between ball and figure")


class CameraParams(_Group):
    delay: float = _number(0.04, "s", 0, 0.5, "thesis", "All lag in the loop, as one delay on the cameras")
    jitter: float = _number(0.0, "s", 0, 0.05, "ours", "Half-width of the change in delay from frame to frame")
    dropped: float = _number(0.0, "", 0, 0.9, "ours", "Share of the frames that are lost, so that the last one stands")
    offset_x: float = _number(0.0, "m", -0.03, 0.03, "ours", "The second camera's x of the ball, less the first's")
    offset_y: float = _number(0.0, "m", -0.03, 0.03, "ours", "The second camera's y of the ball, less the first's")
    wrap_angles: bool = _switch(False, "v1, v2", "Report angles within half a turn, as the real table does")
    position_noise: float = _number(0.002, "m", 0, 0.02, "v2", "Half-width of the noise on the ball's position")
    velocity_noise: float = _number(0.01, "m/s", 0, 0.5, "v2", "Half-width of the noise on the ball's velocity")
    rod_position_noise: float = _number(0.005, "of travel", 0, 0.1, "v2", "Half-width of the noise on a slide")
    rod_angle_noise: float = _number(0.017453, "rad", 0, 0.3, "v2", "Half-width of the noise on a rod's angle")


class Limits(_Group):
    slide_speed: float = _number(..., "m/s", 0.05, 5, "thesis", "Top speed along the rod")
    slide_acceleration: float = _number(..., "m/s²", 0.5, 100, "thesis", "Acceleration along the rod")
    turn_speed: float = _number(..., "rad/s", 1, 200, "thesis", "Top speed of turning")
    turn_acceleration: float = _number(..., "rad/s²", 50, 5000, "thesis", "Acceleration of turning")


def _limits(*values: float) -> Limits:
    return Limits(**dict(zip(Limits.model_fields, values, strict=True)))


class Drives(_Group):
    dead_band: float = _number(0.005, "of travel", 0, 0.1, "v2", "A smaller reversal of a slide is ignored")
    zero_speed_holds: bool = _switch(True, "v2", "Speed 0 holds an axis still; if off, it means full speed")
    goalkeeper: Limits = _limits(0.831, 3.85, 97.0, 1450)
    defence: Limits = _limits(1.032, 3.41, 97.0, 1450)
    midfield: Limits = _limits(0.666, 4.10, 102.9, 1480)
    attack: Limits = _limits(0.804, 3.58, 100.8, 1482)
    human: Limits = _limits(2.5, 30, 100.0, 1480)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _complete_roles(cls, given: Any) -> Any:
        """Each role has defaults of its own, which a partly given role keeps."""
        if not isinstance(given, dict):
            return given
        defaults = {n: f.default.model_dump() for n, f in cls.model_fields.items() if f.annotation is Limits}
        return {k: defaults[k] | v if k in defaults and isinstance(v, dict) else v for k, v in given.items()}

    def motor(self, role: Role) -> Limits:
        limits: Limits = getattr(self, role.label)
        return limits


class Params(_Group):
    """An immutable set of parameters. `Params()` holds the defaults."""

    table: TableParams = TableParams()
    floor: Floor = Floor()
    wall: Wall = Wall()
    figure: FigureParams = FigureParams()
    cameras: CameraParams = CameraParams()
    drives: Drives = Drives()
    made_for: pydantic.InstanceOf[Table] | None = pydantic.Field(default=None, exclude=True)  # the table of a fit

    @classmethod
    def load(cls, path: str | Path) -> "Params":
        return cls._from_tree(toml_file.parse_file(Path(path), "parameter file"), str(path))

    @classmethod
    def from_toml(cls, text: str, origin: str = "Parameters") -> "Params":
        return cls._from_tree(toml_file.parse(text, origin), origin)

    @classmethod
    def _from_tree(cls, tree: dict[str, Any], origin: str) -> "Params":
        if not isinstance(section := tree.get("made_for"), dict):
            return cls._checked(tree, origin)
        table = table_from_tree(section, f"[made_for] in {origin}")
        return cls._checked(tree | {"made_for": table}, origin)

    @classmethod
    def _checked(cls, tree: dict[str, Any], origin: str) -> "Params":
        try:
            return cls.model_validate(tree)
        except pydantic.ValidationError as error:
            ranges = {key: spec.allowed for key, spec in specs().items()}
            raise toml_file.explain(error, origin, ranges) from None

    def to_toml(self) -> str:
        made_for = {"made_for": table_to_tree(self.made_for)} if self.made_for else {}
        return tomli_w.dumps(self.model_dump() | made_for)

    def save(self, path: str | Path, comments: Sequence[str] = ()) -> None:
        """Each comment stays on its line above the values, whatever a user's words in it hold."""
        lines = map(plain, comments)
        head = "".join(f"# {line}".rstrip() + "\n" for line in lines)
        with replacing(Path(path)) as scratch:
            scratch.write_text(f"{head}\n{self.to_toml()}".lstrip(), encoding="utf-8")

    def get(self, key: str) -> float:
        """The value of a dotted key such as `wall.restitution`."""
        value: Any = reduce(getattr, key.split("."), self)
        return value  # type: ignore[no-any-return]

    def changed(self, values: Mapping[str, float]) -> "Params":
        """A copy with these dotted keys set, checked like a file."""
        tree: dict[str, Any] = self.model_dump() | {"made_for": self.made_for}
        for key, value in values.items():
            *groups, name = key.split(".")
            reduce(lambda node, group: node.setdefault(group, {}), groups, tree)[name] = value
        return self._checked(tree, "Parameters")

    def sized_for(self, table: Table) -> "Params":
        """The same materials, with this table's size and ramps."""
        size = {"length": table.length, "width": table.width, "ramps": table.ramps}
        return self.model_copy(update={"table": self.table.model_copy(update=size)})

    def tied_to(self, table: Table) -> "Params":
        """The same materials, which are played on this table unless another is named."""
        return fit_together(self, table)[0].model_copy(update={"made_for": table})

    @property
    def own_table(self) -> Table | None:
        """The table that these were made for. If only their size says so, its rods are unknown. None means FuzbAI's."""
        length, width = self.table.length, self.table.width
        if self.made_for and self.made_for.has_size(length, width):
            return self.made_for
        return None if FUZBAI.has_size(length, width) else Table.bare(length, width, self.table.ramps)


def table_to_play(params: Params, named: Table | None = None) -> Table:
    """The table that was named, or else the parameters' own. Their own is refused if nobody can play on it."""
    table = named or params.own_table or FUZBAI
    if not (named or table.has_rods):
        raise FuzbaiError(
            f"The parameters were made for a field of {table.length * 1000:.0f} × {table.width * 1000:.0f} mm whose "
            "rods are unknown, so nobody can play on it. Name the table to use them on, as in --table fuzbai."
        )
    return table


def fit_together(params: Params, table: Table | None) -> tuple[Params, Table]:
    """The parameters and the table as a simulator uses them, agreeing on size and ramps.

    Without a table it is the parameters' own. A table keeps its size,
    and loses its ramps only to parameters that were made for that size.
    """
    length, width, ramps = params.table.length, params.table.width, params.table.ramps
    table = table or params.own_table or FUZBAI
    if table.ramps and not ramps and table.has_size(length, width):
        table = replace(table, ramps=False)
    return params.sized_for(table), table


@dataclass(frozen=True)
class Spec:
    """One parameter's declaration, for sliders, the fit and the docs."""

    key: str
    default: float
    help: str
    unit: str
    source: str
    low: float
    high: float

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def within(self, value: float) -> float:
        return min(self.high, max(self.low, value))

    @property
    def allowed(self) -> str:
        if self.is_switch:
            return "true or false"
        return f"a number from {self.low:g} to {self.high:g} {self.unit}".strip()


def _declared(group: _Group, prefix: str) -> Iterator[Spec]:
    for name, field in type(group).model_fields.items():
        value = getattr(group, name)
        if isinstance(value, _Group):
            yield from _declared(value, f"{prefix}{name}.")
        elif not field.exclude:
            extra: Any = field.json_schema_extra
            if prefix == "drives.human.":
                extra = extra | {"source": "ours"}
            yield Spec(prefix + name, value, field.description or "", **extra)


@cache
def specs() -> dict[str, Spec]:
    return {spec.key: spec for spec in _declared(Params(), "")}
