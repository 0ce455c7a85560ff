"""One step of a ball that may touch something: impulses with friction, found by turns as Bullet finds them."""

from dataclasses import dataclass

from fuzbai_app.core.physics.ball import Ball
from fuzbai_app.core.physics.drives import TORQUE, Axis
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.value import Value
from fuzbai_app.engines.batch.contacts import LEAST_BOUNCE, length, touch_cabinet
from fuzbai_app.engines.batch.state import FIGURE, Cabinet, Contact, TableState

_SPIN_GAIN = 2.5  # a solid ball's mass times its radius squared, over its inertia
_RECOVERY = 10.0  # 1/s: the share of an overlap that is undone, as Bullet is set up to do
_SLOP = 1e-5  # m of overlap that is left alone
_SETTLED = 2e-4  # m/s; a pass that changes less is the last
_PASSES, _PASSES_WITH_FIGURE = 6, 50
_ON_PROFILE = 2e-5
_HALF_STEP = 0.0005  # s


@dataclass(slots=True)
class Motor(Value):
    wanted: float  # speed
    most: float  # by which it can change the speed in this step

    def driven(self, speed: float) -> float:
        return min(speed + self.most, max(speed - self.most, self.wanted))


def _press(ball: Ball, contact: Contact, surface_speed: float, give: float) -> float:
    """Bring the speed along the normal to what is wanted, and give the impulse. `give` is the surface's share."""
    parting = ball.vx * contact.nx + ball.vy * contact.ny + ball.vz * contact.nz - surface_speed
    push = max(0.0, contact.push + (contact.wanted - parting) / (1 + give))
    change, contact.push = push - contact.push, push
    ball.vx += change * contact.nx
    ball.vy += change * contact.ny
    ball.vz += change * contact.nz
    return change


def _rub(
    ball: Ball, radius: float, contact: Contact, ux: float, uy: float, uz: float, give: float
) -> tuple[float, float, float]:
    """Stop the slip over a surface that moves at u, as far as friction allows, and give the impulse."""
    nx, ny, nz = contact.nx, contact.ny, contact.nz
    sx = ball.vx - radius * (ball.wy * nz - ball.wz * ny) - ux
    sy = ball.vy - radius * (ball.wz * nx - ball.wx * nz) - uy
    sz = ball.vz - radius * (ball.wx * ny - ball.wy * nx) - uz
    normal, ease = sx * nx + sy * ny + sz * nz, 1 / (1 + _SPIN_GAIN + give)
    x = contact.rub_x - (sx - normal * nx) * ease
    y = contact.rub_y - (sy - normal * ny) * ease
    z = contact.rub_z - (sz - normal * nz) * ease
    most = contact.friction * contact.push
    if x * x + y * y + z * z > most * most:
        share = most / length(x, y, z)
        x, y, z = x * share, y * share, z * share
    px, py, pz = x - contact.rub_x, y - contact.rub_y, z - contact.rub_z
    contact.rub_x, contact.rub_y, contact.rub_z = x, y, z
    ball.vx += px
    ball.vy += py
    ball.vz += pz
    gain = _SPIN_GAIN / radius
    ball.wx -= (ny * pz - nz * py) * gain
    ball.wy -= (nz * px - nx * pz) * gain
    ball.wz -= (nx * py - ny * px) * gain
    return px, py, pz


def _pass_over_cabinet(state: TableState, radius: float, count: int) -> float:
    """Gives the size of what it changed."""
    changed = 0.0
    for index in range(count):
        contact = state.contacts[index]
        changed += abs(_press(state.ball, contact, 0.0, 0.0))
        px, py, pz = _rub(state.ball, radius, contact, 0.0, 0.0, 0.0, 0.0)
        changed += abs(px) + abs(py) + abs(pz)
    return changed


def _fall(state: TableState, seconds: float) -> None:
    ball, settings = state.ball, state.settings
    ball.vx += settings.gx * seconds
    ball.vy += settings.gy * seconds
    ball.vz += settings.gz * seconds


def _move(state: TableState, count: int, seconds: float) -> None:
    ball, supported = state.ball, False
    for index in range(count):
        contact = state.contacts[index]
        out = max(0.0, contact.depth - _SLOP) * _RECOVERY * seconds
        ball.x += contact.nx * out
        ball.y += contact.ny * out
        ball.z += contact.nz * out
        supported |= contact.nz > 0.7
    ball.x += ball.vx * seconds
    ball.y += ball.vy * seconds
    ball.z += ball.vz * seconds
    if supported:
        state.settings.rolling.resist(ball, seconds)


def step_alone(cabinet: Cabinet, state: TableState, seconds: float) -> None:
    """A ball that touches no figure."""
    count = touch_cabinet(cabinet, state)
    _fall(state, seconds)
    for _ in range(min(_PASSES, count * count * 2 - 1)):
        if _pass_over_cabinet(state, cabinet.table.ball_radius, count) < _SETTLED:
            break
    _move(state, count, seconds)


def _speed_in_last_step(axis: Axis) -> float:
    """Bullet's joint has the mean speed of its last step, which is less than the profile's while that gathers speed."""
    limit = axis.top_speed * axis.share
    return 2 * axis.speed - advance(axis.place, axis.speed, axis.target, limit, axis.acceleration, _HALF_STEP)[1]


