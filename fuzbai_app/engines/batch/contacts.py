"""Where the ball touches the cabinet, the ramps, a rod or a figure. The solids are those that Bullet is given."""

import math

from fuzbai_app.core.physics.shapes import HEAD_SHARE
from fuzbai_app.core.table import ramps
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.engines.batch.state import FIGURE, FIGURE_PARTS, FLOOR, MOST_CONTACTS, Cabinet, Solid, TableState

TOUCHING = 1e-7  # m
LEAST_BOUNCE = 0.04  # m/s; a slower ball doesn't bounce, as in Bullet

# The gap to a part of a figure, and the direction from it to the ball: down the figure, across, and along the rod.
Nearest = tuple[float, float, float, float]


def length(x: float, y: float, z: float = 0.0) -> float:
    """Quicker than `hypot`, which guards against an overflow that can't happen here."""
    return math.sqrt(x * x + y * y + z * z)


def _add(state: TableState, count: int, surface: int, depth: float, nx: float, ny: float, nz: float) -> int:
    if depth < -TOUCHING or count == MOST_CONTACTS:
        return count
    contact, ball = state.contacts[count], state.ball
    closing = -(ball.vx * nx + ball.vy * ny + ball.vz * nz)
    contact.nx, contact.ny, contact.nz, contact.depth = nx, ny, nz, depth
    contact.wanted = closing * state.settings.restitution[surface] if closing > LEAST_BOUNCE else 0.0
    contact.friction = state.settings.friction[surface]
    contact.push = contact.rub_x = contact.rub_y = contact.rub_z = 0.0
    return count + 1


def touch_cabinet(cabinet: Cabinet, state: TableState) -> int:
    """Fill in the twin's contacts with all that stands still, and give their number."""
    table, ball = cabinet.table, state.ball
    radius, count = table.ball_radius, 0
    x, y = ball.x - table.length / 2, ball.y - table.middle
    side_x, side_y = math.copysign(1.0, x), math.copysign(1.0, y)
    from_end, from_side = table.length / 2 - abs(x), table.middle - abs(y)
    if from_end > radius and from_side > radius and ball.z > 0:
        count = _add(state, count, FLOOR, radius - ball.z, 0.0, 0.0, 1.0)
    else:
        for solid in cabinet.solids:
            depth, nx, ny, nz = _into_solid(solid, abs(x), abs(y), ball.z, radius)
            count = _add(state, count, solid.surface, depth, nx * side_x, ny * side_y, nz)
    if table.ramps and from_end > 0 and from_side > 0 and ball.z > 0:
        if from_side < ramps.EDGE_Y + radius:
            for _, q, r in ramps.SIDE_PLANES:
                upward = 1 / length(1.0, q)
                depth = radius - (ball.z - q * from_side - r) * upward
                count = _add(state, count, FLOOR, depth, 0.0, q * upward * side_y, upward)
        if from_end < ramps.EDGE_X + ramps.LEAD and from_side < ramps.CORNER_WIDTH:
            depth, nx, ny, nz = _into_corner(from_end, from_side, ball.z, radius)
            count = _add(state, count, FLOOR, depth, nx * side_x, ny * side_y, nz)
    if cabinet.has_rods and ball.z > table.rod_height - table.rod_radius - radius and from_side > 0:
        ahead, above = ball.x - table.nearest_rod(ball.x).x, ball.z - table.rod_height
        distance = length(ahead, above) + 1e-12
        count = _add(
            state, count, FIGURE, radius + table.rod_radius - distance, ahead / distance, 0.0, above / distance
        )
    return count


def _into_solid(solid: Solid, x: float, y: float, z: float, radius: float) -> Nearest:
    low, high = solid.low, solid.high
    dx = x - min(high[0], max(low[0], x))
    dy = y - min(high[1], max(low[1], y))
    dz = z - min(high[2], max(low[2], z))
    if max(abs(dx), abs(dy), abs(dz)) > radius + TOUCHING:
        return -1.0, 0.0, 0.0, 1.0
    distance = length(dx, dy, dz)
    if distance > 0.0:
        return radius - distance, dx / distance, dy / distance, dz / distance
    # The centre is inside, so the way out is through the nearest of the faces that the field can see.
    inward, sideways, upward = x - low[0], y - low[1], high[2] - z
    if upward <= min(inward, sideways):
        return radius + upward, 0.0, 0.0, 1.0
    return (radius + inward, -1.0, 0.0, 0.0) if inward < sideways else (radius + sideways, 0.0, -1.0, 0.0)


