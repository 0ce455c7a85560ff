"""All that one picture of the table shows, and a running game as an audience sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats, Frame, Observation
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import CameraPose

TRAIL_SECONDS = 0.22
MARK = "#ffc53d"
TEAM_COLOURS = ("#e5484d", "#3e8ef7")
CAMERA_COLOURS = ("#ffc53d", "#d78cff")
_ROUND = np.linspace(0, 2 * np.pi, 33)


@dataclass(frozen=True)
class Ribbon:
    """A path drawn on the table."""

    points: Floats  # (n, 3)
    colour: str
    width: float = 0.005
    fades: bool = False
    opacity: float = 0.95


@dataclass(frozen=True)
class Ghost:
    """A see-through ball, such as the one a camera reports."""

    position: Floats
    colour: str


@dataclass(frozen=True)
class GhostRod:
    """See-through figures, upright, where a rod might have stood."""

    index: int
    position: float


@dataclass(frozen=True)
class Scene:
    frame: Frame = field(default_factory=Frame.empty)
    table: Table = FUZBAI
    held: Sequence[int] = ()
    ribbons: Sequence[Ribbon] = ()
    ghosts: Sequence[Ghost] = ()
    ghost_rods: Sequence[GhostRod] = ()
    score: tuple[int, int] | None = None  # on the cabinet's counters; None leaves their beads off
    drives: tuple[Team, ...] = (Team.RED,)  # whose rods end in drives, and not in handles
    camera: CameraPose | None = None  # a replay's, in place of the viewer's own


@dataclass(frozen=True)
class ShownTable:
    """All that is shown of one table. Each message is complete, so any of them may be dropped."""

    title: str  # also tells it from the other tables
    names: tuple[str, str]
    table: Table
    stamp: float  # the frame's perf_counter, which all processes share
    frame: Frame
    board: Scoreboard
    calls: tuple[Event, ...]  # the latest, oldest first
    stale: bool = False  # a live table that sends nothing
    unpaced: bool = False
    early_end: str = ""  # why its game was not played to the end


def trail(points: Floats) -> Ribbon:
    """Leaves out the moments at which the ball wasn't seen."""
    return Ribbon(points[np.isfinite(points).all(axis=1)], "#ffffff", 0.022, fades=True)


def ring(x: float, y: float, radius: float, colour: str, width: float = 0.004, z: float = 0.002) -> Ribbon:
    points = np.column_stack([x + radius * np.cos(_ROUND), y + radius * np.sin(_ROUND), np.full(len(_ROUND), z)])
    return Ribbon(points, colour, width)


def camera_ghosts(table: Table, seen: Observation) -> list[Ghost]:
    views = zip(seen.ball_position, seen.ball_size, CAMERA_COLOURS, strict=True)
    return [Ghost(np.append(position, table.ball_radius), colour) for position, size, colour in views if size > 0]


def between(before: Frame, after: Frame, share: float) -> Frame:
    """A frame partway between two. A ball that appears or vanishes does so at once."""
    moved = after.ball_position - before.ball_position
    turned = wrap_angle(after.rod_angle - before.rod_angle)
    back = 1.0 - share
    return Frame(
        after.time - (after.time - before.time) * back,
        after.ball_position - moved * back if np.abs(moved).max() < 0.3 else after.ball_position,
        after.ball_velocity,
        after.rod_position - np.nan_to_num(after.rod_position - before.rod_position) * back,
        after.rod_angle - np.nan_to_num(turned) * back,
    )
