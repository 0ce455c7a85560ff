"""Ball and rods in motion. Bullet settles every contact; what touches nothing moves in closed form."""

import math
from itertools import pairwise

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics.ball import ROOM_FLOOR, Ball, Rolling
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.engines.bullet.engine import STEP
from fuzbai_app.engines.bullet.scene import BulletScene

_STEPS = round(TICK / STEP)
_MARGIN = 0.001
# Bullet lets a resting ball sink this far, and counts it as in the air above.
_SUNK = 1.1e-5

# How near a figure comes, its rod's drive, and its number on the rod.
Threat = tuple[float, Drive, int]


class World:
    def __init__(self, params: Params, table: Table, *, rods: bool = True, closed_form: bool = True) -> None:
        self.ball = Ball()
        # On a field for the ball alone, the rods move but touch nothing.
        self.drives = [Drive(rod, params.drives) for rod in table.rods or FUZBAI.rods]
        self.watch_contacts = False
        self.contacts: set[int] = set()  # rods that touched the ball in the last tick, if watched
        self._wants_rods, self._closed_form = rods, closed_form
        self._build(params, table)
        self._rolling = Rolling(params, table.ball_radius)

    def _build(self, params: Params, table: Table) -> None:
        self.table, self._rods = table, self._wants_rods and table.has_rods
        self._scene = BulletScene(params, table, self._rods)
        # A figure can touch no ball further than this from its axis, which may be past halfway to the next rod.
        self._sweep = table.figure.foot_bottom + table.ball_radius
        closest = min((b.x - a.x for a, b in pairwise(table.rods)), default=0.0)
        self._overhang = max(0.0, self._sweep - closest / 2) + 0.003

    def close(self) -> None:
        self._scene.close()

    def configure(self, params: Params, table: Table) -> None:
        """The table may change its field, but not the layout of its rods."""
        if table != self.table:
            self._scene.close()
            self._build(params, table)
        self._scene.configure(params)
        self._rolling = Rolling(params, table.ball_radius)
        for drive in self.drives:
            drive.configure(params.drives, drive.human)

    def tick(self) -> None:
        self.contacts.clear()
        if self.ball.z > ROOM_FLOOR:
            self.advance(_STEPS)
        else:  # out of play, or fallen off the table
            self.ball.vx = self.ball.vy = self.ball.vz = self.ball.z * 0.0
            for drive in self.drives:
                drive.advance(TICK)

    def advance(self, steps: int) -> None:
        ball, table, seconds = self.ball, self.table, steps * STEP
        # Spin turns into speed at a contact, so it counts too.
        spin = 0.3 * table.ball_radius * math.hypot(ball.wx, ball.wy, ball.wz)
        speed = math.hypot(ball.vx, ball.vy, ball.vz)
        path = speed * seconds + _MARGIN
        clear = (
            abs(ball.z - table.ball_radius) < 5e-4
            and abs(ball.vz) < 0.01
            and ball.z < table.ball_radius + 1e-5
            and table.clearance(ball.x, ball.y) > path
        )
        threats = self._threats(path if clear else path + spin * seconds, seconds) if self._rods else []
        if threats and steps > 1 and (len(threats) > 1 or self._may_reach_another(threats[0], speed + spin, seconds)):
            self.advance(steps // 2)
            self.advance(steps - steps // 2)
            return

        engaged = None
        if clear and not threats and self._closed_form:
            self._rolling.roll(ball, seconds)
        else:
            if ball.z == table.ball_radius:
                ball.z -= _SUNK
            self._resist(seconds / 2)
            if threats:
                _, engaged, figure = min(threats, key=lambda threat: threat[0])
                if self._scene.meet(ball, engaged, figure, steps, self.watch_contacts):
                    self.contacts.add(engaged.rod.index)
            else:
                self._scene.fly(ball, steps)
            self._resist(seconds / 2)
        for drive in self.drives:
            if (drive.slide.moving or drive.turn.moving) and drive is not engaged:
                drive.advance(seconds)

    def _resist(self, seconds: float) -> None:
        ball, table = self.ball, self.table
        if ball.z < table.ball_radius + 1e-4 or ball.z < table.resting_height(ball.x, ball.y) + 1e-4:
            self._rolling.resist(ball, seconds)

    def _threats(self, path: float, seconds: float) -> list[Threat]:
        """Returns the figures that a ball moving at most `path` could touch in that time."""
        ball, table, threats = self.ball, self.table, []
        half_width = (
            table.figure.foot_width if ball.z + path < 0.05 else table.figure.shoulder_width
        ) / 2 + table.ball_radius
        way = path + self._overhang
        first, last = table.nearest_rod(ball.x - way).index, table.nearest_rod(ball.x + way).index
        for drive in self.drives[first : last + 1]:
            rod, slide, turn = drive.rod, drive.slide, drive.turn
            across = table.swing_gap(ball.x - rod.x, ball.z, turn.place)
            if across > path + turn.stray(seconds) * self._sweep:
                continue
            reach = half_width + path + slide.stray(seconds) * rod.travel
            beside = ball.y - rod.figure_y(slide.place, 0)
            for figure in range(rod.figures):
                if abs(beside) < reach:
                    threats.append((max(across, abs(beside) - half_width), drive, figure))
                beside -= rod.spacing
        return threats

    def _may_reach_another(self, threat: Threat, speed: float, seconds: float) -> bool:
        """Returns whether the ball, once struck by this figure, could get to a second one in the same time."""
        drive = threat[1]
        stroke = (
            drive.turn.stray(seconds) * self.table.figure.foot_bottom + drive.slide.stray(seconds) * drive.rod.travel
        )
        path = speed * seconds + 2 * stroke + _MARGIN
        return path > 0.01 and len(self._threats(path, seconds)) > 1