def _into_corner(from_end: float, from_side: float, z: float, radius: float) -> Nearest:
    """The ramp is convex, so the face that the ball is furthest above is the one that it meets."""
    nearest = math.inf, 0.0, 0.0, 1.0
    for p, q, r in ramps.CORNER_PLANES:
        upward = 1 / length(1.0, p, q)
        depth = radius - (z - p * from_end - q * from_side - r) * upward
        if depth < nearest[0]:
            nearest = depth, p * upward, q * upward, upward
    return nearest


def _beyond(shape: Figure, down: float, across: float, along: float) -> Nearest:
    """From how far the ball's centre lies outside a part that has been shrunk by its rounding."""
    along = max(0.0, along + shape.rounding)
    distance = length(down, across, along)
    if distance < 1e-9:
        return -shape.rounding, 0.0, 1.0, 0.0
    return distance - shape.rounding, down / distance, across / distance, along / distance


def _to_box(
    shape: Figure, down: float, across: float, along: float, top: float, bottom: float, depth: float
) -> Nearest:
    outside = down - min(bottom - shape.rounding, max(top + shape.rounding, down))
    return _beyond(shape, outside, max(0.0, across - depth / 2 + shape.rounding), along)


def _to_leg(shape: Figure, down: float, across: float, along: float) -> Nearest:
    taper = (shape.leg_depth_top - shape.leg_depth_bottom) / 2 / (shape.leg_bottom - shape.leg_top)
    out = across - shape.leg_depth_top / 2 + shape.rounding + taper * (down - shape.leg_top)
    nearest_down = down - max(0.0, out) * taper / (1 + taper * taper)
    shift = down - min(shape.leg_bottom - shape.rounding, max(shape.leg_top, nearest_down))
    return _beyond(shape, shift, max(0.0, out - taper * shift), along - shape.leg_width / 2)


def _to_part(shape: Figure, part: int, down: float, across: float, along: float) -> Nearest:
    """The parts are tip, foot, leg, body and head. `across` and `along` are not negative."""
    if part == 0:
        share = max(0.0, 1 - (shape.foot_depth / 2 - shape.rounding) / length(down - shape.toe, across))
        return _beyond(shape, (down - shape.toe) * share, across * share, along - shape.foot_width / 2)
    if part == 1:
        return _to_box(shape, down, across, along - shape.foot_width / 2, shape.leg_bottom, shape.toe, shape.foot_depth)
    if part == 2:
        return _to_leg(shape, down, across, along)
    if part == 3:
        width = shape.shoulder_width
        return _to_box(shape, down, across, along - width / 2, -shape.leg_top, shape.leg_top, shape.shoulder_depth)
    skull = 2 * HEAD_SHARE * shape.shoulder_depth
    return _to_box(shape, down, across, along - skull / 2, -shape.head_top, 0.0, skull)


def touch_figure(table: Table, state: TableState, rod: Rod, beside: float, angle: float) -> float:
    """No more than the gap to the figure that the ball is `beside`. Each part that it touches gets a contact."""
    ball, shape, radius = state.ball, state.settings.figure, table.ball_radius
    ahead, below = ball.x - rod.x, table.rod_height - ball.z
    sin, cos = math.sin(angle), math.cos(angle)
    down, across = below * cos - ahead * sin, ahead * cos + below * sin
    parts = FIGURE_PARTS
    if below > shape.head_top + 2 * radius:  # too low for body and head
        parts = 3
        past_toe = max(0.0, down - shape.toe, shape.leg_top - down)
        half_depth = shape.foot_depth / 2 if down > shape.leg_bottom else shape.leg_depth_top / 2
        roughly = length(past_toe, across) - half_depth - radius
        if roughly > 0.002:
            return roughly - 0.001
    least, state.on_figure = math.inf, 0
    for part in range(parts):
        distance, downward, outward, along = _to_part(shape, part, down, abs(across), abs(beside))
        least = min(least, distance - radius)
        if distance - radius <= TOUCHING:
            contact, outward = state.figure_contacts[state.on_figure], math.copysign(outward, across)
            contact.nx, contact.nz = outward * cos - downward * sin, -outward * sin - downward * cos
            contact.ny, contact.depth = math.copysign(along, beside), radius - distance
            state.on_figure += 1
    return least
