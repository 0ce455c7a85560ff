"""All that the batch engine keeps for one table. These classes only lay the records out."""

import math

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import shapes
from fuzbai_app.core.physics.ball import Ball, Rolling
from fuzbai_app.core.physics.cameras import HISTORY, delay_in_ticks, noise_widths
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.physics.motion import GRAVITY
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.table import FUZBAI, Table

SURFACES: tuple[shapes.Surface, ...] = ("floor", "wall", "figure", "pocket")
FLOOR, WALL, FIGURE, POCKET = range(4)
MOST_CONTACTS, FIGURE_PARTS = 6, 5


class Solid:
    """A box of the cabinet, about the centre spot."""

    def __init__(self, box: shapes.Box) -> None:
        self.low = [float(centre - half) for centre, half in zip(box.centre, box.half, strict=True)]
        self.high = [float(centre + half) for centre, half in zip(box.centre, box.half, strict=True)]
        self.surface = SURFACES.index(box.surface)


class Cabinet:
    """What all tables of a batch share. The cabinet is symmetric, so one quarter of it serves."""

    def __init__(self, table: Table) -> None:
        self.has_rods = table.has_rods
        self.solids = [Solid(box) for box in shapes.cabinet(table) if min(box.centre[:2]) >= 0]
        self.table = table if table.has_rods else _with_idle_rods(table)


def _with_idle_rods(table: Table) -> Table:
    """A record needs eight rods. With `has_rods` false, nothing looks at them."""
    filled = object.__new__(Table)
    for name in Table.__slots__:
        value = getattr(table, name)
        object.__setattr__(filled, name, getattr(FUZBAI, name) if value == () else value)
    return filled


class PhysicsParams:
    """One table's parameters, as the engine uses them."""

    def __init__(self, params: Params, table: Table) -> None:
        pairs = params.floor, params.wall, params.figure
        self.rolling = Rolling(params, table.ball_radius)
        self.restitution = [*(float(pair.restitution) for pair in pairs), shapes.POCKET_RESTITUTION]
        self.friction = [*(float(pair.friction) for pair in pairs), shapes.POCKET_FRICTION]
        self.gx, self.gy = (GRAVITY * math.sin(tilt) for tilt in (params.table.tilt_x, params.table.tilt_y))
        self.gz = -math.sqrt(GRAVITY**2 - self.gx**2 - self.gy**2)
        cameras = params.cameras
        self.lag, self.between = delay_in_ticks(cameras.delay)
        self.delay, self.jitter, self.dropped = float(cameras.delay), float(cameras.jitter), float(cameras.dropped)
        self.frames_kept = delay_in_ticks(cameras.delay + cameras.jitter)[0] + 2
        self.offset = [float(cameras.offset_x), float(cameras.offset_y)]
        # Training gives some tables other figures than the agents plan with, which reach this much further at most.
        self.figure, self.extra_reach = table.figure, 0.0
        self.noise, self.wrap_angles = noise_widths(params), cameras.wrap_angles


class Contact:
    """Impulses are for each kilogram of ball."""

    def __init__(self) -> None:
        self.nx = self.ny = self.nz = 0.0  # toward the ball
        self.depth = self.friction = 0.0
        self.wanted = 0.0  # the speed at which the two should part
        self.push = self.rub_x = self.rub_y = self.rub_z = 0.0
        # Of a contact with a figure: its place about the rod's axis, and the rod's share in each direction's give.
        self.lever_x = self.lever_z = self.lever = self.press_give = self.rub_give = 0.0


class HeldRod:
    """A rod that the ball has met in this tick. Its drive's profile runs on, and this is where it really is."""

    def __init__(self) -> None:
        self.index = -1  # for none
        self.position = self.angle = 0.0
        self.sliding = self.turning = 0.0  # m/s and rad/s


class TableState:
    def __init__(self, params: Params, table: Table) -> None:
        self.ball = Ball()
        self.ticks = self.key = 0
        self.touched = 0  # a bit for each rod whose figure pushed on the ball in the last tick
        self.settings = PhysicsParams(params, table)
        self.drives = [Drive(rod, params.drives) for rod in table.rods or FUZBAI.rods]
        self.advanced = [0] * at.ROD_COUNT  # how far into this tick each drive has been moved
        self.held = HeldRod()

        self.seen_ball = np.array([[math.nan] * 4 + [0.0]] * 2)
        self.late = np.zeros(at.FRAME_SIZE)  # the frame that the cameras show now
        self.picture = 0  # its number, from which its noise follows
        self.rows, self.rows_fresh = np.zeros((2, at.SEEN_SIZE)), False
        # A ring of past frames, of which only as many are used as the delay needs.
        self.newest = 0
        self.history = np.zeros((HISTORY, at.FRAME_SIZE))

        # Few ticks need these, so they lie beyond the part of the record that is prefetched.
        self.contacts = [Contact() for _ in range(MOST_CONTACTS)]
        self.on_figure, self.figure_contacts = 0, [Contact() for _ in range(FIGURE_PARTS)]
