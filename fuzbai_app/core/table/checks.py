"""What makes a table impossible. Each refusal names the key of the table file that is at fault."""

from itertools import pairwise
from typing import TYPE_CHECKING

from fuzbai_app.core.table import ramps
from fuzbai_app.core.table.rod import RodLayout
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import is_plain

if TYPE_CHECKING:
    from fuzbai_app.core.table.table import Table

MAX_NAME, MAX_NOTE = 80, 1000
MAX_FIGURES = 6
# In m, or kg for the mass.
LIMITS = {
    "length": (0.3, 3.0),
    "width": (0.15, 2.0),
    "goal_width": (0.05, 0.6),
    "goal_height": (0.03, 0.15),
    "wall_height": (0.04, 0.3),
    "ball_diameter": (0.01, 0.06),
    "ball_mass": (0.002, 0.1),
}
ROD_LIMITS = {"x": (0.04, 3.0), "spacing": (0.0, 1.0), "travel": (0.02, 1.0), "first_offset": (0.0, 2.0)}
_LOWEST_WALL = 0.1  # that can bear a rod
PLAYABLE_BALL = 0.028, 0.042  # a smaller one slips under the feet, and a larger one can't be stopped under them


def _mm(metres: float) -> str:
    return f"{metres * 1000:.0f} mm"


def _check_range(key: str, value: float, low: float, high: float) -> None:
    if low <= value <= high:
        return
    unit, smaller = ("kg", "grams") if key == "ball_mass" else ("m", "millimetres")
    hint = f" Is it in {smaller}? Write {value / 1000:g}." if value > high and low <= value / 1000 <= high else ""
    raise FuzbaiError(f"{key} must be from {low:g} to {high:g} {unit}, not {value:g}.{hint}")


def check_table(table: "Table") -> None:
    if not (table.name.strip() and is_plain(table.name) and len(table.name) <= MAX_NAME):
        raise FuzbaiError(f"name must be one line of 1 to {MAX_NAME} characters.")
    if len(table.note) > MAX_NOTE:
        raise FuzbaiError(f"note must be at most {MAX_NOTE} characters.")
    for key, limits in LIMITS.items():
        _check_range(key, getattr(table, key), *limits)
    if table.goal_width >= table.width:
        raise FuzbaiError(f"goal_width ({_mm(table.goal_width)}) must be less than width ({_mm(table.width)}).")
    if min(table.goal_width, table.goal_height) <= table.ball_diameter:
        raise FuzbaiError("The ball doesn't fit the goal: goal_width and goal_height must be above ball_diameter.")
    if table.goal_height >= table.wall_height:
        raise FuzbaiError("goal_height must be less than wall_height.")
    if not table.layout:
        return
    if len(table.layout) != len(Role):
        raise FuzbaiError(f"A team has four rods, not {len(table.layout)}.")
    _check_range("ball_diameter", table.ball_diameter, *PLAYABLE_BALL)
    _check_range("wall_height", table.wall_height, _LOWEST_WALL, LIMITS["wall_height"][1])
    if table.ramps and table.width < 2 * ramps.CORNER_WIDTH:
        raise FuzbaiError(f"ramps need a width of {_mm(2 * ramps.CORNER_WIDTH)} or more. Set ramps = false.")
    for role, rod in zip(Role, table.layout, strict=True):
        _check_rod(table, role.label, rod)
    _check_order(table)


def _check_rod(table: "Table", name: str, rod: RodLayout) -> None:
    for key, limits in ROD_LIMITS.items():
        if (value := getattr(rod, key)) is not None:
            _check_range(f"{name}.{key}", value, *limits)
    if not 1 <= rod.figures <= MAX_FIGURES:
        raise FuzbaiError(f"{name}.figures must be from 1 to {MAX_FIGURES}, not {rod.figures}.")
    closest = table.figure.foot_width + table.ball_diameter
    if rod.figures > 1 and rod.spacing <= closest:
        raise FuzbaiError(
            f"{name}.spacing is {_mm(rod.spacing)}, but {rod.figures} figures need over {_mm(closest)} "
            "from middle to middle, or no ball passes between them."
        )
    first, body = rod.first(table.width), table.figure.shoulder_width
    beyond = body / 2 - min(first, table.width - first - rod.span)
    if beyond > 1e-9:
        keys = "travel, spacing or figures" if rod.first_offset is None else "first_offset, travel, spacing or figures"
        raise FuzbaiError(
            f"The {name}'s figures would go {_mm(beyond)} through a wall: they sweep {_mm(rod.span + body)} "
            f"of a field {_mm(table.width)} wide. Change its {keys}."
        )


def _check_order(table: "Table") -> None:
    red = [(rod.x, Team.RED, role) for role, rod in zip(Role, table.layout, strict=True)]
    blue = [(table.length - x, Team.BLUE, role) for x, _, role in red]
    # The other half is this one turned round.
    half = [red[0], red[1], blue[3], red[2], blue[2]]
    closest = table.figure.foot_bottom + table.rod_radius
    for (x0, team0, role0), (x1, team1, role1) in pairwise(half):
        if x1 - x0 > closest:
            continue
        keys = " and ".join(sorted({f"{role.label}.x" for role in (role0, role1)}))
        places = f"{team0.label}'s {role0.label} is at {_mm(x0)} and {team1.label}'s {role1.label} at {_mm(x1)}"
        if x1 <= x0:
            raise FuzbaiError(
                f"The rods are out of order: {places}, which must lie beyond it. Check {keys} and length."
            )
        raise FuzbaiError(f"Two rods are too close for a figure to turn: {places}. Check {keys} and length.")
