"""`/geometry.json`: a table's dimensions in millimetres, written and read."""

from dataclasses import replace

import pydantic

from fuzbai_app.core.config.table_file import table_from_toml, table_to_toml
from fuzbai_app.core.table.rod import OWN_INDICES, ROD_TEAMS, RodLayout
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.network.wire.commands import checked_body
from fuzbai_app.network.wire.state import Json
from fuzbai_app.runtime.errors import FuzbaiError

_BALL_SHORTFALL = 1  # mm: the lab gives 34 for its ball of 35


class _Field(pydantic.BaseModel):
    dimension_x: float
    dimension_y: float


class _WireRod(pydantic.BaseModel):
    team: str
    position: float
    travel: float
    players: int
    first_offset: float
    spacing: float


class _Geometry(pydantic.BaseModel):
    field: _Field
    goal_width: float
    ball_size: float
    rods: list[_WireRod]
    table_file: str = ""


def geometry(table: Table) -> Json:
    """Describes a table as the lab does, with each rod's offset in its team's view. The last three keys are ours."""
    rods = [
        {
            "id": rod.index + 1,
            "team": rod.team.label,
            "position": round(rod.x * 1000),
            "travel": round(rod.travel * 1000),
            "players": rod.figures,
            "first_offset": round(table.own_rods[rod.role - 1].first * 1000),
            "spacing": round(rod.spacing * 1000),
        }
        for rod in table.rods
    ]
    return {
        "field": {"dimension_x": round(table.length * 1000), "dimension_y": round(table.width * 1000)},
        "goal_width": round(table.goal_width * 1000),
        "ball_size": round(table.ball_diameter * 1000) - _BALL_SHORTFALL,
        "ball_color": "white",
        "rods": rods,
        "name": table.name,
        "ramps": table.ramps,
        "table_file": table_to_toml(table),  # all of it, and unrounded
    }


def read_geometry(body: bytes) -> Table:
    """With only the lab's keys, the table is FuzbAI's if its numbers match, and otherwise one without ramps."""
    given = checked_body(_Geometry, body)
    table = table_from_toml(given.table_file, "table_file") if given.table_file else _from_lab_keys(given)
    if not table.has_rods:
        raise FuzbaiError("It describes a table without rods.")
    return table


def _from_lab_keys(given: _Geometry) -> Table:
    rods = sorted(given.rods, key=lambda rod: rod.position)
    if [rod.team.lower() for rod in rods] != [team.label for team in ROD_TEAMS]:
        raise FuzbaiError("It does not describe eight rods in the usual order.")
    red = [rods[index] for index in OWN_INDICES]
    field = given.field
    table = Table(
        f"Table of {field.dimension_x:.0f} × {field.dimension_y:.0f} mm",
        field.dimension_x / 1000,
        field.dimension_y / 1000,
        given.goal_width / 1000,
        (given.ball_size + _BALL_SHORTFALL) / 1000,
        ramps=False,
        layout=tuple(
            RodLayout(rod.position / 1000, rod.players, rod.spacing / 1000, rod.travel / 1000, rod.first_offset / 1000)
            for rod in red
        ),
        note="From its /geometry.json, which tells of no ramps.",
    )
    return FUZBAI if table.same_as(replace(FUZBAI, ramps=False)) else table
