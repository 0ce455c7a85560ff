"""Ball and rods in motion. Bullet settles every contact; what touches nothing moves in closed form."""

import math

from fuzbai_app.sim.ball import Ball, Rolling
from fuzbai_app.sim.engine import STEP
from fuzbai_app.sim.scene import Scene
from fuzbai_app.table import geometry as g
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.frames import TICK
from fuzbai_app.table.params import Params

_STEPS = round(TICK / STEP)
_MARGIN = 0.001
_SWEEP = g.FOOT_BOTTOM + g.BALL_RADIUS  # a figure can touch no ball further than this from its axis
_ROOM_FLOOR = -0.8
# Bullet lets a resting ball sink this far, and counts it as in the air above.
_SUNK = 1.1e-5

# How near a figure comes, its rod's drive, and its number on the rod.
Threat = tuple[float, Drive, int]


class World:
    def __init__(self, params: Params, *, rods: bool = True, closed_form: bool = True) -> None:
        self.field = params.field
        self.ball = Ball()
        self.drives = [Drive(rod, params.drives) for rod in g.RODS]
        self.watch_contacts = False
        self.contacts: set[int] = set()  # rods that touched the ball in the last tick, if watched
        self._rods = rods and self.field.has_rods
        self._closed_form = closed_form
        self._scene = Scene(params, self._rods)
        self._rolling = Rolling(params)

    def close(self) -> None:
        self._scene.close()

    def configure(self, params: Params) -> None:
        if params.field != self.field:
            self._scene.close()
            self.field = params.field
            self._rods = self._rods and self.field.has_rods
            self._scene = Scene(params, self._rods)
        self._scene.configure(params)
        self._rolling = Rolling(params)
        for drive in self.drives:
            drive.configure(params.drives, drive.human)

    def tick(self) -> None:
        self.contacts.clear()
        if self.ball.z > _ROOM_FLOOR:
            self.advance(_STEPS)
        else:  # out of play, or fallen off the table
            self.ball.vx = self.ball.vy = self.ball.vz = self.ball.z * 0.0
            for drive in self.drives:
                drive.advance(TICK)

    def advance(self, steps: int) -> None:
        ball, seconds = self.ball, steps * STEP
        # Spin turns into speed at a contact, so it counts too.
        spin = 0.3 * g.BALL_RADIUS * math.hypot(ball.wx, ball.wy, ball.wz)
        speed = math.hypot(ball.vx, ball.vy, ball.vz)
        path = speed * seconds + _MARGIN
        clear = (
            abs(ball.z - g.BALL_RADIUS) < 5e-4
            and abs(ball.vz) < 0.01
            and ball.z < g.BALL_RADIUS + 1e-5
            and self.field.clearance(ball.x, ball.y) > path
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
            if ball.z == g.BALL_RADIUS:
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
        ball = self.ball
        if ball.z < g.BALL_RADIUS + 1e-4 or ball.z < self.field.resting_height(ball.x, ball.y) + 1e-4:
            self._rolling.resist(ball, seconds)

    def _threats(self, path: float, seconds: float) -> list[Threat]:
        """The figures that a ball moving at most `path` could touch in that time."""
        ball, threats = self.ball, []
        half_width = (g.FOOT_WIDTH if ball.z + path < 0.05 else g.SHOULDER_WIDTH) / 2 + g.BALL_RADIUS
        first, last = g.nearest_rod(ball.x - path - 0.02).index, g.nearest_rod(ball.x + path + 0.02).index
        for drive in self.drives[first : last + 1]:
            rod, slide, turn = drive.rod, drive.slide, drive.turn
            across = g.swing_gap(ball.x - rod.x, ball.z, turn.place)
            if across > path + turn.stray(seconds) * _SWEEP:
                continue
            reach = half_width + path + slide.stray(seconds) * rod.travel
            beside = ball.y - rod.figure_y(slide.place, 0)
            for figure in range(rod.figures):
                if abs(beside) < reach:
                    threats.append((max(across, abs(beside) - half_width), drive, figure))
                beside -= rod.spacing
        return threats

    def _may_reach_another(self, threat: Threat, speed: float, seconds: float) -> bool:
        """Whether the ball, once struck by this figure, could get to a second one in the same time."""
        drive = threat[1]
        stroke = drive.turn.stray(seconds) * g.FOOT_BOTTOM + drive.slide.stray(seconds) * drive.rod.travel
        path = speed * seconds + 2 * stroke + _MARGIN
        return path > 0.01 and len(self._threats(path, seconds)) > 1