def hold_rod(state: TableState, index: int) -> None:
    if state.held.index != index:
        release_rod(state)
        held, drive = state.held, state.drives[index]
        held.index, held.position, held.angle = index, drive.slide.place, drive.turn.place
        held.sliding, held.turning = drive.slide.speed * drive.rod.travel, drive.turn.speed
        if state.advanced[index]:  # Bullet starts each tick from the profile
            held.turning = _speed_in_last_step(drive.turn)


def release_rod(state: TableState) -> None:
    """Where the ball held the rod back, the profile starts anew from where the rod really is."""
    held = state.held
    if held.index < 0:
        return
    drive, held.index = state.drives[held.index], -1
    slide, turn = drive.slide, drive.turn
    if abs(held.position - slide.place) > _ON_PROFILE:
        slide.place, slide.speed, slide.moving = held.position, held.sliding / drive.rod.travel, True
        drive.meet_end_stops()
    if abs(held.angle - turn.place) > _ON_PROFILE:
        turn.place, turn.speed, turn.moving = held.angle, held.turning, True


def step_with_rod(cabinet: Cabinet, state: TableState, touching: bool, seconds: float) -> bool:
    """The ball and the held rod, which it may be `touching`. Tells whether the figure pushed.

    The motors follow the drive's profile as far as their force allows, so a rod gives way and stalls.
    """
    table, held, drive = cabinet.table, state.held, state.drives[state.held.index]
    position, angle = drive.slide.place, drive.turn.place
    drive.advance(seconds)
    slide = Motor(
        (drive.slide.place - position) * drive.rod.travel / seconds,
        drive.force / table.moving_mass(drive.rod) * seconds,
    )
    turn = Motor((drive.turn.place - angle) / seconds, TORQUE / table.rod_inertia * seconds)
    pushed = False
    if touching:
        pushed = _meet_figure(cabinet, state, drive.rod, slide, turn, seconds)
    else:
        step_alone(cabinet, state, seconds)
    held.sliding, held.turning = slide.driven(held.sliding), turn.driven(held.turning)
    held.position += held.sliding * seconds / drive.rod.travel
    held.angle += held.turning * seconds
    return pushed


def _prepare(table: Table, state: TableState, rod: Rod, contact: Contact, slide_give: float, turn_give: float) -> None:
    ball, held, nx, ny, nz = state.ball, state.held, contact.nx, contact.ny, contact.nz
    lever_x = contact.lever_x = ball.x - rod.x - nx * table.ball_radius
    lever_z = contact.lever_z = ball.z - table.rod_height - nz * table.ball_radius
    lever = contact.lever = lever_z * nx - lever_x * nz
    contact.press_give = slide_give * ny * ny + turn_give * lever * lever
    contact.rub_give = max(slide_give, turn_give * (lever_x * lever_x + lever_z * lever_z - lever * lever))
    closing = held.sliding * ny + held.turning * lever - (ball.vx * nx + ball.vy * ny + ball.vz * nz)
    contact.wanted = closing * state.settings.restitution[FIGURE] if closing > LEAST_BOUNCE else 0.0
    contact.wanted += max(0.0, contact.depth - _SLOP) * _RECOVERY
    contact.friction = state.settings.friction[FIGURE]
    contact.push = contact.rub_x = contact.rub_y = contact.rub_z = 0.0


def _meet_figure(cabinet: Cabinet, state: TableState, rod: Rod, slide: Motor, turn: Motor, seconds: float) -> bool:
    """Leaves the held rod with the speeds that it would have without its motors."""
    table, ball, held, radius = cabinet.table, state.ball, state.held, cabinet.table.ball_radius
    # What an impulse on the ball does to the rod's two speeds.
    slide_give, turn_give = table.ball_mass / table.moving_mass(rod), table.ball_mass / table.rod_inertia
    for index in range(state.on_figure):
        _prepare(table, state, rod, state.figure_contacts[index], slide_give, turn_give)
    count = touch_cabinet(cabinet, state)
    _fall(state, seconds)
    sliding, turning, pushed = held.sliding, held.turning, False
    for _ in range(_PASSES_WITH_FIGURE):
        changed = 0.0
        for index in range(state.on_figure):
            contact = state.figure_contacts[index]
            surface = slide.driven(sliding) * contact.ny + turn.driven(turning) * contact.lever
            push = _press(ball, contact, surface, contact.press_give)
            sliding -= push * contact.ny * slide_give
            turning -= push * contact.lever * turn_give
            changed += abs(push)
        changed += _pass_over_cabinet(state, radius, count)
        for index in range(state.on_figure):
            contact, turned = state.figure_contacts[index], turn.driven(turning)
            if contact.push > 0.0 or contact.rub_x or contact.rub_y or contact.rub_z:
                ux, uz = turned * contact.lever_z, -turned * contact.lever_x
                px, py, pz = _rub(ball, radius, contact, ux, slide.driven(sliding), uz, contact.rub_give)
                sliding -= py * slide_give
                turning -= (contact.lever_z * px - contact.lever_x * pz) * turn_give
                changed += abs(px) + abs(py) + abs(pz)
                pushed = True
        if changed < _SETTLED:
            break
    held.sliding, held.turning = sliding, turning
    _move(state, count, seconds)
    return pushed
